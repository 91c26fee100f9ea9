#include "schedule/device_job.h"

#include "schedule/scheduler.h"

namespace gocl {
namespace {

// A kernel that is repeated keeps the others out for no longer than this, as it may never end.
constexpr Nanos kLongestAlone = 2 * kSecond;

class DeviceBatch : public Batch {
 public:
  // A traced batch has one command, and a profiled queue of its own unless it must follow others on its
  // job's.
  DeviceBatch(DeviceJob& job, bool is_traced, bool is_apart)
      : job_(job),
        stream_(*job.runtime->pool, job.runtime->staging, is_apart ? own_queue_ : job.queue,
                is_apart || job.is_profiled, job.is_call && job.is_cancellable ? &job.cancellation : nullptr),
        is_traced_(is_traced) {
    waits_after = is_traced;
  }

  void start(Event& event) override try {
    stream_.device().throw_if_lost();
    event.task->require_memory();
    if (supervisor_ != nullptr) enter_worker(event);
    event.task->start(stream_);
    if (supervisor_ != nullptr && supervisor_->time_limit > 0) supervisor_->note_enqueued(this);
    if (event.needs.is_repeat) alone_until_ = now() + kLongestAlone;
    if ((job_.is_profiled || is_traced_) && stream_.last_event() != nullptr)
      event.raw = retain_event(stream_.last_event());
    event.has_used_device = stream_.is_busy();
  } catch (...) {
    stream_.drop_downloads();
    Error error = explain(event, false);
    if (!repeat(error)) throw std::move(error);
  }

  void flush(bool is_followed) override try { stream_.flush(is_followed); } catch (...) {
    stream_.abort();
    Error error = explain(*events.front(), true);
    if (!repeat(error)) throw std::move(error);
  }

  bool finish(const Wait& wait, Event*& culprit) override {
    try {
      Wait own = wait;
      if (job_.is_exposed) own.other_work = kUnknown;
      auto has_failed_on_host = [](Event* event) { return event->failure && event->needs.waits_after; };
      if (std::ranges::any_of(events, has_failed_on_host)) stream_.drop_downloads();
      culprit = nullptr;
      own.deadline = std::min(own.deadline, alone_until_);
      if (!stream_.finish(own)) {
        has_overstayed = now() >= alone_until_;
        if (has_overstayed) alone_until_ = kNever;
        return false;
      }
      for (Event* event : events) {
        if (!repeats_) finish_task(*(culprit = event));
      }
    } catch (...) {
      stream_.abort();
      bool is_any = culprit == nullptr;
      Error error = explain(*(culprit = is_any ? events.front() : culprit), is_any);
      bool repeats = is_any && repeat(error);  // not once it has delivered
      let_go(false);
      return repeats ? true : throw std::move(error);
    }
    let_go(!stream_.is_cancelled() &&
           std::ranges::none_of(events, [](Event* event) { return event->failure != nullptr; }));
    return true;
  }

 private:
  void enter_worker(const Event& event) {
    const Needs& needs = event.needs;
    supervisor_->check_record(needs.identity);
    if (!stream_.worker) stream_.worker = supervisor_->worker(needs.epoch);
    if (needs.groups == 0 && supervisor_->time_limit == 0) return;
    using enum Supervisor::Activity::Stage;
    std::string_view name = event.task->name();
    auto stage = needs.groups == 0 ? kTransferring : name.empty() ? kBuilding : kStarting;
    supervisor_->begin(*stream_.worker, {this, stage, needs.identity, name});
  }

  // A call that has lost nothing with the worker, and may not be to blame, runs once more. It then runs
  // alone, so that a second crash is its own.
  bool repeat(const Error& error) {
    const Needs& needs = events.front()->needs;
    if (error.code != GOCL_ERROR_DEVICE_LOST || !stream_.worker || !stream_.worker->has_ended()) return false;
    bool is_to_blame = supervisor_->end(this, false);
    repeats_ = !is_to_blame && needs.groups > 0 && needs.memory.empty() && !needs.is_repeat &&
               !events.front()->failure && !stream_.is_cancelled();
    if (!repeats_) return false;
    stream_.abort();
    Needs& again = events.front()->task->needs = needs;
    again.variants.back() = Variant::exclusive(again.variants.back().subject);
    return again.is_repeat = true;
  }

  void finish_task(Event& event) {
    if (!event.task) return;
    event.task->finish(stream_, !event.failure && !stream_.is_cancelled());
    auto profile = stream_.profile();
    if (profile)
      event.timing = {event.timing.queued, event.timing.start + profile->first,
                      event.timing.start + profile->second};
    if (!is_traced_ || event.task->name().empty()) return;
    // The device does not know of the host's copies.
    bool is_whole = profile && event.needs.host_bytes == 0;
    journal::span(stream_.device().hardware().name, event.task->name(),
                  (*own_queue_ ? own_queue_ : job_.queue).index() + 1, is_whole ? event.timing.start : began,
                  is_whole ? event.timing.end : now(), static_cast<int64_t>(event.needs.host_bytes));
  }

  // So that their memory is free by the time that they are seen done.
  void let_go(bool has_worked) {
    if (supervisor_ != nullptr) supervisor_->end(this, has_worked);
    stream_.release();
    own_queue_ = {};
    for (Event* event : events) {
      if (event->task && !repeats_) event->task = auto(std::move(event->task->sequel));
    }
  }

  // The error being handled. With `is_any`, the driver has not said which of the batch's commands is at
  // fault.
  Error explain(const Event& event, bool is_any) {
    Error error = current_error();
    if (error.code == GOCL_ERROR_OUT_OF_MEMORY) job_.runtime->pool->trim();
    job_.runtime->device->diagnose(error, stream_.worker);
    auto others = std::ranges::count_if(events, [](Event* each) { return each->task != nullptr; }) - 1;
    if (event.task && !event.task->name().empty())
      error.message =
          cat({event.task->name(),
               is_any && others > 0 ? cat({", or one of the ", others, " commands after it"}) : "", ": ",
               error.message});
    return error;
  }

  DeviceJob& job_;
  Device::QueueLease own_queue_;
  Stream stream_;
  Supervisor* const supervisor_ = stream_.device().supervisor();
  Nanos alone_until_ = kNever;
  bool is_traced_, repeats_ = false;
};

}  // namespace

DeviceJob::DeviceJob(std::shared_ptr<Runtime> its_runtime, bool profiled)
    : runtime(std::move(its_runtime)), is_profiled(profiled) {
  const Hardware& hardware = runtime->device->hardware();
  device = &hardware;
  capacity = uint64_t{hardware.info.compute_units} * (hardware.is_cpu() ? 1 : 8);
  most_queued = std::clamp<uint64_t>(hardware.info.compute_units, 16, 32);
  times_each = profiled;
  // A CPU device needs the core that a worker would take.
  static const bool has_other_core = os::core_count() > 1;
  if (!hardware.is_cpu() && has_other_core) worker_feeds_from = 32;
}

std::unique_ptr<Batch> DeviceJob::new_batch() {
  bool is_traced = journal::keeps(GOCL_RECORD_SPAN);
  return std::make_unique<DeviceBatch>(*this, is_traced, is_traced && batches.empty() && !is_exposed);
}

// Kernels and builds on an isolated device share a lock, which one that is repeated holds alone.
void DeviceJob::prepare(Needs& needs) const {
  const Supervisor* supervisor = runtime->device->supervisor();
  if (supervisor == nullptr || needs.epoch == supervisor->epoch()) return;
  if (needs.epoch == 0 && needs.groups > 0) {
    needs.variants.push_back({hash_number(to_word(supervisor), kHashSeed), 0, 1});
    // What may be repeated, or has a time limit, is a batch of its own.
    if (needs.memory.empty() || supervisor->time_limit > 0) needs.waits_before = needs.waits_after = true;
  }
  // A new worker has built and loaded nothing, so what is known of durations and variants holds no more.
  uint64_t change = needs.epoch != 0 ? hash_number(needs.epoch, kHashSeed) : 0;
  change ^= hash_number(needs.epoch = supervisor->epoch(), kHashSeed);
  if (needs.fingerprint != 0) needs.fingerprint ^= change;
  for (Variant& variant : needs.variants) variant.kind ^= change;
}

// Events are dear, so a command gets one only when it is asked for: a marker behind it.
cl_event raw_event(Event& event) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  std::shared_ptr<Runtime> runtime = event.runtime.lock();
  if (!event.has_used_device || (runtime && runtime->device->is_isolated())) return nullptr;
  if (event.raw || !runtime) return event.raw.get();
  auto job = std::static_pointer_cast<DeviceJob>(Scheduler::get().job_of(event));
  Device::QueueLease idle;
  Stream stream(*runtime->pool, runtime->staging, job ? job->queue : idle, false, nullptr);
  stream.mark();
  stream.flush(true);
  return (event.raw = retain_event(stream.last_event())).get();
}

}  // namespace gocl
