// The commands that one call puts on an OpenCL queue, the memory that they use, and one wait for them.
#pragma once

#include "device/fence.h"
#include "device/wait.h"
#include "memory/pool.h"
#include "memory/staging.h"

namespace gocl {

class Stream {
 public:
  // Up to this size one thread's copy through pinned memory beats both the driver's and the thread pool's.
  static constexpr size_t kLargestSmallTransfer = 256 << 10;

  struct Options {
    cl_command_queue queue = nullptr;  // else a borrowed lane
    Fences* fences = nullptr;          // of `queue`, if other streams may follow this one there
    bool profiled = false;
    // The caller may leave early, so the driver must never write its memory: results wait for deliver().
    bool abandonable = false;
    bool is_queued = false;
    bool is_exposed = false;   // others may put commands of any length on `queue`
    bool times_copies = true;  // whether the profile covers copies and fills on the device
  };

  Stream(MemoryPool& pool, Staging& staging, Options options)
      : pool_(pool), staging_(staging), options_(options) {}
  ~Stream() { settle(); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Device& device() const { return pool_.device(); }
  const Options& options() const { return options_; }
  cl_command_queue queue();
  // Small, and different for streams that run together.
  size_t queue_index();

  // These last until release().
  Block& lease(const BlockSpec& spec);
  cl_mem hold(OwnedMem mem);
  std::byte* scratch(size_t size);

  // call(queue, event) enqueues one command. Commands that are `timed` make up the profile.
  template <class Call>
  void enqueue(Call call, bool timed = true) {
    cl_event event = nullptr;
    busy_ = used_device_ = true;
    call(queue(), options_.profiled || !device().quirks().events_are_costly ? &event : nullptr);
    note_event(event, timed && options_.profiled);
  }

  // The host's side of an upload is read at once, or else until the wait ends.
  void upload(Location to, Location from, const Extent& extent);
  // Takes effect after the commands enqueued so far, by the end of deliver().
  void download(Location to, Location from, const Extent& extent);
  void copy(Location to, Location from, const Extent& extent);
  // Like an upload, a fill of memory that the host can reach takes effect at once.
  void fill(const Location& buffer, size_t size, std::string_view pattern);
  void fill_image(const Location& image, const Extent& extent, const void* color);
  // Zeroes the first `size` bytes of a buffer, or all of an image.
  void clear(Block& block, size_t size);
  void mark();
  // Says that a spin would only take a core from the commands.
  void never_spin() { spins_ = false; }
  bool spins() const { return spins_; }

  // Sends the commands to the device.
  void submit();
  // The same for commands that take microseconds, and that a wait may then do without an event for.
  void submit_brief();
  // False if the deadline came first. `brief` promises that the commands take microseconds.
  bool wait(Nanos deadline, bool brief = false);
  // After a wait: completes the downloads.
  void deliver();
  // Lets go of what was leased and held.
  void release();
  // After a failure: waits until the driver has let go of everything, and drops the downloads.
  void abort() noexcept;
  // Waits for whatever is still running, and says whether it ended well.
  bool settle() noexcept;
  void finish() {
    wait(kNever);
    deliver();
  }

  // Its caller may leave at any moment, without waiting for the thread that enqueues.
  bool is_run_by_stand_in = false;

  bool is_busy() const { return busy_; }
  bool has_used_device() const { return used_device_; }
  OwnedEvent take_event() { return std::move(last_); }
  cl_event last_event() const { return last_.get(); }
  // After a wait: when the timed commands ran, in nanoseconds since the first was enqueued.
  bool profile(Nanos& start, Nanos& end) const;

 private:
  struct Delivery {
    Location to, from;
    Extent extent;
  };

  void flush();
  void note_event(cl_event event, bool timed);
  void transfer(const Location& on_device, const Location& on_host, const Extent& extent, bool to_device);
  void fill_natively(const Location& buffer, size_t size, std::string_view pattern);
  bool is_direct(const Location& on_device, const Location& on_host, const Extent& extent) const;
  bool is_small(const Extent& extent) const;

  MemoryPool& pool_;
  Staging& staging_;
  Options options_;
  Device::QueueLease queue_lease_;
  std::vector<BlockLease> leases_;
  std::vector<OwnedMem> held_;  // may lie over leases_, so released before them
  std::vector<std::unique_ptr<std::byte[]>> scratch_;
  std::vector<Delivery> deliveries_;
  OwnedEvent last_, first_timed_, last_timed_;
  std::shared_ptr<Fence> fence_;
  Waiter waiter_;
  bool spins_ = true, busy_ = false, used_device_ = false, submitted_ = false;
};

}  // namespace gocl
