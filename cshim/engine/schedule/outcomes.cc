// What each event waits for, and what follows from its end.
#include "schedule/scheduler.h"

namespace gocl {
namespace {

constexpr size_t kMostUnreported = 64;

void hold_behind(const Event::Ptr& event, Event& earlier) {
  if (earlier.holds == 0) return;
  earlier.held_back.push_back(event);
  ++event->holds;
}

// What a thread has claimed is as good as started.
bool has_started(const Event::Ptr& event) {
  if (!event->is_admitted || event->job->is_claimed) return event->is_admitted;
  return std::ranges::any_of(event->job->batches, [&](const auto& batch) {
    return std::ranges::contains(std::span(batch->events).first(batch->started), event.get());
  });
}

// The failure that a new command takes from those before it in its queue.
Failure::Ptr unreported_failure(Queue& queue, const Event& event) {
  std::erase_if(queue.failures, [](const Failure::Ptr& failure) { return failure->is_reported.load(); });
  if ((queue.is_in_order || event.is_marker) && !queue.failures.empty()) return queue.failures.front();
  return queue.barrier_failure && !queue.barrier_failure->is_reported ? queue.barrier_failure : nullptr;
}

}  // namespace

void Scheduler::submit(const std::shared_ptr<Queue>& queue, const Job::Ptr& job, const Event::Ptr& event,
                       std::span<const Event::Ptr> after) {
  Section section(*this);
  Failure::Ptr failure;
  for (const Event::Ptr& earlier : after) {
    if (!failure) failure = earlier->failure;
    if (!earlier->failure && earlier->job != job) depend(event, *earlier, false);
  }
  if (!failure) failure = unreported_failure(*queue, *event);
  if (!job->events.empty()) hold_behind(event, *job->events.back());
  if (!queue->is_in_order) {
    // The last marker stands for all that came before it, so each command is waited for only once.
    for (auto earlier = queue->open.rbegin(); event->is_marker && earlier != queue->open.rend(); ++earlier) {
      depend(event, **earlier, true);
      if ((*earlier)->is_marker) break;
    }
    if (!event->is_marker && queue->barrier) depend(event, *queue->barrier, true);
    if (event->is_barrier) queue->barrier = event;
    event->in_queue = queue->open.insert(queue->open.end(), event);
  }
  event->queue = queue;
  append(job, event);
  if (failure) return fail(section, event, failure);
  if (event->holds == 0) admission_.owe_ticket(*event);
  if (job->is_claimed || job->list == &urgent_ || job->parked_on != 0) return;
  if (job->events.size() >= job->worker_feeds_from) return need(job);
  run(section, job, event.get(), {.deadline = 0}, Blocking::kBriefly);
}

void Scheduler::depend(const Event::Ptr& event, Event& on, bool keeps_order) {
  if (on.is_retired) return;
  on.dependents.push_back({event, keeps_order});
  ++(keeps_order ? event->unmet_order : event->unmet);
  hold_behind(event, on);
  need(on.job);
}

// No user event holds this one back any more, so blocking calls must now wait for what it held back.
void Scheduler::release(Event& event) {
  event.holds = 0;
  for (std::vector<Event::Ptr> freed = std::exchange(event.held_back, {});
       Event::Ptr next = take_last(freed);) {
    if (next->holds == 0) continue;
    if (--next->holds > 0) continue;
    if (!next->is_done) admission_.owe_ticket(*next);
    std::ranges::move(std::exchange(next->held_back, {}), std::back_inserter(freed));
  }
}

void Scheduler::complete(const Event::Ptr& event, const Failure::Ptr& failure) {
  Section section(*this);
  if (event->is_user && !event->is_done) failure ? fail(section, event, failure) : end(section, event);
}

void Scheduler::cancel(const Event::Ptr& event) {
  Section section(*this);
  Job::Ptr job = event->job;
  if (event->is_done) return;
  auto failure = std::make_shared<Failure>(Error{GOCL_ERROR_CANCELED, "the command was cancelled"});
  if (!job || !job->is_call) {
    if (!has_started(event)) fail(section, event, failure);
    return;
  }
  if (!event->abandoned) {
    auto first = job->events.begin();
    failure->error.command = static_cast<int>(job->finished);
    for (; first != job->events.end() && has_started(*first); ++first) {
      admission_.set_ticket(**first, Admission::kFirst);
      // One that uses the caller's memory is the last on the device, and is cut short.
      if (!(*first)->failure && !(*first)->needs.borrows_slices) ++failure->error.command;
    }
    job->cancellation.set();
    event->abandoned = failure;
    notify(*event);
    need(job);
    if (first != job->events.end()) fail(section, Event::Ptr(*first), failure);
  }
  section.leave();
  job->cancellation.wait_for_writers();
}

bool Scheduler::detach(const Event::Ptr& event) {
  Section section(*this);
  if (event->is_done || event->failure || !has_started(event)) return false;
  admission_.set_ticket(*event, Admission::kFirst);
  need(event->job);
  return true;
}

void Scheduler::fail(Section& section, const Event::Ptr& first, const Failure::Ptr& failure) {
  for (std::vector<Event::Ptr> reached{first}; Event::Ptr event = take_last(reached);) {
    if (event->is_done) continue;
    if (event->job && std::next(event->in_job) != event->job->events.end())
      reached.push_back(*std::next(event->in_job));
    if (event->failure) continue;
    event->failure = failure;
    if (Queue* queue = event->queue.get()) {
      if (queue->failures.size() < kMostUnreported && !std::ranges::contains(queue->failures, failure))
        queue->failures.push_back(failure);
      if (event->is_barrier) queue->barrier_failure = failure;
    }
    for (const Event::Edge& edge : event->dependents) reached.push_back(edge.to);
    if (event->is_admitted) continue;  // it is done when its batch is
    // A call's last event stands for all of them, so it stays as a marker behind those on the device.
    if (Job* job = event->job.get();
        job && job->is_call && !job->batches.empty() && event == job->events.back()) {
      section.dropped.emplace_back(std::move(event->task));
      event->needs = {};
    } else {
      end(section, event);
    }
  }
}

void Scheduler::end(Section& section, Event::Ptr event) {
  if (Job::Ptr job = std::move(event->job)) {
    if (job->pending == event->in_job) ++job->pending;
    job->events.erase(event->in_job);
    if (!job->is_claimed) changed_.push_back(std::move(job));
  }
  if (event->task) section.dropped.emplace_back(std::move(event->task));
  admission_.set_ticket(*event, Event::kNoTicket);
  event->needs = {};
  if (event->timing.start == 0) event->timing.start = time_;
  if (event->timing.end == 0) event->timing.end = time_;
  event->is_done = true;
  for (uint64_t token : std::exchange(event->tokens, {})) TokenChannel::get().post(token);
  notify(*event);
  retire(section, std::move(event));
}

void Scheduler::retire(Section& section, Event::Ptr first) {
  std::vector<Event::Ptr> later;
  for (Event::Ptr event = std::move(first); event; event = take_last(later)) {
    if (event->is_retired || event->unmet_order > 0) continue;
    event->is_retired = true;
    if (event->holds > 0) release(*event);
    if (std::shared_ptr<Queue> queue = std::move(event->queue)) {
      if (queue->barrier == event) queue->barrier.reset();
      if (!queue->is_in_order) queue->open.erase(event->in_queue);
      if (queue.use_count() == 1) section.dropped.push_back(std::move(queue));
    }
    for (Event::Edge& edge : std::exchange(event->dependents, {})) {
      --(edge.keeps_order ? edge.to->unmet_order : edge.to->unmet);
      edge.to->is_done ? later.push_back(std::move(edge.to)) : changed_.push_back(edge.to->job);
    }
  }
}

}  // namespace gocl
