//go:build ignore

#include "launch_image.h"

namespace gocl {
namespace {

Extent extent_of(const gocl_picture& picture) {
  return {size_t{picture.width} * pixel_size(kRgba8), picture.height};
}

}  // namespace

Block& send_picture(Stream& stream, const Binding& binding) {
  const gocl_picture& picture = binding.picture;
  bool empty = binding.size == 0;  // OpenCL has no empty image
  Block& image = stream.lease(
      BlockSpec::of_image({GOCL_IMAGE_2D, kRgba8, empty ? 1 : picture.width, empty ? 1 : picture.height, 1}));
  if (empty || binding.access == GOCL_OUT) {
    stream.clear(image, 0);
  } else {
    stream.upload(Place::of_block(image), Place::of_picture(picture), extent_of(picture));
  }
  return image;
}

void fetch_picture(Stream& stream, const Binding& binding, const Block& image, std::byte* pixels) {
  stream.download({.host = pixels, .row_pitch = binding.picture.stride}, Place::of_block(image),
                  extent_of(binding.picture));
}

}  // namespace gocl
