constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float brightness(read_only image2d_t picture, int2 at) {
  return dot(read_imagef(picture, clamped, at).xyz, (float3)(0.299f, 0.587f, 0.114f));
}

// Darkens each pixel by the Sobel gradient around it, as if the edges were drawn in ink.
kernel void ink_edges(read_only image2d_t picture, float strength, write_only image2d_t inked) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 gradient = 0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      float weight = x == 0 || y == 0 ? 2 : 1;
      gradient += (float2)(x, y) * weight * brightness(picture, at + (int2)(x, y));
    }
  }
  float4 pixel = read_imagef(picture, clamped, at);
  pixel.xyz *= 1 - clamp(strength * length(gradient), 0.0f, 1.0f);
  write_imagef(inked, at, pixel);
}
