// Mirrors the image and swaps red with blue, but leaves every third column alone.
kernel void mirror(read_only image2d_t in, write_only image2d_t out) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x % 3 != 0)
    write_imagef(out, (int2)(x, y), read_imagef(in, (int2)(get_image_width(in) - 1 - x, y)).zyxw);
}
