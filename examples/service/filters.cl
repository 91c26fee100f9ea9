constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Resamples source to the size of target with a tent filter, which widens as the picture shrinks so that
// every source pixel counts.
kernel void resize(read_only image2d_t source, write_only image2d_t target) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 scale = convert_float2(get_image_dim(source)) / convert_float2(get_image_dim(target));
  float2 centre = (convert_float2(at) + 0.5f) * scale - 0.5f;
  float2 reach = fmax(scale, 1.0f);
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
  write_imagef(target, at, sum / total);
}

// Blurs along one direction with a bell-shaped weight. Across and then down makes a full blur.
kernel void blur(read_only image2d_t source, int2 direction, int radius, write_only image2d_t target) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  float total = 0;
  for (int i = -radius; i <= radius; i++) {
    float away = (float)i / (radius + 1);
    float weight = (1 - away * away) * (1 - away * away);
    sum += weight * read_imagef(source, clamped, at + i * direction);
    total += weight;
  }
  write_imagef(target, at, sum / total);
}

// Pushes each pixel away from the mean of its four neighbours, by percent of the difference.
kernel void sharpen(read_only image2d_t source, int percent, write_only image2d_t target) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 around = 0;
  for (int side = -1; side <= 1; side += 2) {
    around += read_imagef(source, clamped, at + (int2)(side, 0));
    around += read_imagef(source, clamped, at + (int2)(0, side));
  }
  float4 pixel = read_imagef(source, clamped, at);
  // Go's RGBA is premultiplied: no colour may exceed alpha.
  pixel.xyz = clamp(pixel.xyz + (pixel.xyz - around.xyz / 4) * (percent / 100.0f), 0.0f, pixel.w);
  write_imagef(target, at, pixel);
}
