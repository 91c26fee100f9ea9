//go:build ignore

#include "launch_event.h"

#include <system_error>
#include <thread>

#include "launch_copy.h"
#include "launch_tokens.h"

namespace gocl {
namespace {

constexpr size_t kMostWorkers = 16;
constexpr size_t kMostUnreported = 64;
// A command with no more host memory than this starts on the thread that submits it.
constexpr size_t kQuickHostBytes = 256 << 10;
// Commands on the device that nobody awaits are looked after this often.
constexpr Nanos kTick = kMillisecond;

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
      dropped.clear();
    }

    std::vector<std::shared_ptr<void>> dropped;
  };

  void submit(const Event::Ptr& event, const std::vector<Event::Ptr>& after, bool waits_for_all) {
    Queue& queue = *event->queue;
    std::lock_guard submitting(queue.submitting);
    Section section;
    bool follows_on_device = queue.in_order && !event->on_host;
    std::shared_ptr<Failure> failure;
    auto depend = [&](Event& on, bool keeps_order) {
      if (!keeps_order && !failure) failure = on.failure;
      if (on.retired) return;
      on.edges.push_back({event, keeps_order});
      ++(keeps_order ? event->unmet_order : event->unmet);
      follows_on_device =
          follows_on_device && on.queue.get() == &queue && on.started && !on.on_host && !on.failure;
    };
    for (const Event::Ptr& earlier : after) depend(*earlier, false);
    if (queue.in_order && !queue.open.empty()) depend(*queue.open.back(), true);
    if (!queue.in_order && waits_for_all) {
      for (const Event::Ptr& earlier : queue.open) depend(*earlier, true);
    } else if (queue.barrier) {
      depend(*queue.barrier, true);
    }
    std::erase_if(queue.failures, [](const auto& known) { return known->reported.load(); });
    if (!failure && (queue.in_order || waits_for_all) && !queue.failures.empty())
      failure = queue.failures.front();
    if (!failure && queue.barrier_failure && !queue.barrier_failure->reported)
      failure = queue.barrier_failure;
    event->in_queue = queue.open.insert(queue.open.end(), event);
    if (event->is_barrier && !queue.in_order) queue.barrier = event;
    if (failure) return fail(section, event, failure);
    if (event->by_user) return;
    bool free = event->unmet + event->unmet_order == 0;
    if (free ? event->job->host_bytes() <= kQuickHostBytes : follows_on_device) start(section, event);
    if (!event->started) hurry();
    offer(event);
  }

  void fail(Section& section, const Event::Ptr& first, const std::shared_ptr<Failure>& failure) {
    std::vector<Event::Ptr> ended;
    for (std::vector<Event::Ptr> reached{first}; !reached.empty();) {
      Event::Ptr event = std::move(reached.back());
      reached.pop_back();
      if (event->done || event->failure) continue;
      event->failure = failure;
      if (Queue* queue = event->queue.get()) {
        bool known =
            std::find(queue->failures.begin(), queue->failures.end(), failure) != queue->failures.end();
        if (!known && queue->failures.size() < kMostUnreported) queue->failures.push_back(failure);
        if (event->is_barrier) queue->barrier_failure = failure;
      }
      for (const Event::Edge& edge : event->edges) reached.push_back(edge.to);
      // One that the driver has is done only when the driver is.
      if (!event->started && !event->claimed) ended.push_back(std::move(event));
    }
    for (const Event::Ptr& event : ended) end(section, event);
  }

  void end(Section& section, const Event::Ptr& first) {
    announce(section, *first);
    for (std::vector<Event::Ptr> next{first}; !next.empty();) {
      Event::Ptr event = std::move(next.back());
      next.pop_back();
      if (event->retired || event->unmet_order > 0) continue;
      event->retired = true;
      if (event->queue) {
        if (event->queue->barrier == event) event->queue->barrier.reset();
        event->queue->open.erase(event->in_queue);
      }
      for (Event::Edge& edge : std::exchange(event->edges, {})) {
        --(edge.keeps_order ? edge.to->unmet_order : edge.to->unmet);
        edge.to->done ? next.push_back(edge.to) : offer(edge.to);
        section.dropped.push_back(std::move(edge.to));
      }
      section.dropped.push_back(std::move(event));
    }
  }

  bool wait(const Event::Ptr& event, Nanos deadline) {
    Nanos spin_until = 0;
    for (Section section; !event->done;) {
      auto mine = std::find_if(ready_.begin(), ready_.end(), [&](const Event::Ptr& ready) {
        bool needed = ready == event || (ready->queue == event->queue && ready->queue->in_order);
        return needed && !ready->done && (deadline == kNever || ready->job->host_bytes() <= kQuickHostBytes);
      });
      if (mine != ready_.end()) {
        if (!run(section, take(mine), deadline)) return event->done;
        continue;
      }
      Nanos time = now();
      if (time >= deadline) return false;
      event->awaited = true;
      hurry();
      if (spin_until == 0) spin_until = std::min(deadline, time + 100 * kMicrosecond);
      if (time >= spin_until) {
        wait_until(changed_, section, deadline);
        continue;
      }
      section.leave();
      std::this_thread::yield();
      section.lock();
    }
    return true;
  }

  // Has a worker see to the ready events now.
  void hurry() {
    if (ready_.size() <= summoned_) return;
    if (idle_ > summoned_) {
      ++summoned_;
      work_.notify_one();
    } else if (workers_ < kMostWorkers) {
      try {
        std::thread([this] { serve(); }).detach();
        ++workers_, ++idle_, ++summoned_;
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the others will get to it
      }
    }
  }

 private:
  void announce(Section& section, Event& event) {
    if (event.timing.end == 0) event.timing.start = event.timing.end = now();
    if (event.job) section.dropped.emplace_back(std::move(event.job));
    event.done = true;
    for (auto [token, eager] : std::exchange(event.tokens, {})) TokenBox::get().post(token, eager);
    changed_.notify_all();
  }

  void offer(const Event::Ptr& event) {
    if (event->done || event->by_user || event->claimed || event->listed ||
        event->unmet + event->unmet_order > 0)
      return;
    event->listed = true;
    ready_.push_back(event);
    last_offer_ = now();
    bool holds_up = std::any_of(event->edges.begin(), event->edges.end(),
                                [](const Event::Edge& edge) { return !edge.to->started; });
    if (!event->started || event->awaited || holds_up || !ticking_) hurry();
  }

  Event::Ptr take(const std::list<Event::Ptr>::iterator& ready) {
    Event::Ptr event = std::move(*ready);
    ready_.erase(ready);
    event->listed = false;
    return event;
  }

  // Runs step(job) without the lock. If it fails or returns true, the event is done.
  template <class Step>
  bool work_on(Section& section, const Event::Ptr& event, Step step) {
    event->claimed = true;
    section.leave();
    std::shared_ptr<Failure> failure;
    bool over = true;
    gocl_timing timing = event->timing;
    OwnedEvent raw;
    try {
      over = step(*event->job);
      timing.start = event->job->start_time();
      timing.end = event->job->end_time();
      if (over) raw = event->job->stream().take_event();
    } catch (...) {
      failure = std::make_shared<Failure>(current_error(), 0);
    }
    if (over) event->job.reset();  // so that its memory is free by the time that it is seen done
    section.lock();
    if (failure) fail(section, event, failure);
    event->claimed = false;
    if (!over) return false;
    event->timing = timing;
    if (!event->raw) event->raw = std::move(raw);
    end(section, event);
    return true;
  }

  void start(Section& section, const Event::Ptr& event) {
    bool started = false;
    bool free = event->unmet + event->unmet_order == 0;
    work_on(section, event, [&](Job& job) {
      started = job.try_start();
      return started && free && !job.stream().is_busy() && job.advance(0);
    });
    event->started = started;
    if (!started && event->failure && !event->done) end(section, event);
  }

  bool run(Section& section, const Event::Ptr& event, Nanos deadline) {
    if (event->done) return true;
    // It has yet to reach the driver, so nothing may follow it there.
    if (!std::exchange(event->started, true)) event->on_host = true;
    if (work_on(section, event, [&](Job& job) { return job.advance(deadline); })) return true;
    offer(event);
    return false;
  }

  void serve() {
    for (Section section;; ++idle_) {
      for (bool ticked = false; !(ticked && !ready_.empty()) && summoned_ == 0;) {
        bool ticks = !ticking_ && now() < last_offer_ + 100 * kTick;
        if (ticks) ticking_ = true;
        wait_until(work_, section, ticks ? now() + kTick : kNever);
        if (ticks) ticking_ = false;
        ticked = true;
      }
      if (summoned_ > 0) --summoned_;
      --idle_;
      while (!ready_.empty()) {
        Event::Ptr event = take(ready_.begin());
        hurry();
        run(section, event, kNever);
        section.dropped.push_back(std::move(event));
      }
      section.leave();
      section.lock();
      if (!ready_.empty() && summoned_ == 0) ++summoned_;
    }
  }

  std::mutex mutex_;
  std::condition_variable work_, changed_;
  std::list<Event::Ptr> ready_;
  size_t workers_ = 0, idle_ = 0, summoned_ = 0;
  bool ticking_ = false;
  Nanos last_offer_ = 0;
};

Event::Ptr new_event(const std::shared_ptr<Queue>& queue) {
  auto event = std::make_shared<Event>();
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
  event->job =
      std::make_unique<Job>(queue->runtime, Stream::Options{.queue = lane,
                                                            .profiled = queue->profiled,
                                                            .keeps_event = true,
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
  if (!event->raw && event->job && !event->claimed && event->job->stream().last_event() != nullptr) {
    event->raw = retain_event(event->job->stream().last_event());
  }
  return event->raw.get();
}

}  // namespace gocl
