#include "abi/abi.h"
#include "memory/view.h"

using namespace gocl;

struct gocl_view {
  std::shared_ptr<Runtime> runtime;
  View view;
};

namespace {

// Making memory must not wait behind kernels. So if the device is slow to fill it, what uses it waits
// instead.
gocl_memory* initialize(const std::shared_ptr<Runtime>& runtime, Memory::Ptr memory, const void* contents) {
  Scheduler& scheduler = Scheduler::get();
  Job::Ptr call = new_call(runtime, nullptr);
  call->arrival = Admission::kFirst;
  bool from_copy = contents != nullptr && memory->block().host() == nullptr && scheduler.is_busy(*call);
  bool may_leave = contents == nullptr || from_copy;
  Event::Ptr event =
      call->events.emplace_back(Event::make(make_initializer(*runtime, memory, contents, from_copy)));
  scheduler.call(call, Blocking::kIndefinitely, may_leave ? kMillisecond : kNever);
  if (!may_leave || !scheduler.detach(event)) scheduler.wait(event, -1);
  return new gocl_memory{runtime, std::move(memory)};
}

// Calls `work` after the commands on the memory.
void after_commands(const Job::Ptr& call, const gocl_memory& memory, gocl_pending* pending,
                    std::function<void()> work) {
  auto task = std::make_unique<HostTask>([work = std::move(work)] {
    work();
    return nullptr;
  });
  task->needs.memory = {memory.memory->order_key()};
  // Where the host reaches it, the driver has no part, and any such task is as quick as the last.
  if (memory.memory->block().host() != nullptr) task->needs.fingerprint = kHashSeed;
  run_call(call, std::move(task), pending);
}

}  // namespace

gocl_error* gocl_memory_create(gocl_device* device, uint32_t kind, const gocl_type* type, int64_t count,
                               const void* contents, gocl_memory** memory) {
  return produce(memory, "memory", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    if (kind == GOCL_PIPE && contents != nullptr) refuse({"a pipe starts empty"});
    bool is_filled = kind != GOCL_PIPE && kind != GOCL_SCRATCH;
    if (kind == GOCL_SCRATCH) kind = GOCL_BUFFER;
    auto made =
        on_device(*runtime, [&] { return Memory::create(runtime->pool, *runtime->svm, kind, type, count); });
    return is_filled ? initialize(runtime, made, contents) : new gocl_memory{runtime, made};
  });
}

gocl_error* gocl_memory_slice(gocl_memory* memory, int64_t low, int64_t high, gocl_memory** slice) {
  return produce(slice, "slice", [&] {
    const gocl_memory& whole = GOCL_REQUIRED(memory);
    return new gocl_memory{whole.runtime, whole.memory->slice(low, high)};
  });
}

gocl_error* gocl_memory_as(gocl_memory* memory, const gocl_type* type, gocl_memory** other) {
  return produce(other, "other", [&] {
    const gocl_memory& given = GOCL_REQUIRED(memory);
    return new gocl_memory{given.runtime, given.memory->as(type)};
  });
}

gocl_span gocl_memory_span(gocl_memory* memory) {
  return {memory->memory->block().serial, memory->memory->offset()};
}

gocl_error* gocl_buffer_from_raw(gocl_device* device, uintptr_t mem, const gocl_type* type, int64_t count,
                                 gocl_memory** buffer) {
  return produce(buffer, "buffer", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    return new gocl_memory{runtime,
                           Memory::import_buffer(runtime->pool, from_word<cl_mem>(mem), type, count)};
  });
}

gocl_error* gocl_image_from_raw(gocl_device* device, uintptr_t mem, gocl_memory** image) {
  return produce(image, "image", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    return new gocl_memory{runtime, Memory::import_image(runtime->pool, from_word<cl_mem>(mem))};
  });
}

uint64_t gocl_memory_address(gocl_memory* memory) {
  return memory != nullptr ? to_word(memory->memory->svm()) : 0;
}

uintptr_t gocl_memory_raw(gocl_memory* memory) {
  if (memory == nullptr || memory->runtime->device->is_isolated()) return 0;
  cl_mem raw = nullptr;
  gocl_error_free(guarded([&] {
    raw = memory->memory->export_raw();
    // Another library would not know to wait for them.
    after_commands(new_call(memory->runtime, nullptr), *memory, nullptr, [] {});
  }));
  return to_word(raw);
}

uint32_t gocl_memory_is_lost(gocl_memory* memory) { return is_dead(memory->memory->block().mem()) ? 1 : 0; }

void gocl_memory_release(gocl_memory* memory) { delete memory; }

gocl_error* gocl_image_create(gocl_device* device, const gocl_image_spec* spec, gocl_memory** image) {
  return produce(image, "image", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    auto made = on_device(*runtime, [&] { return Memory::create_image(runtime->pool, GOCL_REQUIRED(spec)); });
    return initialize(runtime, made, nullptr);
  });
}

const gocl_image_spec* gocl_image_describe(gocl_memory* image) {
  return image != nullptr && image->memory->is_image() ? &image->memory->block().spec().image : nullptr;
}

gocl_error* gocl_image_formats(gocl_device* device, gocl_format* formats, uint32_t capacity,
                               uint32_t* count) {
  return produce(count, "count", [&] {
    Device& asked = *GOCL_REQUIRED(device).runtime->device;
    auto all = with_driver(asked, [&] { return supported_formats(asked, GOCL_IMAGE_2D); });
    if (capacity > 0)
      std::copy_n(all.begin(), std::min<size_t>(capacity, all.size()), &GOCL_REQUIRED(formats));
    return all.size();
  });
}

gocl_error* gocl_memory_map(gocl_memory* memory, void** data, gocl_view** view) {
  return gocl_begin_memory_map(memory, data, view, nullptr);
}

gocl_error* gocl_begin_memory_map(gocl_memory* memory, void** data, gocl_view** view, gocl_pending* pending) {
  return guarded([&] {
    const gocl_memory& buffer = GOCL_REQUIRED(memory);
    buffer.memory->require_host_access(true, true);
    Job::Ptr call = new_call(buffer.runtime, pending);
    after_commands(call, buffer, pending,
                   [buffer, &cancellation = call->cancellation, &start = GOCL_REQUIRED(data),
                    &out = GOCL_REQUIRED(view)] {
                     // One that nobody takes is closed here: later, that would undo the commands after this
                     // one.
                     std::unique_ptr<gocl_view> made(new gocl_view{buffer.runtime, View(buffer.memory)});
                     Cancellation::guard(&cancellation,
                                         [&] { start = (out = made.release())->view.start(); });
                   });
  });
}

gocl_error* gocl_pin(gocl_device* device, void* data, uint64_t size, gocl_view** view) {
  return produce(view, "view", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    if (data == nullptr && size > 0) refuse_null("data");
    runtime->pool->check_size(size);
    return on_device(*runtime, [&] {
      return new gocl_view{runtime, View(runtime->device, runtime->staging, data, size)};
    });
  });
}

gocl_error* gocl_view_close(gocl_view* view) {
  std::unique_ptr<gocl_view> owned(view);
  return guarded([&] {
    if (owned) on_device(*owned->runtime, [&] { owned->view.close(); });
  });
}
