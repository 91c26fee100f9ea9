#include "device/device.h"

#include <future>

namespace gocl {

Device::Device(std::shared_ptr<const Hardware> hardware, OwnedContext its_context)
    : hardware_(std::move(hardware)), context_(std::move(its_context)) {
  os::SignalGuard signals;
  if (quirks().simulated) serializes_calls = true;
  std::future<void> compiler_loaded;  // while the context is made, which takes far longer
  if (const char* library = quirks().compiler_library; library != nullptr && !is_isolated()) {
    compiler_loaded = std::async([library] {
      std::string why;
      os::open_library(library, why);
    });
  }
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware_->platform), 0};
  if (!context_)
    context_ = OwnedContext(GOCL_CREATE(clCreateContext, properties, 1, &hardware_->id, nullptr, nullptr));
  const Hardware* root = hardware_.get();
  while (root->parent) root = root->parent.get();
  // Remembered, since the trial would wait behind any running kernel.
  if (hardware_->is_cpu() && hardware_->unified_memory && !quirks().simulated && !plain_only)
    wrap_alignment_ = root->wrap_alignment.get([this] { return find_wrap_alignment(); });
  journal::note(GOCL_RECORD_INFO, hardware_->name, "device opened", hardware_->version);
}

HostMemory Device::allocate_pages(size_t size) const {
  if (is_isolated()) return supervisor()->worker()->share(size);
  HostMemory pages(os::allocate_pages(size), [size](std::byte* start) { os::free_pages(start, size); });
  if (!pages) fail(GOCL_ERROR_OUT_OF_MEMORY, {"the system refused ", size, " bytes"});
  return pages;
}

cl_command_queue Device::device_queue() {
  hardware_->require(GOCL_HAS_DEVICE_QUEUE, "device-side queues");
  constexpr cl_bitfield kProperties[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
  std::lock_guard lock(device_queue_mutex_);
  if (!device_queue_ || is_dead(device_queue_.get()))
    device_queue_.reset(GOCL_CREATE(clCreateCommandQueueWithProperties, context(), id(), +kProperties));
  return device_queue_.get();
}

// A remote device calls itself a CPU too, so this is tried.
size_t Device::find_wrap_alignment() {
  constexpr size_t kRoom = 8192;
  HostMemory pages = allocate_pages(2 * kRoom);
  for (size_t alignment : {size_t{1}, hardware_->base_alignment, size_t{4096}}) {
    if (alignment > 4096) continue;
    constexpr cl_mem_flags kWrap = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
    std::byte* bytes = pages.get() + alignment;
    OwnedMem from(GOCL_CREATE(clCreateBuffer, context(), kWrap, 3, bytes));
    OwnedMem to(GOCL_CREATE(clCreateBuffer, context(), kWrap, 3, bytes + kRoom));
    if (carries(bytes[0], bytes[kRoom], GOCL_COMMAND(clEnqueueCopyBuffer, from.get(), to.get(), 0, 0, 3)))
      return alignment;
  }
  return 0;
}

bool Device::answers() const {
  try {
    OwnedQueue queue = create_queue(false);
    cl_int word = 0;
    OwnedMem mem(GOCL_CREATE(clCreateBuffer, context(), CL_MEM_READ_WRITE, sizeof word, nullptr));
    GOCL_CALL(clEnqueueWriteBuffer, queue.get(), mem.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr,
              nullptr);
    GOCL_CALL(clFinish, queue.get());
    return true;
  } catch (const Error& error) {
    return error.code == GOCL_ERROR_OUT_OF_MEMORY;
  }
}

void Device::diagnose(Error& error, const std::shared_ptr<Worker>& worker) {
  if (is_isolated() && error.code == GOCL_ERROR_DRIVER) {
    if (!worker || (!worker->has_ended() && answers())) return;
    worker->stop(cat({"lost its device, as after a bad access (", error.message, "),"}));
    error.code = GOCL_ERROR_DEVICE_LOST;
    error.message = worker->story();
  }
  if (error.code != GOCL_ERROR_DRIVER || (!lost_ && answers())) return;
  if (!lost_.exchange(true))
    journal::note(GOCL_RECORD_WARNING, hardware_->name, "device lost", error.message);
  error.code = GOCL_ERROR_DEVICE_LOST;
  error.message = cat({hardware_->name, " is lost, as after a kernel's bad access (", error.message, ")"});
}

}  // namespace gocl
