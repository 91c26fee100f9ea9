kernel void square(global const float* in, global float* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] * in[i];
}

// The input is not const, though the kernel leaves it alone.
kernel void square_mutable(global float* in, global float* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] * in[i];
}

// The kernel changes its input, which Execute must hide from the caller.
kernel void square_scribbling(global float* in, global float* out) {
  size_t i = get_global_id(0);
  float x = in[i];
  out[i] = x * x;
  in[i] = x + 1.0f;
}

kernel void invert(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1.0f - read_imagef(in, at));
}

kernel void add(global const uint* in, int amount, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] + amount;
}

// Bound by arithmetic, not by memory; in integers, so that every device gives the same bits.
kernel void scramble(global const uint* in, int rounds, global uint* out) {
  size_t i = get_global_id(0);
  uint x = in[i];
  for (int round = 0; round < rounds; ++round) {
    x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
  }
  out[i] = x;
}
