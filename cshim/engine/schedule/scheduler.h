// Decides when each queued command starts, and which thread sees it to its end.
#pragma once

#include "schedule/event.h"

namespace gocl {

// An event is ready when all that it depends on has retired, done when its outcome is known, and retired
// when it is done and all before it in its queue have retired. Ready events are run to their end by a
// worker, or by a thread that is waiting anyway.
class Scheduler {
 public:
  static Scheduler& get() {
    static auto* scheduler = new Scheduler;
    return *scheduler;
  }

  // The scheduler's lock. What is dropped under it is destroyed after it, as that may call the driver.
  class Section : public std::unique_lock<std::mutex> {
   public:
    Section() : unique_lock(get().mutex_) {}
    ~Section() { leave(); }
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;

    void leave() {
      if (owns_lock()) unlock();
      dropped_.clear();
      spent = {};
    }
    void drop(std::shared_ptr<void> object) {
      dropped_.reserve(4);
      dropped_.push_back(std::move(object));
    }

    OwnedEvent spent;

   private:
    std::vector<std::shared_ptr<void>> dropped_;
  };

  void submit(const Event::Ptr& event, const std::vector<Event::Ptr>& after, bool waits_for_all);
  void fail(Section& section, const Event::Ptr& first, const std::shared_ptr<Failure>& failure);
  void end(Section& section, const Event::Ptr& first);
  bool wait(const Event::Ptr& event, Nanos deadline);

  // Has the workers see to all that has been submitted, without waiting for a tick.
  void hurry();

 private:
  void summon();
  std::list<Event::Ptr>::iterator find_due();
  // Adds to `next` the events after it that are done already.
  void retire(Section& section, Event::Ptr event, std::vector<Event::Ptr>& next);
  void announce(Section& section, Event& event);
  void offer(const Event::Ptr& event);
  Event::Ptr take(const std::list<Event::Ptr>::iterator& ready);

  // Runs step(job) without the lock. If it fails or returns true, the event is done.
  template <class Step>
  bool work_on(Section& section, const Event::Ptr& event, Step step);
  void start(Section& section, const Event::Ptr& event);
  bool run(Section& section, const Event::Ptr& event, Nanos deadline);
  void serve();

  std::mutex mutex_;
  std::condition_variable work_, changed_;
  std::list<Event::Ptr> ready_;
  size_t workers_ = 0, idle_ = 0, summoned_ = 0;
  bool ticking_ = false;
  Nanos last_offer_ = 0;
  // Workers leave later commands alone. Once two threads meet in a queue, NVIDIA hands its commands to a
  // third, and each costs twice as much from then on.
  Nanos due_until_ = 0;
};

}  // namespace gocl
