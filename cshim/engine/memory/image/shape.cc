#include "memory/image/shape.h"

namespace gocl {
namespace {

struct Shape {
  const char* name;
  cl_mem_object_type type;
  int dims;
};

constexpr Shape kShapes[] = {{"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
                             {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
                             {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
                             {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                             {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3}};

std::array<uint64_t, 3> size_limits(const Hardware& hardware, uint32_t shape) {
  const gocl_device_info& info = hardware.info;
  if (shape == GOCL_IMAGE_3D) return {info.max_image_3d[0], info.max_image_3d[1], info.max_image_3d[2]};
  if (shape == GOCL_IMAGE_1D_ARRAY) return {info.max_image_2d[0], hardware.max_image_layers, 1};
  return {info.max_image_2d[0], shape == GOCL_IMAGE_1D ? 1 : info.max_image_2d[1],
          shape == GOCL_IMAGE_2D_ARRAY ? hardware.max_image_layers : 1};
}

}  // namespace

const char* shape_name(uint32_t shape) { return kShapes[shape].name; }

std::vector<gocl_format> supported_formats(Device& device, uint32_t shape) {
  device.hardware().require(GOCL_HAS_IMAGES, "images");
  cl_mem_object_type type = kShapes[shape].type;
  cl_uint count = 0;
  GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, 0, nullptr, &count);
  std::vector<cl_image_format> all(count);
  if (count == 0) return {};
  GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, count, all.data(),
            nullptr);
  std::vector<gocl_format> known;
  for (auto [order, channels] : all) {
    if (pixel_size({order, channels}) > 0) known.push_back({order, channels});
  }
  return known;
}

gocl_image_spec settle_image_spec(Device& device, gocl_image_spec spec) {
  const Hardware& hardware = device.hardware();
  hardware.require(GOCL_HAS_IMAGES, "images");
  if (spec.shape >= std::size(kShapes)) refuse({"unknown image shape ", spec.shape});
  if (spec.format.order == 0) spec.format.order = kRgba8.order;
  if (spec.format.type == 0) spec.format.type = kRgba8.type;
  if (kShapes[spec.shape].dims < 2 && spec.height == 0) spec.height = 1;
  if (kShapes[spec.shape].dims < 3 && spec.depth == 0) spec.depth = 1;
  auto limits = size_limits(hardware, spec.shape);
  const char* names[] = {"width", "height", "depth"};
  for (size_t i = 0; int64_t size : {spec.width, spec.height, spec.depth}) {
    if (size < 1 || static_cast<uint64_t>(size) > limits[i]) {
      refuse({"an ", shape_name(spec.shape), " cannot have a ", names[i], " of ", size, ": ", hardware.name,
              " allows 1 to ", limits[i]});
    }
    ++i;
  }
  if (same_format(spec.format, kRgba8)) return spec;  // which every device with images has
  for (gocl_format format : supported_formats(device, spec.shape)) {
    if (same_format(format, spec.format)) return spec;
  }
  fail(GOCL_ERROR_UNSUPPORTED,
       {hardware.name, " does not support this image format for ", shape_name(spec.shape)});
}

OwnedMem create_image(Device& device, const gocl_image_spec& spec, void* pixels) {
  cl_image_format format{spec.format.order, spec.format.type};
  cl_image_desc desc{};
  desc.image_type = kShapes[spec.shape].type;
  desc.image_width = spec.width;
  if (spec.shape != GOCL_IMAGE_1D)
    (spec.shape == GOCL_IMAGE_1D_ARRAY ? desc.image_array_size : desc.image_height) = spec.height;
  if (kShapes[spec.shape].dims == 3)
    (spec.shape == GOCL_IMAGE_3D ? desc.image_depth : desc.image_array_size) = spec.depth;
  cl_mem_flags flags = CL_MEM_READ_WRITE | (pixels != nullptr ? CL_MEM_USE_HOST_PTR : 0);
  return OwnedMem(GOCL_CREATE(clCreateImage, device.context(), flags, &format, &desc, pixels));
}

bool has_host_images(Device& device) {
  if (sizeof(void*) != sizeof(cl_ulong) || !device.allows_inline_images || !device.shares_memory() ||
      !device.hardware().has(GOCL_HAS_IMAGES) || device.quirks().image_dialect == ImageDialect::kUnknown) {
    return false;
  }
  // A driver may keep its own copy, or pad the rows. So this is tried, on rows of one pixel that are no
  // better aligned than a block's.
  return device.hardware().wraps_images.get([&] {
    struct alignas(8192) Pages {
      unsigned char bytes[8192];
    };
    auto pages = std::make_unique<Pages>();
    size_t alignment = std::max(device.wrap_alignment(), device.hardware().base_alignment);
    unsigned char* pixels = pages->bytes + std::min<size_t>(alignment, 4096);
    const gocl_image_spec spec{GOCL_IMAGE_2D, kRgba8, 1, 2, 1};
    OwnedMem image = create_image(device, spec, pixels);
    Device::QueueLease queue = device.lease_queue();
    const size_t origin[3] = {};
    for (unsigned char mark : {1, 2}) {
      unsigned char seen[2][4] = {};
      pixels[sizeof seen[0]] = mark;
      GOCL_CALL(clEnqueueReadImage, queue->get(), image.get(), CL_TRUE, origin, image_size(spec).data(), 0, 0,
                seen, 0, nullptr, nullptr);
      if (seen[1][0] != mark) return false;
    }
    return true;
  });
}

}  // namespace gocl
