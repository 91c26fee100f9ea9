// Who runs a job: the thread that waits for it if that may, and else a worker.

#include "schedule/scheduler.h"

namespace gocl {
namespace {

// A job that was left on the device gets a worker after this long. Until then its own thread may well come
// back, and need not be woken.
constexpr Nanos kTick = kMillisecond;

// A thread that must return at once when its call is cancelled runs only what notices that.
Blocking most_for_waiter(const Job& job, bool may_leave) {
  return may_leave && job.is_call && job.is_cancellable ? Blocking::kUntilCancelled : Blocking::kIndefinitely;
}

}  // namespace

Scheduler::Section::Section(Scheduler& its_scheduler)
    : unique_lock(its_scheduler.mutex_, std::defer_lock), scheduler(its_scheduler) {
  enter();
}

void Scheduler::Section::enter() {
  Nanos time = scheduler.environment_.now();
  lock();
  scheduler.time_ = std::max(scheduler.time_, time);
}

void Scheduler::Section::leave() {
  if (!owns_lock()) return;
  scheduler.settle(*this);
  unlock();
  dropped.clear();
}

void Scheduler::settle(Section& section) {
  for (Job::Ptr job; (job = admission_.next_to_retry()) || (job = take_last(changed_));) {
    offer(job);
    if (job.use_count() == 1) section.dropped.push_back(std::move(job));
  }
  // What a parked job waits for may be on the device with nobody looking.
  while (admission_.has_parked() && !unattended_.empty() && !unattended_.front()->is_call)
    hurry(unattended_.front());
}

// Puts a job that no thread is running where it must wait.
void Scheduler::offer(const Job::Ptr& job) {
  if (job->is_claimed) return;
  Admission::Key obstacle = admit(*job);
  if (job->batches.empty()) {
    if (obstacle == 0 && job->is_active) admission_.leave(*job);
    job->is_awaited = job->is_awaited && job->has_pending();
    return move(job, obstacle != 0 ? &admission_.parked_on(obstacle) : nullptr, obstacle);
  }
  bool is_for_caller = job->caller != nullptr && blocking_of(*job) <= most_for_waiter(*job, true);
  if (is_for_caller) notify(*job->caller);
  bool is_behind = job->has_pending() || job->batches.back()->started < job->batches.back()->events.size();
  if (!is_for_caller && (job->is_awaited || (is_behind && !job->is_call) || job->parked_on != 0))
    return hurry(job);
  if (job->list == &urgent_) return;
  move(job, &unattended_);
  last_unattended_ = time_;
  if (!has_timer_) wake_worker();
}

void Scheduler::hurry(const Job::Ptr& job) {
  if (job->list == &urgent_) return;
  move(job, &urgent_);
  wake_worker();
}

void Scheduler::move(const Job::Ptr& job, Job::List* list, Admission::Key key) {
  if (job->list == list) return;
  Job::List node;
  job->list != nullptr ? node.splice(node.end(), *job->list, job->in_list) : node.push_back(job);
  if (job->parked_on != 0) admission_.note_change(job->parked_on);
  job->list = list;
  job->in_list = node.begin();
  job->parked_on = key;
  job->due = time_ + kTick;
  if (list != nullptr) list->splice(list->end(), node);
}

// Has a worker see to the job at once. It may be null.
void Scheduler::need(const Job::Ptr& job) {
  if (!job) return;
  job->is_awaited = true;
  changed_.push_back(job);
}

void Scheduler::await(Section& section, const Event::Ptr& event, Nanos deadline, bool may_leave) {
  Job::Ptr job = event->job;
  Blocking most = deadline != kNever || !job ? Blocking::kBriefly : most_for_waiter(*job, may_leave);
  bool is_caller = job && job->is_call && deadline == kNever;
  bool has_asked = false, has_spun = is_caller || !job;
  while (!event->is_done && !(may_leave && event->abandoned) && time_ < deadline) {
    if (job && !job->is_claimed && !job->batches.empty() && blocking_of(*job) <= most) {
      run(section, job, event.get(),
          {deadline, most == Blocking::kUntilCancelled ? &job->cancellation : nullptr}, most);
      has_asked = false;
    } else if (!std::exchange(has_asked, true)) {
      if (is_caller) job->caller = event.get();
      need(job);
      settle(section);
    } else if (!std::exchange(has_spun, true) && workers_ > 0) {
      // A worker often needs less time than it takes to wake up from a sleep.
      Nanos spin_until = std::min(deadline, time_ + 100 * kMicrosecond);
      section.leave();
      while (!event->is_done && environment_.now() < spin_until) std::this_thread::yield();
      section.enter();
    } else {
      std::condition_variable changed;
      event->sleepers.push_back(&changed);
      wait_until(changed, section, deadline);
      std::erase(event->sleepers, &changed);
      time_ = std::max(time_, environment_.now());
    }
  }
  if (is_caller) job->caller = nullptr;
  if (job) changed_.push_back(std::move(job));
}

bool Scheduler::wait(const Event::Ptr& event, Nanos timeout) {
  Failure::Ptr failure;
  if (!event->is_done && timeout != 0) {
    Section section(*this);
    await(section, event, deadline_after(timeout, time_), true);
    Job::Ptr job = event->job;
    failure = event->abandoned;
    section.leave();
    if (failure && job) job->cancellation.wait_for_writers();
  }
  bool is_done = event->is_done;
  if (is_done) failure = event->failure;
  if (!failure) return is_done;
  failure->is_reported = true;
  throw Error(failure->error);
}

void Scheduler::wait_until_done(const Event::Ptr& event) {
  Section section(*this);
  await(section, event, kNever, false);
}

void Scheduler::watch(const Event::Ptr& event, uint64_t token) {
  Section section(*this);
  if (event->is_done) return TokenChannel::get().post(token);
  event->tokens.push_back(token);
  need(event->job);
}

void Scheduler::wake_worker() {
  if (idle_workers_ > 0) return work_.notify_one();
  if (workers_ == environment_.most_threads) return;
  try {
    std::thread([this] { serve(); }).detach();
    ++workers_;
    ++idle_workers_;
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the others will get to it
  }
}

bool Scheduler::run_due_job() {
  Section section(*this);
  return run_due_job(section);
}

bool Scheduler::run_due_job(Section& section) {
  while (!unattended_.empty() && unattended_.front()->due <= time_)
    move(Job::Ptr(unattended_.front()), &urgent_);
  if (urgent_.empty()) return false;
  Job::Ptr job = urgent_.front();
  move(job, nullptr);
  job->is_awaited = job->is_awaited || job->is_claimed;  // so it comes back when that thread lets go
  // This one may take long, and the others must not wait for it.
  if (!urgent_.empty() || (!unattended_.empty() && !has_timer_)) wake_worker();
  if (!job->is_claimed) run(section, job, nullptr, {}, Blocking::kIndefinitely);
  section.dropped.push_back(std::move(job));
  return true;
}

void Scheduler::serve() {
  for (Section section(*this);; section.enter()) {
    --idle_workers_;
    bool has_run = run_due_job(section);
    ++idle_workers_;
    // The timer goes on for a while, so that a stream of submissions need not wake a thread for each.
    bool is_timer =
        !has_run && !has_timer_ && (!unattended_.empty() || time_ < last_unattended_ + 100 * kTick);
    if (is_timer) has_timer_ = true;
    if (!has_run) wait_until(work_, section, is_timer ? time_ + kTick : kNever);
    if (is_timer) has_timer_ = false;
    section.leave();
  }
}

}  // namespace gocl
