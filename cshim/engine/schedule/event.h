// What the scheduler keeps track of. docs/architecture.md shows how these fit together. They belong to its
// lock, except that the thread that has claimed a job has that job's batches and their tasks to itself.
#pragma once

#include "launch/task.h"
#include "schedule/tokens.h"

namespace gocl {

// Why an event failed. Every event downstream shares it.
struct Failure {
  using Ptr = std::shared_ptr<Failure>;

  explicit Failure(Error its_error, uint64_t its_cause = 0) : error(std::move(its_error)), cause(its_cause) {}
  ~Failure() { TokenChannel::get().post(cause); }

  Error error;
  uint64_t cause;  // a binding's token for an error of its own, or 0
  std::atomic<bool> is_reported{false};
};

struct Job;
struct Queue;

// One command and its outcome. A user event has neither a task nor a job.
struct Event {
  using Ptr = std::shared_ptr<Event>;
  using List = std::list<Ptr, SlabAllocator<Ptr>>;
  static constexpr uint64_t kNoTicket = UINT64_MAX;

  explicit Event(std::unique_ptr<Task> its_task = nullptr) : task(std::move(its_task)) {
    if (task) needs = std::move(task->needs);
  }
  static Ptr make(std::unique_ptr<Task> task = nullptr) {
    return std::allocate_shared<Event>(SlabAllocator<Event, Lifetime::kUntilReleased>(), std::move(task));
  }
  static Ptr of_user(Nanos time) {
    auto event = Event::make();
    event->is_user = true;
    event->holds = 1;
    event->timing.queued = time;
    return event;
  }

  std::unique_ptr<Task> task;  // null for a marker
  Needs needs;
  std::shared_ptr<Job> job;      // until it is done
  std::shared_ptr<Queue> queue;  // until it has retired
  List::iterator in_job, in_queue;

  // An edge that only keeps a queue's order holds even if the later event fails first.
  struct Edge {
    Ptr to;
    bool keeps_order;
  };
  std::vector<Edge> dependents;
  size_t unmet = 0, unmet_order = 0;
  // A user event holds back all that comes after it. `holds` counts the held events just before this one.
  std::vector<Ptr> held_back;
  size_t holds = 0;
  size_t in_owed = SIZE_MAX;
  uint64_t ticket = kNoTicket;  // its place among the users of its memory
  Nanos expected = 0;

  bool is_marker = false, is_barrier = false, is_user = false;
  bool is_admitted = false;
  std::atomic<bool> is_done{false};  // its outcome is known, and the driver has let go of its memory
  bool is_retired = false;           // and so has everything before it in its queue
  Failure::Ptr failure;
  Failure::Ptr abandoned;  // of a call's last event: the call was cancelled, and need not be waited for
  gocl_timing timing{};
  std::vector<std::condition_variable*> sleepers;
  std::vector<uint64_t> tokens;  // to post when it is done

  // For the ABI.
  Ptr handle;  // itself, while the caller has it
  std::weak_ptr<Runtime> runtime;
  std::atomic<bool> has_used_device{false};
  OwnedEvent raw;
};

// How long a thread may be kept by starting or finishing a command.
enum class Blocking : uint8_t { kBriefly, kUntilCancelled, kIndefinitely };

// Commands that go to the driver together and share one wait. Tests put their own in its place.
struct Batch {
  virtual ~Batch() = default;
  // Hands a command to the driver.
  virtual void start(Event& event) = 0;
  // Follows the starts. `is_followed` says that a later batch will come behind this one.
  virtual void flush(bool is_followed) = 0;
  // Waits, delivers and lets go of the tasks, but for their sequels. False if the wait ended first. It is
  // over if it throws too, and `culprit` is then the first command to have failed.
  virtual bool finish(const Wait& wait, Event*& culprit) = 0;

  std::vector<Event*> events;  // which their job keeps
  size_t started = 0;
  Nanos began = 0, expected = 0;
  Blocking blocking = Blocking::kBriefly;
  bool waits_after = false;
  bool has_overstayed =
      false;  // finish returned early, for its first command to give up the last of its locks
};

// Commands that run in order on one OpenCL queue: those of a blocking call or of an in-order queue, or a
// single one of an out-of-order queue.
struct Job {
  using Ptr = std::shared_ptr<Job>;
  using List = std::list<Ptr>;

  virtual ~Job() = default;
  virtual std::unique_ptr<Batch> new_batch() = 0;
  // Brings a command's needs up to date, each time that it may be admitted.
  virtual void prepare(Needs& /*needs*/) const {}
  bool has_pending() const { return pending != events.end(); }

  // What it runs on, how many work-groups fill that, and how many queues' jobs it takes at once.
  const void* device = nullptr;
  uint64_t capacity = 1, most_queued = 1;
  // With so many commands to do, a worker hands them to the driver while their submitter checks the next.
  size_t worker_feeds_from = SIZE_MAX;
  bool is_call = false, is_cancellable = true;
  bool times_each = false;  // each command is a batch of its own

  Event::List events;                            // that are not done, in order
  Event::List::iterator pending = events.end();  // the first that has not been admitted
  std::vector<std::unique_ptr<Batch>> batches;   // the oldest first
  size_t admitted = 0, finished = 0;             // commands so far
  Nanos ahead = 0;                               // what its batches are expected to take
  uint64_t groups = 0;                           // the most that one of their commands has
  uint64_t arrival = 0;                          // a call comes after the tickets before this
  Cancellation cancellation;

  bool is_active = false;   // it has batches, or its turn among the queues
  bool is_claimed = false;  // a thread is running it
  bool is_awaited = false;  // someone needs it who cannot run it
  Event* caller = nullptr;  // what a call's own thread sleeps on
  List* list = nullptr;     // where it waits
  List::iterator in_list;
  uint64_t parked_on = 0;
  Nanos due = 0;
};

struct Queue {
  bool is_in_order = true;
  std::vector<Failure::Ptr> failures{};  // that nobody has been told of
  // Only if it is out of order.
  Event::List open{};  // not retired, the oldest first
  Event::Ptr barrier{};
  Failure::Ptr barrier_failure{};
};

}  // namespace gocl
