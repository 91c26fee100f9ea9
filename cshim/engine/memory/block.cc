#include "memory/block.h"

namespace gocl {
namespace {

// Smaller blocks come from the C heap, since a process may have only so many mappings.
constexpr size_t kOwnPagesFrom = 256 << 10;
constexpr size_t kSharedFrom = 1 << 20;  // with a worker, where each block takes three
constexpr size_t kStaggeredFrom = 8 << 20;
constexpr std::align_val_t kBlockAlignment{128};

// Failing now, and not on first use, lets the pool make room and try again.
void materialize(Device& device, cl_mem mem) {
  if (!device.quirks().allocates_lazily) return;
  device.run(GOCL_COMMAND(clEnqueueMigrateMemObjects, 1, &mem, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
             "clEnqueueMigrateMemObjects");
}

OwnedMem create_buffer(Device& device, size_t size, cl_mem_flags flags = 0) {
  return OwnedMem(GOCL_CREATE(clCreateBuffer, device.context(), CL_MEM_READ_WRITE | flags, size, nullptr));
}

}  // namespace

void* find_host_visible_allocator(const Hardware& hardware) {
  if (hardware.supervisor || !is_one_of("cl_nv_create_buffer", hardware.extensions)) return nullptr;
  return api.clGetExtensionFunctionAddressForPlatform(hardware.platform, "clCreateBufferNV");
}

bool has_host_images(Device& device) {
  if (sizeof(void*) != sizeof(cl_ulong) || !device.allows_inline_images || device.wrap_alignment() == 0 ||
      !device.hardware().has(GOCL_HAS_IMAGES) || device.quirks().image_dialect == ImageDialect::kUnknown) {
    return false;
  }
  // A driver may keep its own copy, or pad the rows. So this is tried, on rows of one pixel that are no
  // better aligned than a block's.
  return device.hardware().wraps_images.get([&] {
    HostMemory pages = device.allocate_pages(8192);
    size_t alignment = std::max(device.wrap_alignment(), device.hardware().base_alignment);
    std::byte *seen = pages.get(), *pixels = seen + std::min<size_t>(alignment, 4096);
    return std::ranges::all_of(kInlineFormats, [&](gocl_format format) {
      const gocl_image_spec spec{GOCL_IMAGE_2D, format, 1, 2, 1};
      OwnedMem image = create_image(device, spec, pixels);
      const size_t origin[3] = {}, row = pixel_size(format);
      return device.carries(pixels[row], seen[row],
                            GOCL_COMMAND(clEnqueueReadImage, image.get(), CL_TRUE, origin,
                                         image_size(spec).data(), 0, 0, seen));
    });
  });
}

Block::Block(Device& device, const BlockSpec& spec) : spec_(spec) {
  bool is_image = spec.kind == BlockSpec::kImage;
  if (spec.kind == BlockSpec::kHostVisible || spec.kind == BlockSpec::kPinned ||
      spec.kind == BlockSpec::kScratch) {
    create_mapped(device);
  } else if (spec.kind == BlockSpec::kSvm) {
    create_svm(device);
  } else if (spec.kind == BlockSpec::kPipe) {
    size_t packets = spec.size / spec.packet_size;
    mem_.reset(GOCL_CREATE(clCreatePipe, device.context(), 0, spec.packet_size, packets, nullptr));
  } else if ((spec.is_temporary || spec.size >= kSharedFrom || !device.is_isolated()) &&
             (is_image ? has_inline_format(spec.image) && has_host_images(device)
                       : device.wrap_alignment() != 0)) {
    create_shared(device);
  } else {
    mem_ = is_image ? create_image(device, spec.image) : create_buffer(device, spec.size);
    materialize(device, mem());
  }
}

void Block::create_shared(Device& device) {
  size_t alignment = std::max(device.wrap_alignment(), device.hardware().base_alignment);
  // Arrays that start alike in their huge pages meet in the same cache sets at every index.
  static std::atomic<size_t> made{0};
  size_t stagger = spec_.size >= kStaggeredFrom ? made++ % 16 * 67 * alignment : 0;
  size_t size = stagger + spec_.size + alignment - static_cast<size_t>(kBlockAlignment);
  known_zero = size >= kOwnPagesFrom || device.is_isolated();
  if (known_zero) {
    backing_ = device.allocate_pages(size);
  } else {
    backing_ = HostMemory(static_cast<std::byte*>(operator new(size, kBlockAlignment, std::nothrow)),
                          [](std::byte* start) { operator delete(start, kBlockAlignment); });
  }
  if (!backing_) fail(GOCL_ERROR_OUT_OF_MEMORY, {"the system refused ", spec_.size, " bytes"});
  host_ = backing_.get() + stagger + -reinterpret_cast<uintptr_t>(backing_.get()) % alignment;
  mem_ = spec_.kind == BlockSpec::kImage ? create_image(device, spec_.image, host_)
                                         : wrap_host_memory(device, host_, spec_.size);
  address_ = is_proxy(mem()) ? from_word<std::byte*>(worker_of(mem())->address_of(host_)) : host_;
}

void Block::create_mapped(Device& device) {
  if (device.is_isolated()) {
    backing_ = device.allocate_pages(spec_.size);
    mem_ = wrap_host_memory(device, host_ = backing_.get(), spec_.size);
    if (device.hardware().is_cpu() || spec_.kind == BlockSpec::kScratch) return;
  } else if (spec_.kind == BlockSpec::kPinned) {
    mem_ = create_buffer(device, spec_.size, CL_MEM_ALLOC_HOST_PTR);
  } else {
    using CreateBuffer = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
    constexpr cl_bitfield kLocatedOnHost = 1;
    auto allocator = reinterpret_cast<CreateBuffer>(find_host_visible_allocator(device.hardware()));
    mem_ = OwnedMem(create("clCreateBufferNV", allocator, device.context(), CL_MEM_READ_WRITE, kLocatedOnHost,
                           spec_.size, nullptr));
  }
  mapping_ = HostMemory(static_cast<std::byte*>(map_buffer(device, mem(), 0, spec_.size)),
                        [&device, mem = mem()](std::byte* start) { unmap_buffer(device, mem, start); });
  if (!backing_) host_ = mapping_.get();
}

void Block::create_svm(Device& device) {
  backing_ =
      HostMemory(static_cast<std::byte*>(api.clSVMAlloc(device.context(), CL_MEM_READ_WRITE, spec_.size, 0)),
                 [context = device.context()](std::byte* start) { api.clSVMFree(context, start); });
  if (!backing_) {
    // The driver gives no reason, so the device may be lost.
    Error error{GOCL_ERROR_DRIVER, cat({"clSVMAlloc refused ", spec_.size, " bytes"})};
    device.diagnose(error);
    fail(error.code == GOCL_ERROR_DRIVER ? GOCL_ERROR_OUT_OF_MEMORY : error.code, {error.message});
  }
  // A buffer over SVM is that same memory, so every transfer works on it.
  mem_ = wrap_host_memory(device, backing_.get(), spec_.size);
  if (device.shares_memory()) host_ = backing_.get();
}

void Block::mark_exported() {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  // SVM is freed by a call to the driver, which a callback must not make.
  if (!is_exported_ && svm() == nullptr && backing_) {
    auto kept = std::make_unique<HostMemory>();
    auto let_go = [](cl_mem /*mem*/, void* backing) { delete static_cast<HostMemory*>(backing); };
    GOCL_CALL(clSetMemObjectDestructorCallback, mem(), let_go, kept.get());
    *kept.release() = std::move(backing_);
  }
  is_exported_ = true;
}

OwnedMem wrap_host_memory(Device& device, void* start, size_t size, cl_mem_flags access) {
  return OwnedMem(GOCL_CREATE(clCreateBuffer, device.context(), access | CL_MEM_USE_HOST_PTR, size, start));
}

OwnedMem create_sub_buffer(cl_mem whole, size_t offset, size_t size) {
  cl_buffer_region region{offset, size};
  return OwnedMem(GOCL_CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
}

void* map_buffer(Device& device, cl_mem mem, size_t offset, size_t size, cl_map_flags flags) {
  Device::QueueLease queue = device.lease_queue();
  return GOCL_CREATE(clEnqueueMapBuffer, queue->get(), mem, CL_TRUE, flags, offset, size, 0, nullptr,
                     nullptr);
}

cl_int unmap_buffer(Device& device, cl_mem mem, void* start) noexcept {
  if (is_dead(mem)) return CL_SUCCESS;
  try {
    Device::QueueLease queue = device.lease_queue();
    cl_int status = api.clEnqueueUnmapMemObject(queue->get(), mem, start, 0, nullptr, nullptr);
    return status != CL_SUCCESS ? status : drain(queue->get());
  } catch (...) {
    return CL_OUT_OF_RESOURCES;
  }
}

}  // namespace gocl
