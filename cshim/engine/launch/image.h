// Pictures as arguments of a launch.
#pragma once

#include "launch/binding.h"

namespace gocl {

inline Extent extent_of(const Picture& picture) {
  return {size_t{picture.width} * pixel_size(picture.format), picture.height};
}

// OpenCL has no empty image.
inline gocl_image_spec image_spec_of(const Picture& picture) {
  bool is_empty = picture.width == 0 || picture.height == 0;
  return {GOCL_IMAGE_2D, picture.format, is_empty ? 1 : picture.width, is_empty ? 1 : picture.height, 1};
}

// The inline variant that suits the arguments, or else the kernel. The host must be able to address every
// image, and no sampler may be linear.
inline Kernel* variant_for(Kernel& kernel, const SlabVector<Binding>& bindings) {
  if (kernel.inline_variant == nullptr) return &kernel;
  bool is_rgba8 = true;
  for (const Binding& binding : bindings) {
    if (binding.kind == GOCL_ARG_SAMPLER && (binding.size & GOCL_SAMPLE_LINEAR) != 0) return &kernel;
    if (!binding.is_image()) continue;
    if (binding.memory && binding.memory->block().host() == nullptr) return &kernel;
    is_rgba8 &= same_format(
        binding.memory ? binding.memory->block().spec().image.format : binding.picture.format, kRgba8);
  }
  Kernel* variant = is_rgba8 ? kernel.inline_variant : kernel.inline_variant->inline_variant;
  return variant != nullptr ? variant : &kernel;
}

// Whether a kernel on the picture's own pixels does just what it would on a copy of them.
inline bool may_use_in_place(const Binding& picture, const SlabVector<Binding>& all,
                             bool may_write_in_place) {
  if (picture.size == 0 || !picture.picture.is_verbatim()) return false;
  if (picture.writes && !(picture.comes_back() && may_write_in_place)) return false;
  return std::ranges::none_of(all, [&](const Binding& other) {
    if (&other == &picture || !other.is_host() || !picture.overlaps(other)) return false;
    return other.is_output() || picture.writes;
  });
}

// The picture's own pixels, which are zeroed if it is only an output.
inline InlineImage use_in_place(const Binding& binding) {
  const Picture& picture = binding.picture;
  if (binding.access == GOCL_OUT) {
    Extent extent = extent_of(picture);
    if (Location::of_picture(picture, binding.host).is_tight(extent)) extent = {extent.bytes()};
    for (size_t row = 0; row < extent.rows; ++row)
      fill_on_host(binding.host + row * picture.stride, extent.row_bytes, {"\0", 1});
  }
  return {binding.host, static_cast<int64_t>(picture.stride), static_cast<int32_t>(picture.width),
          static_cast<int32_t>(picture.height)};
}

// An image that holds the picture, or zeros if the picture is only an output. It lasts as long as the
// stream's other leases.
inline Block& send_picture(Stream& stream, const Binding& binding) {
  const Picture& picture = binding.picture;
  bool empty = binding.size == 0;
  if (empty) stream.device().hardware().require(GOCL_HAS_IMAGES, "images");
  Block& image = stream.lease(BlockSpec::of_image(image_spec_of(picture)));
  if (empty || binding.access == GOCL_OUT) {
    stream.clear(image, 0);
  } else {
    stream.upload(Location::of_block(image), Location::of_picture(picture, binding.host), extent_of(picture));
  }
  return image;
}

// Downloads the image to `pixels`, which are laid out as the binding's picture is.
inline void fetch_picture(Stream& stream, const Binding& binding, const Block& image, std::byte* pixels) {
  Location to = Location::of_picture(binding.picture, pixels);
  to.is_new = binding.is_result;
  stream.download(to, Location::of_block(image), extent_of(binding.picture));
}

}  // namespace gocl
