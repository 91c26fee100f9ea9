// Tasks run in order on one stream. Blocking calls and queued commands are all jobs.
#pragma once

#include <future>

#include "launch/task.h"

namespace gocl {

// Checks a command. Null for a marker or a barrier, which have no work of their own.
std::unique_ptr<Task> make_task(Runtime& runtime, const gocl_command& command);

// A job belongs to one thread at a time. Its end waits until the driver has let go of its memory.
class Job {
 public:
  Job(std::shared_ptr<Runtime> runtime, Stream::Options options);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  void add(std::unique_ptr<Task> task);
  // Runs it until it is done, or the deadline. After a failure it is done.
  bool advance(Nanos deadline);
  // Hands the first tasks to the driver without waiting for anything. False if that must wait.
  bool try_start();
  // Waits, up to the deadline, for what try_start has handed to the driver, and does no more.
  void await_device(Nanos deadline);
  // Waits until nothing writes the caller's memory. No more of the job starts or is delivered.
  void abandon() noexcept;

  bool is_on_host() const;
  size_t host_bytes() const;
  bool may_hold_thread() const;

  Stream& stream() { return stream_; }
  // When it started and ended: by the device's clock if profiled, else as the host saw it.
  Nanos start_time() const { return start_; }
  Nanos end_time() const { return end_; }

 private:
  bool may_start(Task& task);
  bool may_follow(const Task& earlier, const Task& later) const;
  std::span<const std::unique_ptr<Task>> batch() const {
    return std::span(tasks_).subspan(finished_, started_ - finished_);
  }
  void start_batch();
  void enqueue_batch();
  bool may_spin_in_driver(Nanos deadline) const;
  bool wait_for_device(Nanos deadline, bool brief);
  bool wait_for_batch(Nanos deadline);
  void finish_batch();
  void leave_traffic();
  [[noreturn]] void fail_job();

  std::shared_ptr<Runtime> runtime_;
  std::vector<std::unique_ptr<Task>> tasks_;
  Stream stream_;  // after tasks_, whose memory its commands use until it ends
  std::optional<Working> working_;
  size_t finished_ = 0, started_ = 0;  // the batch on the device lies between them
  size_t culprit_ = 0;
  Nanos arrival_ = 0, held_since_ = 0, batch_start_ = 0, start_ = 0, end_ = 0;
  Traffic::Entry traffic_;
  bool lengthy_ = false;
  std::atomic<bool> abandoned_{false};
  // A thread that has the stream and the batch to itself, where the driver would keep a cancellable caller.
  std::future<void> stand_in_;
};

}  // namespace gocl
