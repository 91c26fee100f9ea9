// Colours are premultiplied by alpha, so that a transparent pixel adds nothing to its neighbours.

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int2 here(void) { return (int2)(get_global_id(0), get_global_id(1)); }

float3 colour_of(float4 pixel) { return pixel.w > 0 ? fmin(pixel.xyz / pixel.w, 1.0f) : (float3)0; }

float brightness(float4 pixel) { return dot(colour_of(pixel), (float3)(0.2126f, 0.7152f, 0.0722f)); }

// Resamples with a tent filter, which widens as the picture shrinks so that every pixel counts.
kernel void resize(read_only image2d_t source, write_only image2d_t target) {
  float2 scale = convert_float2(get_image_dim(source)) / convert_float2(get_image_dim(target));
  float2 centre = (convert_float2(here()) + 0.5f) * scale - 0.5f, reach = fmax(scale, 1.0f);
  int2 first = convert_int2(ceil(centre - reach)), last = convert_int2(floor(centre + reach));
  float4 sum = 0;
  float total = 0;
  for (int y = first.y; y <= last.y; y++) {
    for (int x = first.x; x <= last.x; x++) {
      float2 tent = 1 - fabs((float2)(x, y) - centre) / reach;
      sum += tent.x * tent.y * read_imagef(source, clamped, (int2)(x, y));
      total += tent.x * tent.y;
    }
  }
  write_imagef(target, here(), sum / total);
}

// Blurs along one direction. Across and then down makes a Gaussian blur.
kernel void blur(read_only image2d_t source, int2 direction, float sigma, write_only image2d_t target) {
  float4 sum = read_imagef(source, clamped, here());
  float total = 1;
  for (int i = 1; i <= ceil(3 * sigma); i++) {
    float weight = exp(-i * i / (2 * sigma * sigma));
    sum += weight * read_imagef(source, clamped, here() - i * direction);
    sum += weight * read_imagef(source, clamped, here() + i * direction);
    total += 2 * weight;
  }
  write_imagef(target, here(), sum / total);
}

// Multiplies the light in the shadows by gain, and bends the rest by Reinhard's curve so that white stays
// white.
kernel void tone_map(read_only image2d_t source, float gain, write_only image2d_t target) {
  float4 pixel = read_imagef(source, clamped, here());
  float3 light = gain * pow(colour_of(pixel), (float3)2.2f);
  light *= (1 + light / (gain * gain)) / (1 + light);
  write_imagef(target, here(), (float4)(pow(light, (float3)(1 / 2.2f)), 1) * pixel.w);
}

// Counts the visible pixels of each level of brightness, in the element after the level's own.
kernel void count(read_only image2d_t source, int levels, global uint* darker) {
  float4 pixel = read_imagef(source, clamped, here());
  if (pixel.w > 0) atomic_inc(darker + 1 + min((int)(brightness(pixel) * levels), levels - 1));
}

// Adds the counts up, so that each element tells how many pixels are darker than its level.
kernel void accumulate(int levels, global uint* darker) {
  for (int i = 1; i <= levels; i++) darker[i] += darker[i - 1];
}

// Moves each pixel's brightness by amount towards its rank among all the pixels, and keeps its hue.
kernel void equalise(read_only image2d_t source, int levels, global const uint* darker, float amount,
                     write_only image2d_t target) {
  float4 pixel = read_imagef(source, clamped, here());
  float old = brightness(pixel);
  int level = min((int)(old * levels), levels - 1);
  // Interpolating within a level keeps all 16 bits.
  float rank = mix((float)darker[level], (float)darker[level + 1], old * levels - level) / darker[levels];
  if (old > 0) pixel.xyz = fmin(pixel.xyz * mix(old, rank, amount) / old, pixel.w);
  write_imagef(target, here(), pixel);
}
