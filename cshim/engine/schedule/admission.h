// Decides whether a command may go to the driver now, and parks the jobs whose next command may not. Whatever
// can be in a job's way has a key, and a list of the jobs that wait for it in their order of arrival.
#pragma once

#include "schedule/durations.h"
#include "schedule/variant_locks.h"

namespace gocl {

class Admission {
 public:
  using Key = uint64_t;

  // What is in the way of the job's next command, or 0.
  Key find_obstacle(Job& job, const Event& event, Nanos time);
  // A command enters before it joins a batch, and leaves after its batch has been taken from its job.
  void enter(Job& job, const Event& event);
  void leave(const Event& event);
  void leave(Job& job);
  void unlock_last(Event& event);
  // What the other jobs on its device are expected to take.
  Nanos other_work(const Job& job, Nanos time) const;

  // A ticket makes the calls that arrive later wait until the event's memory is free. With `kFirst`, queues
  // wait too, and a call that arrives at `kFirst` waits for none.
  static constexpr uint64_t kFirst = 1;
  uint64_t next_ticket() { return ++last_ticket_; }
  void set_ticket(Event& event, uint64_t ticket);
  // A queue's command gets its ticket only when a call arrives, which spares a long chain that work.
  void owe_ticket(Event& event);
  void give_owed_tickets();

  Job::List& parked_on(Key key) { return parked_[key]; }
  bool has_parked() const { return !parked_.empty(); }
  void note_change(Key key) {
    if (has_parked() && parked_.contains(key)) changed_.push_back(key);
  }
  // A job that may be free to go on now, or null. If it leaves its list, the one behind it is next.
  Job::Ptr next_to_retry();

 private:
  void activate(Job& job);
  bool is_full(const Job& job, Nanos time) const;

  std::multiset<std::pair<const void*, uint64_t>> tickets_;
  std::vector<Event*> owed_;
  uint64_t last_ticket_ = kFirst + 1;
  VariantLocks locks_;
  std::vector<Job*> active_;
  std::unordered_map<Key, Job::List> parked_;
  std::vector<Key> changed_;
};

}  // namespace gocl
