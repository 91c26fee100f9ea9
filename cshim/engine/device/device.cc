#include "device/device.h"

#include <future>

namespace gocl {

Device::Device(std::shared_ptr<const Hardware> hardware) : hardware_(std::move(hardware)) {
  os::SignalGuard signals;
  if (quirks().simulated) serialize_calls();
  std::future<void> compiler_loaded;  // while the context is made, which takes far longer
  if (const char* library = quirks().compiler_library) {
    compiler_loaded = std::async([library] {
      std::string why;
      os::open_library(library, why);
    });
  }
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware_->platform), 0};
  context_ = OwnedContext(GOCL_CREATE(clCreateContext, properties, 1, &hardware_->id, nullptr, nullptr));
  if (hardware_->is_cpu() && hardware_->unified_memory && !quirks().simulated && !plain_only)
    wrap_alignment_ = find_wrap_alignment();
  journal::note(GOCL_RECORD_INFO, hardware_->name, "device opened", hardware_->version);
}

// A remote device calls itself a CPU too, so this is tried.
size_t Device::find_wrap_alignment() {
  static std::mutex mutex;
  static auto* known = new std::map<cl_device_id, size_t>;
  const Hardware* root = hardware_.get();
  while (root->parent) root = root->parent.get();
  std::lock_guard lock(mutex);  // remembered, since the trial would wait behind any running kernel
  if (known->contains(root->id)) return known->at(root->id);
  struct alignas(8192) Pages {
    std::byte from[8192], to[8192];
  };
  auto pages = std::make_unique<Pages>();
  auto works_at = [&](size_t offset) {
    constexpr cl_mem_flags kWrap = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
    OwnedMem from(GOCL_CREATE(clCreateBuffer, context(), kWrap, 3, pages->from + offset));
    OwnedMem to(GOCL_CREATE(clCreateBuffer, context(), kWrap, 3, pages->to + offset));
    return carries(pages->from[offset], pages->to[offset],
                   GOCL_COMMAND(clEnqueueCopyBuffer, from.get(), to.get(), 0, 0, 3));
  };
  size_t found = 0;
  for (size_t alignment : {size_t{1}, hardware_->base_alignment, size_t{4096}}) {
    if (found == 0 && alignment <= 4096 && works_at(alignment)) found = alignment;
  }
  return (*known)[root->id] = found;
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

void Device::diagnose(Error& error) {
  if (error.code != GOCL_ERROR_DRIVER || (!lost_ && answers())) return;
  if (!lost_.exchange(true))
    journal::note(GOCL_RECORD_WARNING, hardware_->name, "device lost", error.message);
  error.code = GOCL_ERROR_DEVICE_LOST;
  error.message = cat({hardware_->name, " is lost, as after a kernel's bad access (", error.message, ")"});
}

}  // namespace gocl
