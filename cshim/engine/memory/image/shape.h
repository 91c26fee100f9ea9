// The shapes and sizes of images, and making one.
#pragma once

#include "device/device.h"
#include "memory/image/format.h"

namespace gocl {

// The formats that inline kernels can address. Drivers differ too much on those with fewer channels.
inline constexpr gocl_format kInlineFormats[] = {
    kRgba8, kRgba16, {CL_RGBA, CL_HALF_FLOAT}, {CL_RGBA, CL_FLOAT}};

inline bool has_inline_format(const gocl_image_spec& spec) {
  return spec.shape == GOCL_IMAGE_2D && std::ranges::any_of(kInlineFormats, [&](gocl_format format) {
           return same_format(format, spec.format);
         });
}

// An image in the host's memory, passed by value where the kernel declares an image2d_t.
struct InlineImage {
  std::byte* pixels = nullptr;  // a ulong to the kernel, since a struct parameter may hold no pointer
  int64_t stride = 0;
  int32_t width = 0, height = 0;
  uint64_t channel_type = CL_UNORM_INT8;
};

struct ImageShape {
  const char* name;
  cl_mem_object_type type;
  int dims;
};

// In the order of GOCL_IMAGE_*.
inline constexpr ImageShape kShapeTable[] = {{"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
                                             {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
                                             {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
                                             {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                             {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3}};

inline const char* shape_name(uint32_t shape) { return kShapeTable[shape].name; }

inline std::array<uint64_t, 3> size_limits(const Hardware& hardware, uint32_t shape) {
  const gocl_device_info& info = hardware.info;
  if (shape == GOCL_IMAGE_3D) return {info.max_image_3d[0], info.max_image_3d[1], info.max_image_3d[2]};
  if (shape == GOCL_IMAGE_1D_ARRAY) return {info.max_image_2d[0], hardware.max_image_layers, 1};
  return {info.max_image_2d[0], shape == GOCL_IMAGE_1D ? 1 : info.max_image_2d[1],
          shape == GOCL_IMAGE_2D_ARRAY ? hardware.max_image_layers : 1};
}

inline std::vector<gocl_format> supported_formats(Device& device, uint32_t shape) {
  device.hardware().require(GOCL_HAS_IMAGES, "images");
  cl_mem_object_type type = kShapeTable[shape].type;
  cl_uint count = 0;
  GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, 0, nullptr, &count);
  std::vector<gocl_format> formats(count);
  auto* out = reinterpret_cast<cl_image_format*>(formats.data());  // the same two words
  if (count > 0)
    GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, count, out, nullptr);
  std::erase_if(formats, [](gocl_format format) { return pixel_size(format) == 0; });
  return formats;
}

// Fills in the spec's defaults, and refuses an image that the device cannot hold.
inline gocl_image_spec settle_image_spec(Device& device, gocl_image_spec spec) {
  const Hardware& hardware = device.hardware();
  hardware.require(GOCL_HAS_IMAGES, "images");
  if (spec.shape >= std::size(kShapeTable)) refuse({"unknown image shape ", spec.shape});
  if (spec.format.order == 0) spec.format.order = kRgba8.order;
  if (spec.format.type == 0) spec.format.type = kRgba8.type;
  if (kShapeTable[spec.shape].dims < 2 && spec.height == 0) spec.height = 1;
  if (kShapeTable[spec.shape].dims < 3 && spec.depth == 0) spec.depth = 1;
  auto limits = size_limits(hardware, spec.shape);
  const char* names[] = {"width", "height", "depth"};
  for (size_t i = 0; int64_t size : {spec.width, spec.height, spec.depth}) {
    if (size < 1 || static_cast<uint64_t>(size) > limits[i]) {
      refuse({"an ", shape_name(spec.shape), " cannot have a ", names[i], " of ", size, ": ", hardware.name,
              " allows 1 to ", limits[i]});
    }
    ++i;
  }
  // Every device with images has these.
  if (same_format(spec.format, kRgba8) || same_format(spec.format, kRgba16)) return spec;
  for (gocl_format format : supported_formats(device, spec.shape)) {
    if (same_format(format, spec.format)) return spec;
  }
  hardware.lacks({"this image format for ", shape_name(spec.shape)});
}

// The rest take a settled spec.
inline std::array<size_t, 3> image_size(const gocl_image_spec& spec) {
  return {static_cast<size_t>(spec.width), static_cast<size_t>(spec.height), static_cast<size_t>(spec.depth)};
}

inline bool same_image_spec(const gocl_image_spec& a, const gocl_image_spec& b) {
  return a.shape == b.shape && same_format(a.format, b.format) && image_size(a) == image_size(b);
}

// With `pixels`, the image lies over that memory, in tight rows.
inline OwnedMem create_image(Device& device, const gocl_image_spec& spec, void* pixels = nullptr,
                             cl_mem_flags access = CL_MEM_READ_WRITE) {
  cl_image_format format{spec.format.order, spec.format.type};
  cl_image_desc desc{};
  desc.image_type = kShapeTable[spec.shape].type;
  desc.image_width = spec.width;
  if (spec.shape != GOCL_IMAGE_1D)
    (spec.shape == GOCL_IMAGE_1D_ARRAY ? desc.image_array_size : desc.image_height) = spec.height;
  if (kShapeTable[spec.shape].dims == 3)
    (spec.shape == GOCL_IMAGE_3D ? desc.image_depth : desc.image_array_size) = spec.depth;
  cl_mem_flags flags = access | (pixels != nullptr ? CL_MEM_USE_HOST_PTR : 0);
  return OwnedMem(GOCL_CREATE(clCreateImage, device.context(), flags, &format, &desc, pixels));
}

}  // namespace gocl
