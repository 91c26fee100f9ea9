#include "schedule/event.h"

#include <thread>

#include "launch/copy.h"
#include "schedule/scheduler.h"
#include "schedule/tokens.h"

namespace gocl {
namespace {

Event::Ptr new_event(const std::shared_ptr<Queue>& queue) {
  Event::Ptr event = queue ? queue->events.make() : std::make_shared<Event>();
  event->queue = queue;
  event->timing.queued = now();
  return event;
}

}  // namespace

Failure::~Failure() {
  if (cause != 0) TokenBox::get().post(cause, false);
}

Event::Ptr submit_command(const std::shared_ptr<Queue>& queue, const gocl_command& command,
                          const std::vector<Event::Ptr>& after) {
  std::unique_ptr<Task> task = make_task(*queue->runtime, command);
  bool is_marker = task == nullptr;
  Event::Ptr event = new_event(queue);
  event->is_barrier = command.kind == GOCL_BARRIER;
  cl_command_queue lane = queue->in_order || is_marker ? queue->lane.get() : nullptr;
  // Nothing follows a command on the device if the host takes part in it.
  bool may_be_followed = lane != nullptr && !is_marker && !task->on_host;
  event->job = std::make_unique<Job>(queue->runtime,
                                     Stream::Options{.queue = lane,
                                                     .fences = may_be_followed ? &queue->fences : nullptr,
                                                     .profiled = queue->profiled,
                                                     .is_queued = true,
                                                     .is_exposed = lane != nullptr && queue->exposed,
                                                     .times_copies = command.kind != GOCL_LAUNCH});
  if (queue->exposed && lane != nullptr && (is_marker || task->on_host)) event->job->add(make_marker());
  event->job->add(std::move(task));
  event->on_host = event->job->is_on_host();
  Scheduler::get().submit(event, after, is_marker);
  return event;
}

Event::Ptr create_user_event(const std::shared_ptr<Queue>& queue) {
  Event::Ptr event = new_event(queue);
  event->by_user = event->on_host = true;
  if (queue) Scheduler::get().submit(event, {}, false);
  return event;
}

void complete_user_event(const Event::Ptr& event, const std::shared_ptr<Failure>& failure) {
  Scheduler::Section section;
  if (!event->by_user || event->done) return;
  failure ? Scheduler::get().fail(section, event, failure) : Scheduler::get().end(section, event);
}

void cancel_event(const Event::Ptr& event) {
  auto failure = std::make_shared<Failure>(Error{GOCL_ERROR_CANCELED, "the command was cancelled"}, 0);
  Scheduler::Section section;
  if (!event->started && !event->claimed) Scheduler::get().fail(section, event, failure);
}

bool wait_for_event(const Event::Ptr& event, Nanos deadline) {
  return event->done || Scheduler::get().wait(event, deadline);
}

void watch_event(const Event::Ptr& event, uint64_t token, bool eager) {
  Scheduler::Section section;
  if (event->done) return TokenBox::get().post(token, eager);
  event->tokens.emplace_back(token, eager);
  if (!eager) return;
  event->awaited = true;
  Scheduler::get().hurry();
}

cl_event raw_event(const Event::Ptr& event) {
  Scheduler::Section section;
  // A brief command has no event until one is asked for.
  while (!event->raw && event->on_device == nullptr && event->claimed && event->used_device &&
         !event->on_host) {
    section.unlock();
    std::this_thread::yield();
    section.lock();
  }
  if (!event->raw && event->on_device != nullptr) event->raw = retain_event(event->on_device);
  if (event->raw || event->claimed || !event->used_device || event->failure) return event->raw.get();
  Runtime& runtime = *event->queue->runtime;
  Stream idle(*runtime.pool, runtime.staging, {});
  Stream& stream = event->job && event->job->stream().is_busy() ? event->job->stream() : idle;
  if (&stream == &idle) idle.mark();
  stream.submit();
  event->raw = retain_event(stream.last_event());
  return event->raw.get();
}

}  // namespace gocl
