#include "memory/image/format.h"

#include "base/type.h"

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

constexpr uint64_t kAddressBits = 14;

size_t channel_count(uint32_t order) {
  switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
      return 1;
    case CL_RG:
    case CL_RA:
      return 2;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
      return 4;
    default:
      return 0;
  }
}

bool is_packed(uint32_t type) { return type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010; }

std::array<uint64_t, 3> size_limits(const Hardware& hardware, uint32_t shape) {
  const gocl_device_info& info = hardware.info;
  if (shape == GOCL_IMAGE_3D) return {info.max_image_3d[0], info.max_image_3d[1], info.max_image_3d[2]};
  if (shape == GOCL_IMAGE_1D_ARRAY) return {info.max_image_2d[0], hardware.max_image_layers, 1};
  return {info.max_image_2d[0], shape == GOCL_IMAGE_1D ? 1 : info.max_image_2d[1],
          shape == GOCL_IMAGE_2D_ARRAY ? hardware.max_image_layers : 1};
}

}  // namespace

const char* shape_name(uint32_t shape) { return kShapes[shape].name; }

uint32_t channel_scalar(gocl_format format) {
  switch (format.type) {
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8:
      return GOCL_CHAR;
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8:
      return GOCL_UCHAR;
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16:
      return GOCL_SHORT;
    case CL_UNORM_INT16:
    case CL_UNSIGNED_INT16:
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
      return GOCL_USHORT;
    case CL_SIGNED_INT32:
      return GOCL_INT;
    case CL_UNSIGNED_INT32:
    case CL_UNORM_INT_101010:
      return GOCL_UINT;
    case CL_HALF_FLOAT:
      return GOCL_HALF;
    case CL_FLOAT:
      return GOCL_FLOAT;
    default:
      return GOCL_OPAQUE;
  }
}

uint32_t color_scalar(gocl_format format) {
  if (format.type >= CL_SIGNED_INT8 && format.type <= CL_SIGNED_INT32) return GOCL_INT;
  return format.type >= CL_UNSIGNED_INT8 && format.type <= CL_UNSIGNED_INT32 ? GOCL_UINT : GOCL_FLOAT;
}

size_t pixel_size(gocl_format format) {
  size_t channels = is_packed(format.type) ? (format.order == CL_RGB ? 1 : 0) : channel_count(format.order);
  return channels * kScalarSizes[channel_scalar(format)];
}

std::vector<gocl_format> supported_formats(Device& device, uint32_t shape) {
  device.hardware().require(GOCL_HAS_IMAGES, "images");
  cl_uint count = 0;
  GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, kShapes[shape].type, 0, nullptr,
            &count);
  std::vector<cl_image_format> all(count);
  if (count > 0)
    GOCL_CALL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, kShapes[shape].type, count,
              all.data(), nullptr);
  std::vector<gocl_format> known;
  for (cl_image_format its : all) {
    gocl_format format{its.image_channel_order, its.image_channel_data_type};
    if (pixel_size(format) > 0) known.push_back(format);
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
  auto formats = supported_formats(device, spec.shape);
  if (std::none_of(formats.begin(), formats.end(),
                   [&](gocl_format format) { return same_format(format, spec.format); })) {
    hardware.require(0, cat({"this image format for ", shape_name(spec.shape)}));
  }
  return spec;
}

bool same_image_spec(const gocl_image_spec& a, const gocl_image_spec& b) {
  return a.shape == b.shape && same_format(a.format, b.format) && image_size(a) == image_size(b);
}

std::array<size_t, 3> image_size(const gocl_image_spec& spec) {
  return {static_cast<size_t>(spec.width), static_cast<size_t>(spec.height), static_cast<size_t>(spec.depth)};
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

const char* Samplers::fault_of(uint64_t mask) {
  uint64_t address = mask & kAddressBits;
  if (mask >= 48 || address > GOCL_SAMPLE_MIRRORED_REPEAT) return "the sampler has an unknown mode";
  // Intel's runtime takes such a sampler, and then aborts in read_imagef.
  if (address >= GOCL_SAMPLE_REPEAT && (mask & GOCL_SAMPLE_NORMALIZED) == 0)
    return "a repeating sampler needs normalised coordinates";
  return nullptr;
}

cl_sampler Samplers::get(Device& device, uint64_t mask) {
  std::lock_guard lock(mutex_);
  OwnedSampler& sampler = by_mask_[mask];
  if (!sampler) {
    sampler =
        OwnedSampler(GOCL_CREATE(clCreateSampler, device.context(), (mask & GOCL_SAMPLE_NORMALIZED) != 0,
                                 CL_ADDRESS_NONE + (mask & kAddressBits) / 2,
                                 (mask & GOCL_SAMPLE_LINEAR) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
  }
  return sampler.get();
}

}  // namespace gocl
