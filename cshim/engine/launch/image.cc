#include "launch/image.h"

namespace gocl {
namespace {

Extent extent_of(const gocl_picture& picture) {
  return {size_t{picture.width} * pixel_size(kRgba8), picture.height};
}

}  // namespace

bool suits_inline_variant(const std::vector<Binding>& bindings) {
  return std::all_of(bindings.begin(), bindings.end(), [](const Binding& binding) {
    if (binding.kind == GOCL_ARG_SAMPLER) return (binding.size & GOCL_SAMPLE_LINEAR) == 0;
    return !binding.memory || !binding.is_image() || binding.memory->block().host() != nullptr;
  });
}

bool may_use_in_place(const Binding& picture, const std::vector<Binding>& all, bool may_write_in_place) {
  if (picture.size == 0 || picture.picture.layout != GOCL_PIXELS_RGBA) return false;
  if (picture.writes && !(picture.comes_back() && may_write_in_place)) return false;
  return std::none_of(all.begin(), all.end(), [&](const Binding& other) {
    if (&other == &picture || !other.is_host() || !picture.overlaps(other)) return false;
    return other.is_output() || picture.writes;
  });
}

InlineImage use_in_place(const Binding& binding) {
  const gocl_picture& picture = binding.picture;
  if (binding.access == GOCL_OUT) {
    Extent extent = extent_of(picture);
    if (Location::of_picture(picture).is_tight(extent)) extent = {extent.bytes()};
    for (size_t row = 0; row < extent.rows; ++row) {
      fill_on_host(binding.host + row * picture.stride, extent.row_bytes, {"\0", 1});
    }
  }
  return {binding.host, static_cast<int64_t>(picture.stride), static_cast<int32_t>(picture.width),
          static_cast<int32_t>(picture.height)};
}

Block& send_picture(Stream& stream, const Binding& binding) {
  const gocl_picture& picture = binding.picture;
  bool empty = binding.size == 0;  // OpenCL has no empty image
  if (empty) stream.device().hardware().require(GOCL_HAS_IMAGES, "images");
  Block& image = stream.lease(
      BlockSpec::of_image({GOCL_IMAGE_2D, kRgba8, empty ? 1 : picture.width, empty ? 1 : picture.height, 1}));
  if (empty || binding.access == GOCL_OUT) {
    stream.clear(image, 0);
  } else {
    stream.upload(Location::of_block(image), Location::of_picture(picture), extent_of(picture));
  }
  return image;
}

void fetch_picture(Stream& stream, const Binding& binding, const Block& image, std::byte* pixels) {
  stream.download({.host = pixels, .row_pitch = binding.picture.stride, .is_new = binding.is_result},
                  Location::of_block(image), extent_of(binding.picture));
}

}  // namespace gocl
