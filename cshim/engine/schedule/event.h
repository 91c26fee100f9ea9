// Queues and events. gocl keeps the dependencies itself and hands a command to the driver only when it
// is sure to run, since drivers mishandle failed and user events.
#pragma once

#include "base/slab.h"
#include "schedule/job.h"

namespace gocl {

// Why an event failed. Every event downstream shares it.
struct Failure {
  Failure(Error its_error, uint64_t its_cause) : error(std::move(its_error)), cause(its_cause) {}
  ~Failure();
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;

  Error error;
  uint64_t cause;
  std::atomic<bool> reported{false};
};

struct Queue;

// All but the atomic belong to the scheduler's lock, except that whoever has claimed an event owns its job.
struct Event {
  using Ptr = std::shared_ptr<Event>;

  struct Edge {
    Ptr to;
    bool keeps_order;  // comes from the queue, so it holds even if `to` fails first
  };

  Alive alive{Stats::of_process(), &gocl_stats::events};
  Ptr held_by_caller;  // itself, while the ABI's handle is out
  std::shared_ptr<Queue> queue;
  std::unique_ptr<Job> job;
  std::vector<Edge> edges;
  size_t unmet = 0, unmet_order = 0;
  std::list<Ptr>::iterator in_queue;
  bool by_user = false, is_barrier = false, on_host = false;
  bool claimed = false, started = false, listed = false, retired = false, used_device = false;
  bool awaited = false;  // someone needs to learn of its end at once
  std::atomic<bool> done{false};
  std::shared_ptr<Failure> failure;
  gocl_timing timing{};
  OwnedEvent raw;
  cl_event on_device = nullptr;                   // the job's own, which lasts until this is cleared
  std::vector<std::pair<uint64_t, bool>> tokens;  // and whether each is eager
};

struct Queue {
  Queue(std::shared_ptr<Runtime> its_runtime, uint32_t flags)
      : runtime(std::move(its_runtime)),
        alive(runtime->device->stats(), &gocl_stats::queues),
        in_order((flags & GOCL_OUT_OF_ORDER) == 0),
        profiled((flags & GOCL_PROFILED) != 0),
        lane(runtime->device->create_queue(profiled)),
        fences(lane.get()) {}

  std::shared_ptr<Runtime> runtime;
  Alive alive;
  const bool in_order, profiled;
  OwnedQueue lane;
  Fences fences;
  Slabs<Event, 32> events;
  std::atomic<bool> exposed{false};  // others may have put commands on the lane
  std::mutex submitting;

  // These belong to the scheduler's lock.
  std::list<Event::Ptr> open;  // not retired, oldest first
  Event::Ptr barrier;
  std::vector<std::shared_ptr<Failure>> failures;  // that nobody has been told of
  std::shared_ptr<Failure> barrier_failure;
};

Event::Ptr submit_command(const std::shared_ptr<Queue>& queue, const gocl_command& command,
                          const std::vector<Event::Ptr>& after);
// `queue` may be null.
Event::Ptr create_user_event(const std::shared_ptr<Queue>& queue);
// `failure` may be null. Does nothing to an event that is done, or is not a user's.
void complete_user_event(const Event::Ptr& event, const std::shared_ptr<Failure>& failure);
void cancel_event(const Event::Ptr& event);
// False if the deadline came first.
bool wait_for_event(const Event::Ptr& event, Nanos deadline);
void watch_event(const Event::Ptr& event, uint64_t token, bool eager);
// The driver's event for the command's end, once it has been handed over; else null.
cl_event raw_event(const Event::Ptr& event);

}  // namespace gocl
