#include "abi/abi.h"

using namespace gocl;

struct gocl_queue {
  gocl_queue(const std::shared_ptr<Runtime>& runtime, uint32_t flags)
      : job(std::make_shared<DeviceJob>(runtime, (flags & GOCL_PROFILED) != 0)),
        queue(std::make_shared<Queue>(Queue{.is_in_order = (flags & GOCL_OUT_OF_ORDER) == 0})),
        alive(runtime->device->stats(), &gocl_stats::queues) {
    *job->queue = runtime->device->create_queue(job->is_profiled);
  }

  void submit(const Event::Ptr& event, std::span<const Event::Ptr> after) const {
    event->runtime = job->runtime;
    Scheduler::get().submit(
        queue, queue->is_in_order ? job : std::make_shared<DeviceJob>(job->runtime, job->is_profiled), event,
        after);
  }

  std::shared_ptr<DeviceJob> job;  // has the OpenCL queue that the caller sees
  std::shared_ptr<Queue> queue;
  Alive alive;
};

namespace {

// Waits for the commands that others have put on the queue through its raw handle.
struct DriverMarker : Task {
  std::string_view name() const override { return "marker"; }
  void start(Stream& stream) override { stream.mark(); }
};

}  // namespace

gocl_error* gocl_queue_create(gocl_device* device, uint32_t flags, gocl_queue** queue) {
  return produce(queue, "queue", [&] {
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    return on_device(*runtime, [&] { return new gocl_queue(runtime, flags); });
  });
}

gocl_error* gocl_queue_submit(gocl_queue* queue, const gocl_command* command, gocl_event* const* after,
                              uint32_t after_count, gocl_event** event) {
  return guarded([&] {
    std::vector<Event::Ptr> earlier(after_count);
    for (uint32_t i = 0; i < after_count; ++i)
      earlier[i] = event_of((&GOCL_REQUIRED(after))[i], "an event to wait for");
    auto submitted = Event::make(make_task(*GOCL_REQUIRED(queue).job->runtime, GOCL_REQUIRED(command)));
    submitted->is_marker = submitted->task == nullptr;
    submitted->is_barrier = command->kind == GOCL_BARRIER;
    if (queue->job->is_exposed &&
        (submitted->is_marker || (queue->queue->is_in_order && submitted->needs.waits_after))) {
      earlier.push_back(Event::make(std::make_unique<DriverMarker>()));
      Scheduler::get().submit(queue->queue, queue->job, earlier.back(), {});
    }
    queue->submit(submitted, earlier);
    if (event != nullptr) *event = export_event(submitted);
  });
}

gocl_error* gocl_queue_submit_host_step(gocl_queue* queue, gocl_event* after, gocl_event** step,
                                        gocl_event** event) {
  return guarded([&] {
    std::array earlier{event_of(after), Event::of_user(now())};
    earlier[1]->holds = 0;
    Event::Ptr last = Event::make();
    GOCL_REQUIRED(queue).submit(last, earlier);
    *step = export_event(earlier[1]);
    *event = export_event(last);
  });
}

uintptr_t gocl_queue_raw(gocl_queue* queue) {
  if (queue == nullptr || queue->job->runtime->device->is_isolated()) return 0;
  queue->job->is_exposed = true;
  return export_raw(queue->job->queue->get());
}

void gocl_queue_release(gocl_queue* queue) { delete queue; }

gocl_error* gocl_event_wait(gocl_event* event, int64_t timeout_ns, uint32_t* done) {
  return guarded([&] {
    bool is_done = Scheduler::get().wait(event_of(event), timeout_ns);
    if (done != nullptr) *done = is_done ? 1 : 0;
  });
}

uint32_t gocl_event_has_failed(gocl_event* event) {
  return event_of(event)->is_done && event_of(event)->failure ? 1 : 0;
}

uint32_t gocl_event_is_done(gocl_event* event) {
  return event == nullptr || event_of(event)->is_done ? 1 : 0;
}

void gocl_event_cancel(gocl_event* event) {
  gocl_error_free(guarded([&] { Scheduler::get().cancel(event_of(event)); }));
}

gocl_error* gocl_event_timing(gocl_event* event, gocl_timing* timing) {
  return guarded([&] {
    const Event& timed = *event_of(event);
    if (!timed.is_done) refuse({"the event is not done"});
    if (timed.failure) throw Error(timed.failure->error);
    GOCL_REQUIRED(timing) = timed.timing;
  });
}

gocl_error* gocl_event_create(gocl_queue* queue, gocl_event** event) {
  return produce(event, "event", [&] {
    Event::Ptr made = Event::of_user(now());
    if (queue != nullptr) queue->submit(Event::make(), {&made, 1});
    return export_event(made);
  });
}

void gocl_event_complete(gocl_event* event, const char* failure, uint64_t cause) {
  gocl_error_free(guarded([&] {
    Failure::Ptr why;
    if (failure != nullptr) why = std::make_shared<Failure>(Error{GOCL_ERROR_INVALID, failure}, cause);
    Scheduler::get().complete(event_of(event), why);
  }));
}

uint64_t gocl_event_cause(gocl_event* event) {
  const Event& asked = *event_of(event);
  return asked.is_done && asked.failure ? asked.failure->cause : 0;
}

gocl_error* gocl_event_watch(gocl_event* event, uint64_t token) {
  return guarded([&] { Scheduler::get().watch(event_of(event), token); });
}

uint64_t gocl_next_token(void) { return TokenChannel::get().take(); }

uintptr_t gocl_event_raw(gocl_event* event) {
  cl_event raw = nullptr;
  gocl_error_free(guarded([&] { raw = raw_event(*event_of(event)); }));
  return export_raw(raw);
}

void gocl_event_release(gocl_event* event) {
  if (event == nullptr) return;
  // Nobody could complete it any more, and what waits for it would wait for ever.
  if (event_of(event)->is_user)
    gocl_event_complete(event, "a user event was dropped before it was completed", 0);
  Stats::of_process().add(&gocl_stats::events, -1);
  Event::Ptr last_use = std::move(event_of(event)->handle);
}
