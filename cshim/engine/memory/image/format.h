// Shapes and formats of images.
#pragma once

#include "device/device.h"

namespace gocl {

inline constexpr gocl_format kRgba8 = {CL_RGBA, CL_UNORM_INT8};

// An RGBA8 image in the host's memory, passed by value where the kernel declares an image2d_t.
struct InlineImage {
  std::byte* pixels = nullptr;  // a ulong to the kernel, since a struct parameter may hold no pointer
  int64_t stride = 0;
  int32_t width = 0, height = 0;
};

// Fills in the spec's defaults, and refuses an image that the device cannot hold.
gocl_image_spec settle_image_spec(Device& device, gocl_image_spec spec);

// These take a settled spec.
bool same_image_spec(const gocl_image_spec& a, const gocl_image_spec& b);
std::array<size_t, 3> image_size(const gocl_image_spec& spec);
// With `pixels`, the image lies over that memory, in tight rows.
OwnedMem create_image(Device& device, const gocl_image_spec& spec, void* pixels = nullptr);

// Whether the device's RGBA8 2D images are made over host memory, which inline kernels can then address.
bool has_host_images(Device& device);

inline bool same_format(gocl_format a, gocl_format b) { return a.order == b.order && a.type == b.type; }
// 0 for a format that gocl does not know.
size_t pixel_size(gocl_format format);
// The scalar that holds a channel, or a packed pixel, in host memory.
uint32_t channel_scalar(gocl_format format);
// The scalar that kernels read and write: float, int or uint.
uint32_t color_scalar(gocl_format format);
const char* shape_name(uint32_t shape);

std::vector<gocl_format> supported_formats(Device& device, uint32_t shape);

// A device's samplers, made on first use.
class Samplers {
 public:
  // Why the GOCL_SAMPLE_* mask is no sampler; null if it is one.
  static const char* fault_of(uint64_t mask);
  cl_sampler get(Device& device, uint64_t mask);

 private:
  std::mutex mutex_;
  std::array<OwnedSampler, 64> by_mask_;
};

}  // namespace gocl
