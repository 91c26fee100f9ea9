// Keeps a worker for an isolated device: starts one when it is needed, stops one that is over its time limit,
// and works out what is to blame when one dies.
#pragma once

#include "isolate/worker.h"

namespace gocl {

class Supervisor : NonCopyable {
 public:
  // Something that may crash the worker, or never end.
  struct Activity {
    // A kernel is kStarting until the driver has it. A transfer is timed as that is, but never blamed.
    enum Stage : uint8_t { kBuilding, kRunning, kStarting, kTransferring };

    const void* owner;
    Stage stage;
    uint64_t identity = 0;    // of the kernel or the source; 0 if there is no telling
    std::string_view name{};  // of the kernel
    uint64_t serial = next_serial();
  };

  // A `time_limit` of 0 is none.
  explicit Supervisor(Nanos its_time_limit) : time_limit(its_time_limit) {}
  ~Supervisor() { stop(); }

  // A number that is new each time a worker ends.
  uint64_t epoch() const { return epoch_; }
  // The worker that is alive, started if need be. With an `epoch` that has passed, the last that died.
  std::shared_ptr<Worker> worker(uint64_t epoch = 0);
  void stop();

  // Throws for what has done nothing but crash, until its pause is over.
  void check_record(uint64_t identity);
  void begin(const Worker& worker, Activity activity);
  // Says that the driver has the owner's kernel.
  void note_enqueued(const void* owner);
  // Ends the owner's activities. True if the worker died of them, with nothing else running.
  bool end(const void* owner, bool has_worked);

  // Keeps a listed platform or device for as long as this lives.
  void keep(std::shared_ptr<void> handle) {
    std::lock_guard lock(mutex_);
    kept_.push_back(std::move(handle));
  }

  const Nanos time_limit;

 private:
  struct Record {
    bool has_worked = false;
    int crashes = 0;
    Nanos paused_until = 0;
    std::string story;
  };

  struct Clock {
    uint64_t serial = 0;  // of the activity that it times, or 0
    Nanos began = 0;
  };

  void monitor(const std::shared_ptr<Worker>& worker);
  Nanos patrol(Worker& worker);
  void wind_clocks();
  Record& record_of(uint64_t identity);

  std::atomic<uint64_t> epoch_{next_serial()};
  std::mutex mutex_;
  std::shared_ptr<Worker> alive_, dead_;
  std::thread monitor_;
  bool is_stopping_ = false;
  std::vector<Activity> running_;  // the oldest first
  std::array<Clock, 3> clocks_;
  std::vector<const void*> convicted_;
  std::unordered_map<uint64_t, Record> records_;
  std::vector<std::shared_ptr<void>> kept_;
};

// Puts a compilation that is no call's own, but a step in healing, under the time limit.
class Compiling : NonCopyable {
 public:
  explicit Compiling(Supervisor& supervisor) : supervisor_(supervisor) {
    supervisor_.begin(*supervisor_.worker(), {this, Supervisor::Activity::kBuilding});
  }
  ~Compiling() { supervisor_.end(this, false); }

 private:
  Supervisor& supervisor_;
};

}  // namespace gocl
