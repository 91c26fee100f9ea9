// Kernels that the library was not tuned to. Their inputs are small whole numbers, so that every sum is
// exact and results can be compared byte for byte.

kernel void square(global const float* in, global float* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] * in[i];
}

kernel void stencil(global const float* in, int width, int height, global float* out) {
  int x = get_global_id(0), y = get_global_id(1);
  global const float* row = in + (size_t)y * width;
  float around = row[max(x - 1, 0)] + row[min(x + 1, width - 1)] + row[y > 0 ? x - width : x] +
                 row[y + 1 < height ? x + width : x];
  out[(size_t)y * width + x] = 5.0f * row[x] - around;
}

kernel void matrix_product(global const float* a, global const float* b, int inner, global float* out) {
  size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float sum = 0.0f;
  for (int k = 0; k < inner; ++k) {
    sum += a[y * inner + k] * b[k * width + x];
  }
  out[y * width + x] = sum;
}

kernel void histogram(global const float* in, int bins, global uint* counts) {
  atomic_inc(&counts[(int)in[get_global_id(0)] % bins]);
}

kernel void reduction(global const float* in, int length, global float* sums) {
  local float partial[64];
  size_t i = get_global_id(0), lane = get_local_id(0);
  partial[lane] = i < length ? in[i] : 0.0f;
  for (size_t step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step) partial[lane] += partial[lane + step];
  }
  if (lane == 0) sums[get_group_id(0)] = partial[0];
}

kernel void blur(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 corner = convert_float2(at);
  write_imagef(out, at, 0.5f * (read_imagef(in, smooth, corner) + read_imagef(in, smooth, corner + 1.0f)));
}

typedef struct {
  float mass, vx, vy;
} Particle;

kernel void structs(global const Particle* in, global float* energy) {
  Particle p = in[get_global_id(0)];
  energy[get_global_id(0)] = p.mass * (p.vx * p.vx + p.vy * p.vy);
}

kernel void grid_3d(global const float* in, int width, int height, global float* out) {
  size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  size_t i = (z * height + y) * width + x;
  out[i] = in[i] + (float)((x + y + z) & 255);
}
