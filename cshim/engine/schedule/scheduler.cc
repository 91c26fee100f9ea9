#include "schedule/scheduler.h"

namespace gocl {
namespace {

// The driver is fed until it has kLong of work or so many commands. A batch is a part of that, so that the
// device is busy with the next while the host sees to the last.
constexpr size_t kMostAhead = 128;
constexpr size_t kMostInBatch = 64;
constexpr Nanos kLongestBatch = kMillisecond;

// A driver may load a kernel at its first launch, and wait for the device to do so.
Blocking blocking_of(const Event& event) {
  constexpr size_t kLargestOnCaller = 128 << 20;
  if (event.needs.holds_thread || event.expected == kUnknown || event.needs.host_bytes > kLargestOnCaller)
    return Blocking::kIndefinitely;
  return event.needs.host_bytes > Stream::kLargestSmallTransfer ? Blocking::kUntilCancelled
                                                                : Blocking::kBriefly;
}

// What was quick in an earlier call may be slow in this one, so a call that may be cancelled starts with few.
size_t most_ahead(const Job& job, const Event& next) {
  if (!job.is_call || !job.is_cancellable) return kMostAhead;
  return next.needs.holds_thread ? 1 : std::min(kMostAhead, 4 + job.finished);
}

bool may_follow(const Job& job, const Event& next) {
  return job.batches.empty() || !next.task ||
         (!job.batches.back()->waits_after && !next.needs.waits_before && job.ahead + next.expected < kLong &&
          job.admitted - job.finished < most_ahead(job, next));
}

bool may_join(const Job& job, const Event& next) {
  if (job.batches.empty()) return false;
  const Batch& last = *job.batches.back();
  return !next.task || (!job.times_each && last.expected + next.expected < kLongestBatch &&
                        last.events.size() < kMostInBatch);
}

// Sets `culprit` to the command that it is at.
void start_batches(Job& job, Event*& culprit) {
  for (const auto& batch : job.batches) {
    while (batch->started < batch->events.size()) {
      culprit = batch->events[batch->started++];
      if (culprit->task && !culprit->failure) batch->start(*culprit);
    }
    culprit = batch->events.front();
    batch->flush(batch != job.batches.back());
  }
}

}  // namespace

void Scheduler::call(const Job::Ptr& job, Blocking most, Nanos patience) {
  Section section(*this);
  admission_.give_owed_tickets();
  if (job->arrival == 0) job->arrival = admission_.next_ticket();
  job->pending = job->events.begin();
  for (auto at = job->events.begin(); at != job->events.end(); ++at) {
    (*at)->job = job;
    (*at)->in_job = at;
  }
  run(section, job, nullptr, {.deadline = deadline_after(patience, time_)}, most);
}

void Scheduler::append(const Job::Ptr& job, const Event::Ptr& event) {
  event->job = job;
  event->in_job = job->events.insert(job->events.end(), event);
  event->timing.queued = time_;
  if (job->has_pending()) return;
  job->pending = event->in_job;
  job->arrival = admission_.next_ticket();
}

// Moves what may start into the job's batches. Returns what stopped that, if the job must be parked for it.
Admission::Key Scheduler::admit(Job& job) {
  for (; job.has_pending(); ++job.pending) {
    Event& next = **job.pending;
    if (next.unmet + next.unmet_order > 0) return 0;
    job.prepare(next.needs);
    next.expected = durations_.expected(next);
    if (!may_follow(job, next)) return 0;
    if (Admission::Key obstacle = admission_.find_obstacle(job, next, time_)) return obstacle;
    admission_.enter(job, next);
    if (!may_join(job, next)) job.batches.emplace_back(job.new_batch())->began = time_;
    Batch& batch = *job.batches.back();
    if (batch.events.size() == 1) batch.events.reserve(kMostInBatch);
    batch.events.push_back(&next);
    batch.expected += next.expected;
    // Behind long work, any call of the driver's may wait.
    bool is_crowded = batch.events.size() == 1 && next.task && admission_.other_work(job, time_) >= kLong;
    batch.blocking = std::max(batch.blocking, is_crowded ? Blocking::kIndefinitely : blocking_of(next));
    batch.waits_after |= next.needs.waits_after;
    job.ahead += next.expected;
    ++job.admitted;
    next.is_admitted = true;
    next.timing.start = time_;
  }
  return 0;
}

// Runs the job on this thread until `until` is done, the wait ends, or the job cannot go on here.
void Scheduler::run(Section& section, const Job::Ptr& job, const Event* until, Wait wait, Blocking most) {
  job->is_claimed = true;
  for (bool goes_on = true; goes_on && (until == nullptr || !until->is_done);) {
    admit(*job);
    if (job->batches.empty() || blocking_of(*job) > most) break;
    if (wait.deadline != 0) move(job, nullptr);
    Batch& oldest = *job->batches.front();
    wait.began = oldest.began;
    wait.expected = oldest.expected;
    wait.other_work = admission_.other_work(*job, time_);
    section.leave();
    Event* culprit = nullptr;
    bool is_over = false;
    Failure::Ptr failure;
    try {
      start_batches(*job, culprit);
      is_over = true;
      goes_on = is_over = oldest.finish(wait, culprit);
    } catch (...) {
      failure = std::make_shared<Failure>(current_error());
    }
    section.enter();
    if (failure) {
      if (job->is_call)
        failure->error.command =
            static_cast<int>(job->finished + std::distance(job->events.begin(), culprit->in_job));
      fail(section, *culprit->in_job, failure);
    }
    if (!is_over && std::exchange(oldest.has_overstayed, false)) {
      admission_.unlock_last(*oldest.events.front());
      goes_on = true;
    }
    if (is_over) retire_batch(section, *job, wait.other_work == 0);
    // With no worker to spare, jobs take turns.
    bool is_starving = !urgent_.empty() && idle_workers_ == 0 && workers_ == environment_.most_threads;
    if ((wait.deadline != 0 && wait.has_ended(time_)) || (is_starving && until == nullptr && !job->is_call))
      break;
  }
  job->is_claimed = false;
  if (!job->is_call || !job->events.empty()) changed_.push_back(job);
}

void Scheduler::retire_batch(Section& section, Job& job, bool was_alone) {
  std::unique_ptr<Batch> batch = std::move(job.batches.front());
  job.batches.erase(job.batches.begin());
  if (!job.batches.empty()) job.batches.front()->began = time_;
  job.ahead -= batch->expected;
  job.finished += batch->events.size();
  durations_.record(*batch, time_ - batch->began, was_alone && job.is_call);
  admission_.leave(job);
  for (bool has_sequel = false; Event* event : batch->events) {
    admission_.leave(*event);
    if (!event->failure) event->failure = event->abandoned;
    if (!has_sequel && (!event->task || event->failure)) {
      end(section, std::move(*event->in_job));
      continue;
    }
    // Its sequel takes its place. Only markers are ever admitted behind it, and they wait for that too.
    if (!std::exchange(has_sequel, true)) {
      event->needs = std::move(event->task->needs);
      job.pending = event->in_job;
    }
    event->is_admitted = false;
    job.admitted = --job.finished;
  }
}

bool Scheduler::is_busy(const Job& job) {
  Section section(*this);
  return admission_.other_work(job, time_) >= kLong;
}

Job::Ptr Scheduler::job_of(const Event& event) {
  Section section(*this);
  return event.job;
}

}  // namespace gocl
