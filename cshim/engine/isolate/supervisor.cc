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
  std::erase_if(running_, [](const Activity& activity) { return activity.stage == Activity::kTransferring; });
  std::string story = cat({"the worker process ", ending.cause, describe(running_)});
  if (ending.is_accident && running_.size() == 1) convicted_.push_back(running_.front().owner);
  // It counts against each that was there, since one that is innocent soon works.
  for (std::set<uint64_t> counted{0}; const Activity& activity : running_) {
    if (!ending.is_accident || !counted.insert(activity.identity).second) continue;
    Record& record = record_of(activity.identity);
    record.story = story;
    int excess = ++record.crashes - kCrashesBeforePause;
    if (excess >= 0) record.paused_until = now() + (kSecond << std::min(excess, kMostDoublings));
  }
  if (!is_stopping_) journal::note(GOCL_RECORD_WARNING, "", "worker lost", story);
  running_.clear();
  wind_clocks();
  dead_ = std::move(alive_);
  epoch_ = next_serial();
  worker->bury(std::move(story));
}

// Each activity may be waiting for those before it. So one clock times the oldest build, and one the oldest
// kernel. With neither, a third times how long nothing at all has happened.
void Supervisor::wind_clocks() {
  if (time_limit == 0) return;
  for (Activity::Stage stage : {Activity::kBuilding, Activity::kRunning}) {
    auto oldest = std::ranges::find(running_, stage, &Activity::stage);
    uint64_t serial = oldest != running_.end() ? oldest->serial : 0;
    if (serial != clocks_[stage].serial) clocks_[stage] = {serial, now()};
  }
  bool has_only_others = !running_.empty() && clocks_[0].serial == 0 && clocks_[1].serial == 0;
  clocks_[2] = {has_only_others ? running_.front().serial : 0, now()};
}

Nanos Supervisor::patrol(Worker& worker) {
  if (time_limit == 0) return kNever;
  std::lock_guard lock(mutex_);
  Nanos left = time_limit;
  for (const Clock& clock : clocks_) {
    if (clock.serial != 0) left = std::min(left, time_limit - (now() - clock.began));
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
  std::lock_guard lock(mutex_);
  if (&worker != alive_.get()) worker.fail_as_ended();
  running_.push_back(activity);
  wind_clocks();
}

void Supervisor::note_enqueued(const void* owner) {
  std::lock_guard lock(mutex_);
  auto own = std::ranges::find(running_, owner, &Activity::owner);
  if (own == running_.end() || own->stage != Activity::kStarting) return;
  own->stage = Activity::kRunning;
  std::rotate(own, own + 1, running_.end());
  wind_clocks();
}

bool Supervisor::end(const void* owner, bool has_worked) {
  std::lock_guard lock(mutex_);
  std::erase_if(running_, [&](const Activity& activity) {
    if (activity.owner == owner && has_worked) record_of(activity.identity).has_worked = true;
    return activity.owner == owner;
  });
  wind_clocks();
  return std::erase(convicted_, owner) > 0;
}

}  // namespace gocl
