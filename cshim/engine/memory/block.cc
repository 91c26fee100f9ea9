#include "memory/block.h"

#include "base/os.h"
#include "device/wait.h"

namespace gocl {
namespace {

// Smaller blocks come from the C heap, since a process may have only so many mappings.
constexpr size_t kOwnPagesFrom = 256 << 10;
constexpr size_t kStaggeredFrom = 8 << 20;
constexpr std::align_val_t kBlockAlignment{128};

// A GPU's driver allocates on first use. Failing now instead lets the pool make room and try again.
void materialize(Device& device, cl_mem mem) {
  if (device.hardware().is_cpu()) return;
  Device::QueueLease queue = device.lease_queue();
  GOCL_CALL(clEnqueueMigrateMemObjects, queue->get(), 1, &mem, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
            nullptr, nullptr);
  check(drain(queue->get()), "clEnqueueMigrateMemObjects");
}

bool is_host_image(Device& device, const gocl_image_spec& spec) {
  return spec.shape == GOCL_IMAGE_2D && same_format(spec.format, kRgba8) && has_host_images(device);
}

}  // namespace

BlockSpec BlockSpec::of_image(const gocl_image_spec& settled) {
  auto [width, height, depth] = image_size(settled);
  return {kImage, checked_product(checked_product(width * pixel_size(settled.format), height), depth),
          settled};
}

void* find_host_visible_allocator(const Hardware& hardware) {
  if (!is_one_of("cl_nv_create_buffer", hardware.extensions)) return nullptr;
  return api.clGetExtensionFunctionAddressForPlatform(hardware.platform, "clCreateBufferNV");
}

Block::Block(Device& device, const BlockSpec& spec) : spec_(spec) {
  if (spec.kind == BlockSpec::kHostVisible || spec.kind == BlockSpec::kPinned) {
    create_mapped(device);
  } else if (spec.kind == BlockSpec::kSvm) {
    create_svm(device);
  } else if (spec.kind == BlockSpec::kPipe) {
    mem_ = OwnedMem(GOCL_CREATE(clCreatePipe, device.context(), 0, spec.packet_size,
                                spec.size / spec.packet_size, nullptr));
  } else if (spec.kind == BlockSpec::kImage ? is_host_image(device, spec.image) : device.shares_memory()) {
    create_shared(device);
  } else {
    mem_ =
        spec.kind == BlockSpec::kImage
            ? create_image(device, spec.image)
            : OwnedMem(GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE, spec.size, nullptr));
    materialize(device, mem());
  }
}

void Block::create_shared(Device& device) {
  size_t alignment = std::max(device.wrap_alignment(), device.hardware().base_alignment);
  // Arrays that start alike in their huge pages meet in the same cache sets at every index.
  static std::atomic<size_t> made{0};
  size_t stagger = spec_.size >= kStaggeredFrom ? made++ % 16 * 67 * alignment : 0;
  backing_.size = stagger + spec_.size + alignment - static_cast<size_t>(kBlockAlignment);
  known_zero = backing_.size >= kOwnPagesFrom;
  backing_.start = known_zero
                       ? os::allocate_pages(backing_.size)
                       : static_cast<std::byte*>(operator new(backing_.size, kBlockAlignment, std::nothrow));
  if (backing_.start == nullptr)
    fail(GOCL_ERROR_OUT_OF_MEMORY, {"the system refused ", spec_.size, " bytes"});
  host_ = backing_.start + stagger + -reinterpret_cast<uintptr_t>(backing_.start) % alignment;
  mem_ = spec_.kind == BlockSpec::kImage ? create_image(device, spec_.image, host_)
                                         : wrap_host_memory(device, host_, spec_.size);
}

InlineImage Block::inline_image() const {
  auto row_bytes = spec_.image.width * static_cast<int64_t>(pixel_size(kRgba8));
  return {host_, row_bytes, static_cast<int32_t>(spec_.image.width),
          static_cast<int32_t>(spec_.image.height)};
}

void Block::create_mapped(Device& device) {
  if (spec_.kind == BlockSpec::kPinned) {
    mem_ = OwnedMem(GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                spec_.size, nullptr));
  } else {
    using CreateBuffer = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
    constexpr cl_bitfield kLocatedOnHost = 1;
    auto allocator = reinterpret_cast<CreateBuffer>(find_host_visible_allocator(device.hardware()));
    mem_ = OwnedMem(create("clCreateBufferNV", allocator, device.context(), CL_MEM_READ_WRITE, kLocatedOnHost,
                           spec_.size, nullptr));
  }
  mapping_.start = map_buffer(device, mem(), 0, spec_.size);
  mapping_.device = &device;
  mapping_.mem = mem();
  host_ = static_cast<std::byte*>(mapping_.start);
}

void Block::create_svm(Device& device) {
  backing_.svm_context = device.context();
  backing_.start =
      static_cast<std::byte*>(api.clSVMAlloc(device.context(), CL_MEM_READ_WRITE, spec_.size, 0));
  if (backing_.start == nullptr) {
    // The driver gives no reason, so the device may be lost.
    Error error{GOCL_ERROR_DRIVER, cat({"clSVMAlloc refused ", spec_.size, " bytes"})};
    device.diagnose(error);
    fail(error.code == GOCL_ERROR_DRIVER ? GOCL_ERROR_OUT_OF_MEMORY : error.code, {error.message});
  }
  // A buffer over SVM is that same memory, so every transfer works on it.
  mem_ = wrap_host_memory(device, backing_.start, spec_.size);
  if (device.shares_memory()) host_ = backing_.start;
}

Block::Backing::~Backing() {
  if (start == nullptr) return;
  if (svm_context != nullptr) {
    api.clSVMFree(svm_context, start);
  } else if (size >= kOwnPagesFrom) {
    os::free_pages(start, size);
  } else {
    operator delete(start, kBlockAlignment);
  }
}

Block::Mapping::~Mapping() {
  if (start != nullptr) unmap_buffer(*device, mem, start);
}

OwnedMem wrap_host_memory(Device& device, void* start, size_t size) {
  return OwnedMem(
      GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, start));
}

OwnedMem create_sub_buffer(cl_mem whole, size_t offset, size_t size) {
  cl_buffer_region region{offset, size};
  return OwnedMem(
      GOCL_CREATE(clCreateSubBuffer, whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region));
}

void* map_buffer(Device& device, cl_mem mem, size_t offset, size_t size, cl_map_flags flags) {
  Device::QueueLease queue = device.lease_queue();
  return GOCL_CREATE(clEnqueueMapBuffer, queue->get(), mem, CL_TRUE, flags, offset, size, 0, nullptr,
                     nullptr);
}

cl_int unmap_buffer(Device& device, cl_mem mem, void* start) noexcept {
  try {
    Device::QueueLease queue = device.lease_queue();
    cl_int status = api.clEnqueueUnmapMemObject(queue->get(), mem, start, 0, nullptr, nullptr);
    return status != CL_SUCCESS ? status : drain(queue->get());
  } catch (...) {
    return CL_OUT_OF_RESOURCES;
  }
}

}  // namespace gocl
