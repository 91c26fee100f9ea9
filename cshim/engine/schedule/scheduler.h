// The one place where work waits. scheduler.cc feeds jobs to the driver, threads.cc chooses who does that,
// and outcomes.cc passes successes and failures along. gocl keeps the dependencies itself and hands the
// driver only commands that are sure to run, since drivers mishandle failed and user events.
#pragma once

#include "schedule/admission.h"

namespace gocl {

class Scheduler {
 public:
  // What tests replace. With no threads, they call run_due_job themselves.
  struct Environment {
    std::function<Nanos()> now = gocl::now;
    size_t most_threads = 24;
  };

  explicit Scheduler(Environment environment) : environment_(std::move(environment)) {}
  static Scheduler& get() {
    static auto* scheduler = new Scheduler(Environment());
    return *scheduler;
  }

  // Runs a blocking call, whose commands are the job's events, on this thread for as long as it can: until
  // it is done, is parked, would block more than `most`, or has waited for the device for `patience`.
  void call(const Job::Ptr& job, Blocking most, Nanos patience);
  // Adds a command to a queue. It runs in `job`, after the given events.
  void submit(const std::shared_ptr<Queue>& queue, const Job::Ptr& job, const Event::Ptr& event,
              std::span<const Event::Ptr> after);
  // Throws the event's failure. False if the timeout came first; a negative one is none.
  bool wait(const Event::Ptr& event, Nanos timeout);
  // The same with no timeout and no failure, and for a cancelled call until the driver has let go of it too.
  void wait_until_done(const Event::Ptr& event);
  // Posts the token once the event is done.
  void watch(const Event::Ptr& event, uint64_t token);
  // The one way to cancel. What has not started never does. Given the last event of a call, it also ends the
  // waits for it, and once it returns nothing writes the caller's memory.
  void cancel(const Event::Ptr& event);
  // Leaves a call of one command to finish alone, if that is on the device. Later work on its memory waits.
  bool detach(const Event::Ptr& event);
  // Ends a user event. `failure` may be null.
  void complete(const Event::Ptr& event, const Failure::Ptr& failure);

  bool is_busy(const Job& job);
  // Null once the event is done.
  Job::Ptr job_of(const Event& event);
  // One step of a worker. False if no job needs one now.
  bool run_due_job();

 private:
  // The scheduler's lock. Before it is let go, every job that a change may have freed is looked at. What is
  // dropped under it is destroyed afterwards, as that may call the driver.
  struct Section : std::unique_lock<std::mutex> {
    explicit Section(Scheduler& its_scheduler);
    ~Section() { leave(); }
    void enter();
    void leave();

    Scheduler& scheduler;
    std::vector<std::shared_ptr<void>> dropped;
  };

  // scheduler.cc
  void append(const Job::Ptr& job, const Event::Ptr& event);
  Admission::Key admit(Job& job);
  void run(Section& section, const Job::Ptr& job, const Event* until, Wait wait, Blocking most);
  void retire_batch(Section& section, Job& job, bool was_alone);
  // threads.cc
  void offer(const Job::Ptr& job);
  void hurry(const Job::Ptr& job);
  void move(const Job::Ptr& job, Job::List* list, Admission::Key key = 0);
  void need(const Job::Ptr& job);
  void settle(Section& section);
  void await(Section& section, const Event::Ptr& event, Nanos deadline, bool may_leave);
  void wake_worker();
  bool run_due_job(Section& section);
  void serve();
  // outcomes.cc
  void depend(const Event::Ptr& event, Event& on, bool keeps_order);
  void release(Event& event);
  void fail(Section& section, const Event::Ptr& first, const Failure::Ptr& failure);
  void end(Section& section, const Event::Ptr& event);
  void retire(Section& section, const Event::Ptr& first);

  const Environment environment_;
  std::mutex mutex_;
  Nanos time_ = 0;  // when the lock was last taken
  Durations durations_;
  Admission admission_;
  std::vector<Job::Ptr> changed_;  // since the lock was taken
  // Jobs that need a worker at once, and those that get one if nobody comes back to them soon.
  Job::List urgent_, unattended_;
  std::condition_variable work_;
  size_t workers_ = 0, idle_workers_ = 0;
  bool has_timer_ = false;
  Nanos last_unattended_ = 0;
};

// Null if there is none.
template <class T>
std::shared_ptr<T> take_last(std::vector<std::shared_ptr<T>>& stack) {
  if (stack.empty()) return nullptr;
  std::shared_ptr<T> last = std::move(stack.back());
  stack.pop_back();
  return last;
}

// The most that any of the job's batches may block.
inline Blocking blocking_of(const Job& job) {
  Blocking most = Blocking::kBriefly;
  for (const auto& batch : job.batches) most = std::max(most, batch->blocking);
  return most;
}

}  // namespace gocl
