// Paints the Mandelbrot set in black, and each point outside it by how soon it escapes.
kernel void mandelbrot(float2 centre, float span, int steps, write_only image2d_t picture) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(picture));
  float2 c = centre + (convert_float2(at) + 0.5f - size / 2) * (float2)(1, -1) * (span / size.x);

  float3 colour = 0;
  float2 z = 0;
  for (int i = 0; i < steps; i++) {
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    if (dot(z, z) > 1e4f) {
      float escape = max(i + 4 - log2(log2(dot(z, z))), 0.0f);  // fractional, so that no bands show
      colour = 0.5f - 0.5f * cos(0.75f * sqrt(escape) + (float3)(-0.9f, -0.4f, 0.3f));
      break;
    }
  }
  write_imagef(picture, at, (float4)(colour, 1));
}
