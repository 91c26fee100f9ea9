#include "schedule/scheduler.h"

#include <system_error>
#include <thread>

#include "schedule/tokens.h"

namespace gocl {
namespace {

constexpr size_t kMostWorkers = 16;
constexpr size_t kMostUnreported = 64;
// A command with no more host memory than this starts on the thread that submits it.
constexpr size_t kQuickHostBytes = 256 << 10;
// Commands on the device that nobody awaits are looked after this often.
constexpr Nanos kTick = kMillisecond;

bool is_quick_to_start(const Job& job) {
  return job.host_bytes() <= kQuickHostBytes && !job.may_hold_thread();
}

}  // namespace

void Scheduler::submit(const Event::Ptr& event, const std::vector<Event::Ptr>& after, bool waits_for_all) {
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
  if (!failure && queue.barrier_failure && !queue.barrier_failure->reported) failure = queue.barrier_failure;
  event->in_queue = queue.open.insert(queue.open.end(), event);
  if (event->is_barrier && !queue.in_order) queue.barrier = event;
  if (failure) return fail(section, event, failure);
  if (event->by_user) return;
  bool free = event->unmet + event->unmet_order == 0;
  if ((free || follows_on_device) && is_quick_to_start(*event->job)) start(section, event);
  if (!event->started) hurry();
  offer(event);
}

void Scheduler::fail(Section& section, const Event::Ptr& first, const std::shared_ptr<Failure>& failure) {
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

void Scheduler::end(Section& section, const Event::Ptr& first) {
  announce(section, *first);
  std::vector<Event::Ptr> next;
  for (retire(section, first, next); !next.empty();) {
    Event::Ptr event = std::move(next.back());
    next.pop_back();
    retire(section, std::move(event), next);
  }
}

void Scheduler::retire(Section& section, Event::Ptr event, std::vector<Event::Ptr>& next) {
  if (event->retired || event->unmet_order > 0) return;
  event->retired = true;
  if (event->queue) {
    if (event->queue->barrier == event) event->queue->barrier.reset();
    event->queue->open.erase(event->in_queue);
  }
  for (Event::Edge& edge : std::exchange(event->edges, {})) {
    --(edge.keeps_order ? edge.to->unmet_order : edge.to->unmet);
    edge.to->done ? next.push_back(edge.to) : offer(edge.to);
    section.drop(std::move(edge.to));
  }
  section.drop(std::move(event));
}

bool Scheduler::wait(const Event::Ptr& event, Nanos deadline) {
  Nanos spin_until = 0;
  Section section;
  // At the end of a chain on the device, one wait for this command spares one for each before it.
  if (event->started && !event->claimed && !event->done && event->unmet + event->unmet_order > 0) {
    work_on(section, event, [&](Job& job) {
      job.await_device(deadline);
      return false;
    });
    offer(event);
  }
  while (!event->done) {
    auto mine = std::find_if(ready_.begin(), ready_.end(), [&](const Event::Ptr& ready) {
      bool needed = ready == event || (ready->queue == event->queue && ready->queue->in_order);
      return needed && !ready->done && (deadline == kNever || is_quick_to_start(*ready->job));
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

void Scheduler::hurry() {
  due_until_ = now();
  if (find_due() != ready_.end()) summon();
}

std::list<Event::Ptr>::iterator Scheduler::find_due() {
  return std::ranges::find_if(ready_,
                              [&](const Event::Ptr& event) { return event->timing.queued <= due_until_; });
}

void Scheduler::summon() {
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

void Scheduler::announce(Section& section, Event& event) {
  if (event.timing.end == 0) event.timing.start = event.timing.end = now();
  if (event.job) section.drop(std::move(event.job));
  event.done = true;
  for (auto [token, eager] : std::exchange(event.tokens, {})) TokenBox::get().post(token, eager);
  changed_.notify_all();
}

void Scheduler::offer(const Event::Ptr& event) {
  if (event->done || event->by_user || event->claimed || event->listed ||
      event->unmet + event->unmet_order > 0)
    return;
  event->listed = true;
  ready_.push_back(event);
  last_offer_ = now();
  bool holds_up = std::any_of(event->edges.begin(), event->edges.end(),
                              [](const Event::Edge& edge) { return !edge.to->started && !edge.to->claimed; });
  if (!event->started || event->awaited || holds_up) return hurry();
  if (!ticking_) summon();
}

Event::Ptr Scheduler::take(const std::list<Event::Ptr>::iterator& ready) {
  Event::Ptr event = std::move(*ready);
  ready_.erase(ready);
  event->listed = false;
  return event;
}

template <class Step>
bool Scheduler::work_on(Section& section, const Event::Ptr& event, Step step) {
  event->claimed = true;
  section.leave();
  std::shared_ptr<Failure> failure;
  bool over = true;
  gocl_timing timing = event->timing;
  try {
    over = step(*event->job);
    timing.start = event->job->start_time();
    timing.end = event->job->end_time();
  } catch (...) {
    failure = std::make_shared<Failure>(current_error(), 0);
  }
  Stream& stream = event->job->stream();
  bool used_device = stream.has_used_device();
  cl_event last = stream.last_event();
  OwnedEvent raw = over ? stream.take_event() : OwnedEvent();
  if (over) event->job.reset();  // so that its memory is free by the time that it is seen done
  section.lock();
  if (failure) fail(section, event, failure);
  event->claimed = false;
  event->used_device = used_device;
  event->on_device = over || event->on_host ? nullptr : last;
  if (!over) return false;
  event->timing = timing;
  // Callers keep events for long, and the driver's are dear.
  if (event->queue->profiled && !event->raw) std::swap(event->raw, raw);
  section.spent = std::move(raw);
  end(section, event);
  return true;
}

void Scheduler::start(Section& section, const Event::Ptr& event) {
  bool started = false;
  bool free = event->unmet + event->unmet_order == 0;
  work_on(section, event, [&](Job& job) {
    started = job.try_start();
    return started && free && !job.stream().is_busy() && job.advance(0);
  });
  event->started = started;
  if (!started && event->failure && !event->done) end(section, event);
}

bool Scheduler::run(Section& section, const Event::Ptr& event, Nanos deadline) {
  if (event->done) return true;
  // It has yet to reach the driver, so nothing may follow it there.
  if (!std::exchange(event->started, true)) event->on_host = true;
  if (work_on(section, event, [&](Job& job) { return job.advance(deadline); })) return true;
  offer(event);
  return false;
}

void Scheduler::serve() {
  for (Section section;; ++idle_) {
    while (summoned_ == 0 && find_due() == ready_.end()) {
      bool ticks = !ticking_ && (!ready_.empty() || now() < last_offer_ + 100 * kTick);
      if (ticks) ticking_ = true;
      wait_until(work_, section, ticks ? now() + kTick : kNever);
      if (ticks) {
        ticking_ = false;
        due_until_ = std::max(due_until_, now() - kTick);
      }
    }
    if (summoned_ > 0) --summoned_;
    --idle_;
    for (auto due = find_due(); due != ready_.end(); due = find_due()) {
      Event::Ptr event = take(due);
      // This one may take long, and the others must not wait for it.
      if (find_due() != ready_.end() || !ticking_) summon();
      run(section, event, kNever);
      section.drop(std::move(event));
    }
    section.leave();
    section.lock();
  }
}

}  // namespace gocl
