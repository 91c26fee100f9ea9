// Some commands on an OpenCL queue, the memory that they use, and one wait for them. transfer.cc chooses how
// bytes travel.
#pragma once

#include "memory/pool.h"
#include "memory/staging.h"

namespace gocl {

class Stream {
 public:
  // Up to this size one thread's copy through pinned memory beats both the driver's and the thread pool's.
  static constexpr size_t kLargestSmallTransfer = 256 << 10;

  // An empty `queue` is leased on first use. With a `cancellation` the caller may leave at any moment, so the
  // driver never writes its memory.
  Stream(MemoryPool& pool, Staging& staging, Device::QueueLease& queue, bool profiled,
         Cancellation* cancellation)
      : pool_(pool), staging_(staging), queue_(queue), profiled_(profiled), cancellation_(cancellation) {}

  Device& device() const { return pool_.device(); }
  Cancellation* cancellation() const { return cancellation_; }
  bool is_cancelled() const { return cancellation_ != nullptr && cancellation_->is_set(); }
  cl_command_queue queue() {
    while (!*queue_ || worker_of(queue_->get()) != worker.get()) {
      if (worker && worker->has_ended()) worker->fail_as_ended();
      queue_ = device().lease_queue(profiled_);
    }
    return queue_->get();
  }

  // These last until release().
  Block& lease(BlockSpec spec) {
    spec.is_temporary = device().is_isolated();
    queue();
    leases_.reserve(4);
    return *leases_.emplace_back(pool_.lease(spec, queue_.index()));
  }

  cl_mem hold(OwnedMem mem) { return held_.emplace_back(std::move(mem)).get(); }
  std::byte* scratch(size_t size) {
    return device().is_isolated() ? lease({BlockSpec::kScratch, size}).host()
                                  : scratch_.emplace_back(new std::byte[size]).get();
  }
  std::byte* scratch_copy(const void* from, size_t size) {
    return static_cast<std::byte*>(std::memcpy(scratch(size), from, size));
  }

  // `call` enqueues one command, as a GOCL_COMMAND does. Those that are `timed` make up the profile.
  void enqueue(auto call, bool timed = true) {
    cl_event event = nullptr;
    is_busy_ = true;
    call(queue(), profiled_ || !device().quirks().events_are_costly ? &event : nullptr);
    note_event(event, timed && profiled_);
  }

  // The host's side of an upload is read at once, or else until the wait ends.
  void upload(Location to, Location from, const Extent& extent);
  // Reads the host's side at once, and waits for nothing.
  void upload_copy(const Location& to, const void* from, size_t size);
  // Takes effect after the commands enqueued so far, by the end of finish().
  void download(Location to, Location from, const Extent& extent);
  // For an object over host memory: that memory has the device's writes by the end of finish().
  void write_back(cl_mem mem, const Extent& extent, bool is_image);
  void copy(Location to, Location from, const Extent& extent);
  // Like an upload, a fill of memory that the host can reach takes effect at once.
  void fill(const Location& buffer, size_t size, std::string_view pattern);
  void fill_image(const Location& image, const Extent& extent, const void* color);
  // Zeroes the first `size` bytes of a buffer, or all of an image.
  void clear(Block& block, size_t size);
  void mark() {
    cl_event event = nullptr;
    is_busy_ = true;
    GOCL_CALL(clEnqueueMarkerWithWaitList, queue(), 0, nullptr, &event);
    note_event(event, false);
  }

  // Sends the commands to the device. With `marked`, they get an event to wait for.
  void flush(bool marked) {
    if (!is_busy_) return;
    if (marked && !last_event()) mark();
    if (!std::exchange(is_flushed_, true) && !device().quirks().starts_unflushed) GOCL_CALL(clFlush, queue());
  }

  // Waits for the commands and completes the downloads. False if the wait ended first.
  bool finish(const Wait& wait) {
    while (wait_for_commands(wait)) {
      if (downloads_.empty()) return true;
      for (const Download& download : std::exchange(downloads_, {})) deliver(download);
    }
    return false;
  }

  void drop_downloads() { downloads_.clear(); }
  // After a failure: waits until the driver has let go of everything.
  void abort() noexcept {
    if (std::exchange(is_busy_, false) && *queue_) drain(queue_->get());
    drop_downloads();
  }

  // Once the driver has let go: gives back what the commands used.
  void release() {
    last_ = Completion(), first_timed_ = nullptr, last_timed_ = nullptr;
    ring_ = {};
    scratch_.clear(), held_.clear(), leases_.clear();
  }

  bool is_busy() const { return is_busy_; }
  cl_event last_event() const { return last_.event(); }
  // After finish(): when the timed commands began and ended, in nanoseconds since the first was enqueued.
  std::optional<std::pair<Nanos, Nanos>> profile() const { return profile_; }

  std::shared_ptr<Worker> worker;  // of an isolated device: the one in which all these commands run
  bool times_copies = true;        // whether the profile covers copies and fills on the device

 private:
  struct Download {
    Location to, from;
    Extent extent;
  };

  void note_event(cl_event event, bool timed) {
    last_ = Completion(event);
    is_flushed_ = false;
    if (!timed) return;
    if (!first_timed_) first_timed_ = retain_event(event);
    last_timed_ = retain_event(event);
  }

  std::pair<Nanos, Nanos> read_profile() const {
    auto time_of = [](const OwnedEvent& event, cl_profiling_info moment) {
      return static_cast<Nanos>(GOCL_INFO(cl_ulong, clGetEventProfilingInfo, event.get(), moment));
    };
    auto since_queued = [&, queued = time_of(first_timed_, CL_PROFILING_COMMAND_QUEUED)](Nanos time) {
      return static_cast<Nanos>(static_cast<double>(time - queued) * device().quirks().nanoseconds_per_tick);
    };
    return std::pair(since_queued(time_of(first_timed_, CL_PROFILING_COMMAND_START)),
                     since_queued(time_of(last_timed_, CL_PROFILING_COMMAND_END)));
  }

  bool wait_for_commands(const Wait& wait) {
    if (!is_busy_) return true;
    if (!last_event() && wait.deadline == 0) return false;  // a look is not worth a marker
    // clFinish is the quickest wait, but it may spin, and nothing ends it early.
    if (!last_event() && !wait.may_end_early() && wait.expected + wait.other_work < 2 * kMillisecond) {
      GOCL_CALL(clFinish, queue());
    } else {
      flush(true);
      if (!last_.wait(device().hardware(), queue(), wait)) return false;
    }
    is_busy_ = false;
    // Asked now, since a worker that died after the slices were written would have the launch repeated on
    // them.
    if (first_timed_ && !device().quirks().misreports_times) profile_ = read_profile();
    return true;
  }

  void deliver(const Download& download);
  Location bounce_buffer(const Extent& extent);
  void download_copy(const Download& download);
  bool stage(const Location& on_device, const Location& on_host, const Extent& extent, bool to_device);
  void transfer(const Location& on_device, const Location& on_host, const Extent& extent, bool to_device);
  void fill_by_copying(const Location& buffer, size_t size, std::string_view pattern);
  void fill_natively(const Location& buffer, size_t size, std::string_view pattern);
  bool driver_takes(const Location& on_device, const Location& on_host, const Extent& extent) const;
  bool is_direct(const Location& on_device, const Location& on_host, const Extent& extent) const;
  bool is_small(const Extent& extent) const {
    return staging_.is_useful() && extent.bytes() <= kLargestSmallTransfer;
  }

  MemoryPool& pool_;
  Staging& staging_;
  Device::QueueLease& queue_;
  bool profiled_;
  Cancellation* cancellation_;
  std::vector<BlockLease> leases_;
  std::vector<OwnedMem> held_;  // may lie over leases_, so released before them
  std::vector<std::unique_ptr<std::byte[]>> scratch_;
  Staging::Ring ring_;  // of a transfer that was cut short
  std::vector<Download> downloads_;
  Completion last_;
  OwnedEvent first_timed_, last_timed_;
  std::optional<std::pair<Nanos, Nanos>> profile_;
  bool is_busy_ = false, is_flushed_ = false;
};

}  // namespace gocl
