// The shapes and sizes of images, and making one.
#pragma once

#include "device/device.h"
#include "memory/image/format.h"

namespace gocl {

// An RGBA8 image in the host's memory, passed by value where the kernel declares an image2d_t.
struct InlineImage {
  std::byte* pixels = nullptr;  // a ulong to the kernel, since a struct parameter may hold no pointer
  int64_t stride = 0;
  int32_t width = 0, height = 0;
};

const char* shape_name(uint32_t shape);
std::vector<gocl_format> supported_formats(Device& device, uint32_t shape);
// Fills in the spec's defaults, and refuses an image that the device cannot hold.
gocl_image_spec settle_image_spec(Device& device, gocl_image_spec spec);

// These take a settled spec.
inline std::array<size_t, 3> image_size(const gocl_image_spec& spec) {
  return {static_cast<size_t>(spec.width), static_cast<size_t>(spec.height), static_cast<size_t>(spec.depth)};
}
inline bool same_image_spec(const gocl_image_spec& a, const gocl_image_spec& b) {
  return a.shape == b.shape && same_format(a.format, b.format) && image_size(a) == image_size(b);
}
// With `pixels`, the image lies over that memory, in tight rows.
OwnedMem create_image(Device& device, const gocl_image_spec& spec, void* pixels = nullptr);

// Whether the device's RGBA8 2D images are made over host memory, which inline kernels can then address.
bool has_host_images(Device& device);

}  // namespace gocl
