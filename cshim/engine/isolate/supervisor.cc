#include "isolate/supervisor.h"

#include "base/journal.h"

namespace gocl {
namespace {

// What has crashed this often, and never worked, is refused for a second, and then twice as long each time.
constexpr int kCrashesBeforePause = 3;
constexpr int kMostDoublings = 6;

std::string describe(const std::vector<Supervisor::Activity>& running) {
  std::set<std::string> names;
  for (const auto& activity : running)
    names.insert(activity.name.empty() ? "the compiler" : cat({"the kernel ", activity.name}));
  std::string text;
  for (const std::string& name : names) append(text, {text.empty() ? " while it ran " : " and ", name});
  return text;
}

}  // namespace

std::shared_ptr<Worker> Supervisor::worker(uint64_t epoch) {
  std::lock_guard lock(mutex_);
  if (epoch != 0 && epoch != epoch_) return dead_;
  if (alive_) return alive_;
  if (monitor_.joinable()) monitor_.join();
  auto worker = std::make_shared<Worker>();
  monitor_ = std::thread([this, worker] { monitor(worker); });
  return alive_ = worker;
}

void Supervisor::stop() {
  std::unique_lock lock(mutex_);
  is_stopping_ = true;
  if (alive_) alive_->kill("was closed");
  std::thread monitor = std::move(monitor_);
  lock.unlock();
  if (monitor.joinable()) monitor.join();
}

void Supervisor::monitor(const std::shared_ptr<Worker>& worker) {
  Worker::Ending ending = worker->run([&] { return patrol(*worker); });
  std::lock_guard lock(mutex_);
  std::string story = cat({"the worker process ", ending.cause, describe(running_)});
  if (ending.is_accident && !running_.empty()) {
    const Activity& first = running_.front();
    if (running_.size() == 1) convicted_.push_back(first.owner);
    if (first.identity != 0 &&
        std::ranges::count(running_, first.identity, &Activity::identity) == std::ssize(running_)) {
      Record& record = record_of(first.identity);
      record.story = story;
      int excess = ++record.crashes - kCrashesBeforePause;
      if (excess >= 0) record.paused_until = now() + (kSecond << std::min(excess, kMostDoublings));
    }
  }
  if (!is_stopping_) journal::note(GOCL_RECORD_WARNING, "", "worker lost", story);
  running_.clear();
  dead_ = std::move(alive_);
  epoch_ = next_serial();
  worker->bury(std::move(story));
}

// A kernel may be waiting for those before it, so its clock runs only while it is the oldest.
Nanos Supervisor::patrol(Worker& worker) {
  if (time_limit == 0) return kNever;
  std::lock_guard lock(mutex_);
  Nanos left = time_limit;
  for (bool has_seen_kernel = false; const Activity& activity : running_) {
    if (activity.name.empty() || !std::exchange(has_seen_kernel, true))
      left = std::min(left, time_limit - (now() - activity.began));
  }
  if (left > 0) return left;
  worker.kill(cat({"was stopped at its time limit of ", time_limit / kMillisecond, " ms"}));
  return kNever;
}

Supervisor::Record& Supervisor::record_of(uint64_t identity) {
  constexpr size_t kMostRecords = 1 << 14;
  if (records_.size() >= kMostRecords) records_.clear();
  return records_[identity];
}

void Supervisor::check_record(uint64_t identity) {
  std::lock_guard lock(mutex_);
  const Record& record = record_of(identity);
  if (record.has_worked || record.paused_until == 0 || now() >= record.paused_until) return;
  fail(GOCL_ERROR_DEVICE_LOST,
       {"not tried again yet, as it has failed ", record.crashes, " times and never worked: ", record.story});
}

void Supervisor::begin(const Worker& worker, Activity activity) {
  activity.began = now();
  std::lock_guard lock(mutex_);
  if (&worker != alive_.get()) worker.fail_as_ended();
  running_.push_back(activity);
}

void Supervisor::restart_clock(const void* owner) {
  std::lock_guard lock(mutex_);
  for (Activity& activity : running_) {
    if (activity.owner == owner) activity.began = now();
  }
}

bool Supervisor::end(const void* owner, bool has_worked) {
  auto oldest_kernel = [&] {
    return std::ranges::find_if(running_, [](auto& each) { return !each.name.empty(); });
  };
  std::lock_guard lock(mutex_);
  bool was_oldest = oldest_kernel() != running_.end() && oldest_kernel()->owner == owner;
  std::erase_if(running_, [&](const Activity& activity) {
    if (activity.owner == owner && has_worked) record_of(activity.identity).has_worked = true;
    return activity.owner == owner;
  });
  if (was_oldest && oldest_kernel() != running_.end()) oldest_kernel()->began = now();
  return std::erase(convicted_, owner) > 0;
}

}  // namespace gocl
