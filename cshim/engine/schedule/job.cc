#include "schedule/job.h"

#include <thread>

#include "base/journal.h"
#include "launch/copy.h"
#include "launch/launch.h"

namespace gocl {
namespace {

// Work that ends within this never counts as traffic.
constexpr Nanos kMoment = 50 * kMicrosecond;

template <class Visit>
void for_each_storage(std::span<const std::unique_ptr<Task>> tasks, Visit visit) {
  for (const auto& task : tasks) {
    for (const Binding& binding : task->bindings) {
      if (binding.memory) visit(binding.memory->storage());
    }
  }
}

}  // namespace

std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command) {
  constexpr const char* kNames[] = {"", "copy", "fill", "migrate", "migrate"};
  if (command.kind == GOCL_MARKER || command.kind == GOCL_BARRIER) return nullptr;
  if (command.kind >= std::size(kNames)) refuse({"unknown kind of command ", command.kind});
  if (command.kind == GOCL_LAUNCH && command.kernel == nullptr) refuse({"the kernel is null"});
  if (command.args == nullptr && command.arg_count > 0) refuse({"the arguments are null"});
  try {
    if (command.kind == GOCL_COPY) return make_copy(runtime, command);
    if (command.kind == GOCL_FILL) return make_fill(runtime, command);
    if (command.kind != GOCL_LAUNCH) return make_migration(runtime, command);
    auto launch = std::make_unique<Launch>(runtime, command, Launch::kRun);
    launch->plan(command.grid);
    return launch;
  } catch (const Error&) {
    rethrow_for(command.kind == GOCL_LAUNCH ? command.kernel->kernel->info().name : kNames[command.kind]);
  }
}

Job::Job(std::shared_ptr<Runtime> runtime, Stream::Options options)
    : runtime_(std::move(runtime)), stream_(*runtime_->pool, runtime_->staging, options) {}

Job::~Job() {
  bool on_stand_in = stand_in_.valid();
  stand_in_ = {};  // waits for it
  bool ran = stream_.settle() && !on_stand_in;
  leave_traffic();
  for (const auto& task : batch()) task->left_device(ran);
  if (abandoned_) for_each_storage(batch(), [](Storage& storage) { --storage.abandoned; });
}

void Job::add(std::unique_ptr<Task> task) {
  if (task) tasks_.push_back(std::move(task));
}

bool Job::is_on_host() const {
  return std::any_of(tasks_.begin(), tasks_.end(), [](const auto& task) { return task->on_host; });
}

size_t Job::host_bytes() const {
  size_t bytes = 0;
  for (const auto& task : tasks_) bytes += task->host_bytes;
  return bytes;
}

bool Job::may_hold_thread() const {
  return (runtime_->device->quirks().may_stall && !tasks_.empty()) ||
         std::ranges::any_of(tasks_, [](const auto& task) { return task->may_hold_thread(); });
}

bool Job::advance(Nanos deadline) {
  try {
    while (finished_ < tasks_.size() && !abandoned_) {
      if (started_ > finished_) {
        if (!wait_for_batch(deadline)) return false;
        finish_batch();
        // Lets a caller cancel between batches.
        if (finished_ < tasks_.size() && deadline != kNever && now() >= deadline) return false;
      } else if (may_start(*tasks_[started_])) {
        start_batch();
      } else {
        if (now() >= deadline) return false;
        if (held_since_ == 0) held_since_ = now();
        std::this_thread::sleep_for(
            std::chrono::nanoseconds(std::min((now() - held_since_) / 8 + 1, kMillisecond)));
      }
    }
    return true;
  } catch (...) {
    fail_job();
  }
}

bool Job::try_start() {
  try {
    if (tasks_.empty()) return true;
    if (!may_start(*tasks_[0])) return false;
    start_batch();
    lengthy_ ? stream_.submit() : stream_.submit_brief();
    return true;
  } catch (...) {
    fail_job();
  }
}

void Job::await_device(Nanos deadline) {
  try {
    if (started_ > finished_) wait_for_batch(deadline);
  } catch (...) {
    fail_job();
  }
}

bool Job::may_start(Task& task) {
  for (const Binding& binding : task.bindings) {
    if (binding.memory && binding.memory->storage().abandoned > 0) return false;
  }
  return !(stream_.options().abandonable && task.groups > 0 && runtime_->traffic.is_jammed(arrival_)) &&
         task.admit();
}

// Whether `later` can join the batch. Small transfers to a device's own memory are ordered by its queue.
bool Job::may_follow(const Task& earlier, const Task& later) const {
  bool queued = !runtime_->device->shares_memory() && later.host_bytes <= Stream::kLargestSmallTransfer;
  return !earlier.on_host && (!later.on_host || queued);
}

void Job::start_batch() {
  culprit_ = started_;
  runtime_->device->throw_if_lost();
  if (!working_) working_.emplace(*runtime_->device);
  bool timed = stream_.options().is_queued || journal::keeps(GOCL_RECORD_SPAN);
  batch_start_ = timed ? now() : 0;
  if (started_ == 0) start_ = batch_start_;
  do {
    if (tasks_[started_++]->is_lengthy() && !std::exchange(lengthy_, true)) ++runtime_->traffic.lengthy;
  } while (started_ < tasks_.size() && may_follow(*tasks_[started_ - 1], *tasks_[started_]) &&
           may_start(*tasks_[started_]));
  if (!stream_.options().abandonable || !may_hold_thread()) return enqueue_batch();
  stream_.is_run_by_stand_in = true;
  stand_in_ = std::async(std::launch::async, [this] {
    enqueue_batch();
    stream_.wait(kNever);
  });
}

void Job::enqueue_batch() {
  if (lengthy_ && stream_.options().fences != nullptr) stream_.options().fences->close();
  for (size_t i = finished_; i < started_ && !abandoned_; ++i) tasks_[culprit_ = i]->start(stream_);
}

// clFinish is the quickest wait, but it may spin, and nothing ends it early.
bool Job::may_spin_in_driver(Nanos deadline) const {
  int lengthy = runtime_->traffic.lengthy;
  if (lengthy != 1 || !lengthy_ || deadline != kNever) return lengthy == 0;
  return std::ranges::all_of(batch(),
                             [](const auto& task) { return !task->is_lengthy() || task->was_quick; });
}

bool Job::wait_for_device(Nanos deadline, bool brief) {
  if (!stand_in_.valid()) return stream_.wait(deadline, brief);
  if (deadline != kNever &&
      stand_in_.wait_for(std::chrono::nanoseconds(deadline - now())) != std::future_status::ready) {
    return false;
  }
  stand_in_.get();
  return true;
}

bool Job::wait_for_batch(Nanos deadline) {
  if (batch_start_ == 0) batch_start_ = now();  // left until the device is at work
  bool brief = !stand_in_.valid() && may_spin_in_driver(deadline);
  uint64_t groups = 0;
  for (const auto& task : batch()) groups = std::max(groups, task->groups);
  if (traffic_.groups == 0 && groups > 0) {
    if (!stand_in_.valid() && stream_.spins() &&
        stream_.wait(std::min(deadline, batch_start_ + kMoment), brief))
      return true;
    traffic_ = {groups, batch_start_};
    runtime_->traffic.enter(traffic_);
  }
  return wait_for_device(deadline, brief);
}

void Job::finish_batch() {
  bool traced = journal::keeps(GOCL_RECORD_SPAN);
  leave_traffic();
  for (const auto& task : batch()) task->left_device(true);
  stream_.deliver();
  for (culprit_ = finished_; culprit_ < started_; ++culprit_) tasks_[culprit_]->finish();
  culprit_ = finished_;
  stream_.release();
  if (traced || stream_.options().is_queued) end_ = now();
  Nanos batch_end = end_;
  if (Nanos start = 0, end = 0; stream_.profile(start, end)) {
    start_ = batch_start_ + start;
    end_ = batch_start_ + end;
  }
  for (; finished_ < started_; ++finished_) {
    const Task& task = *tasks_[finished_];
    if (traced) {
      journal::span(runtime_->device->hardware().name, task.name(), stream_.queue_index() + 1, batch_start_,
                    batch_end, static_cast<int64_t>(task.host_bytes));
    }
  }
}

void Job::leave_traffic() {
  if (traffic_.groups > 0) runtime_->traffic.leave(traffic_);
  traffic_.groups = 0;
  if (std::exchange(lengthy_, false)) --runtime_->traffic.lengthy;
}

void Job::fail_job() {
  stream_.abort();
  leave_traffic();
  for (const auto& task : tasks_) task->left_device(false);
  finished_ = started_ = tasks_.size();
  Error error = current_error();
  if (error.code == GOCL_ERROR_OUT_OF_MEMORY) runtime_->pool->trim();
  runtime_->device->diagnose(error);
  error.message = cat({tasks_[culprit_]->name(), ": ", error.message});
  throw std::move(error);
}

void Job::abandon() noexcept {
  if (abandoned_.exchange(true)) return;
  for_each_storage(batch(), [](Storage& storage) { ++storage.abandoned; });
  if (!stand_in_.valid() && std::ranges::any_of(batch(), [](const auto& task) { return task->in_place; }))
    stream_.settle();
}

}  // namespace gocl
