#include "abi/abi.h"
#include "schedule/event.h"
#include "schedule/tokens.h"

using namespace gocl;

struct gocl_queue {
  std::shared_ptr<Queue> queue;
};

namespace {

// A handle is the event itself, which saves an allocation for each command.
gocl_event* export_event(Event::Ptr event) {
  Event& itself = *event;
  itself.held_by_caller = std::move(event);
  return reinterpret_cast<gocl_event*>(&itself);
}

const Event::Ptr& event_of(gocl_event* event, const char* name = "event") {
  return required(reinterpret_cast<Event*>(event), name).held_by_caller;
}

}  // namespace

gocl_error* gocl_queue_create(gocl_device* device, uint32_t flags, gocl_queue** queue) {
  return guarded([&] {
    gocl_queue*& out = GOCL_REQUIRED(queue);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    on_device(*runtime, [&] { out = new gocl_queue{std::make_shared<Queue>(runtime, flags)}; });
  });
}

gocl_error* gocl_queue_submit(gocl_queue* queue, const gocl_command* command, gocl_event* const* after,
                              uint32_t after_count, gocl_event** event) {
  return guarded([&] {
    std::vector<Event::Ptr> earlier;
    for (uint32_t i = 0; i < after_count; ++i)
      earlier.push_back(event_of((&GOCL_REQUIRED(after))[i], "an event to wait for"));
    Event::Ptr submitted = submit_command(GOCL_REQUIRED(queue).queue, GOCL_REQUIRED(command), earlier);
    if (event != nullptr) *event = export_event(std::move(submitted));
  });
}

uintptr_t gocl_queue_raw(gocl_queue* queue) {
  if (queue == nullptr) return 0;
  queue->queue->exposed = true;
  return export_raw(queue->queue->lane.get());
}

void gocl_queue_release(gocl_queue* queue) { delete queue; }

gocl_error* gocl_event_wait(gocl_event* event, int64_t timeout_ns, uint32_t* done) {
  return guarded([&] {
    const Event::Ptr& awaited = event_of(event);
    bool over = timeout_ns == 0 ? awaited->done.load() : wait_for_event(awaited, deadline_after(timeout_ns));
    if (over && awaited->failure) {
      awaited->failure->reported = true;
      throw Error(awaited->failure->error);
    }
    if (done != nullptr) *done = over ? 1 : 0;
  });
}

uint32_t gocl_event_is_done(gocl_event* event) { return event == nullptr || event_of(event)->done ? 1 : 0; }

void gocl_event_cancel(gocl_event* event) {
  gocl_error_free(guarded([&] { cancel_event(event_of(event)); }));
}

gocl_error* gocl_event_timing(gocl_event* event, gocl_timing* timing) {
  return guarded([&] {
    const Event& timed = *event_of(event);
    if (!timed.done) refuse({"the event is not done"});
    if (timed.failure) throw Error(timed.failure->error);
    GOCL_REQUIRED(timing) = timed.timing;
  });
}

gocl_error* gocl_event_create(gocl_queue* queue, gocl_event** event) {
  return guarded([&] {
    gocl_event*& out = GOCL_REQUIRED(event);
    out = export_event(create_user_event(queue != nullptr ? queue->queue : nullptr));
  });
}

void gocl_event_complete(gocl_event* event, const char* failure, uint64_t cause) {
  gocl_error_free(guarded([&] {
    complete_user_event(
        event_of(event),
        failure != nullptr ? std::make_shared<Failure>(Error{GOCL_ERROR_INVALID, failure}, cause) : nullptr);
  }));
}

uint64_t gocl_event_cause(gocl_event* event) {
  if (event == nullptr) return 0;
  const Event& asked = *event_of(event);
  return asked.done && asked.failure ? asked.failure->cause : 0;
}

gocl_error* gocl_event_watch(gocl_event* event, uint64_t token, uint32_t eager) {
  return guarded([&] { watch_event(event_of(event), token, eager != 0); });
}

uint64_t gocl_next_token(void) { return TokenBox::get().take(); }

uintptr_t gocl_event_raw(gocl_event* event) {
  cl_event raw = nullptr;
  gocl_error_free(guarded([&] { raw = raw_event(event_of(event)); }));
  return export_raw(raw);
}

void gocl_event_release(gocl_event* event) {
  if (event == nullptr) return;
  // Nobody could complete it any more, and what waits for it would wait for ever.
  if (event_of(event)->by_user)
    gocl_event_complete(event, "a user event was dropped before it was completed", 0);
  Event::Ptr last_use = std::move(event_of(event)->held_by_caller);
}
