// The host's side of one worker process, from its start to its end.
#pragma once

#include <semaphore>

#include "base/object_pool.h"
#include "isolate/channel.h"
#include "isolate/message.h"

namespace gocl {

// Memory of the host's, and the way to let go of it.
using HostMemory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

// What a worker finds as it starts.
inline constexpr const char* kWorkerVariable = "GOCL_WORKER_OF";  // the host's process id
inline constexpr int kSharedFile = 3, kLifeline = 4, kLibraryFile = 5;

class Worker : NonCopyable, public std::enable_shared_from_this<Worker> {
 public:
  struct Ending {
    std::string cause;
    bool is_accident = true;  // what it was running is to blame, and not a signal from outside
  };

  Worker();
  ~Worker();

  // Starts the process, which lives no longer than this thread, and returns when it is dead. `patrol` is
  // called now and then, and gives the time until it is next due.
  Ending run(const std::function<Nanos()>& patrol);
  // After run(): fails every call, present and future, with that story.
  void bury(std::string story);
  // The first cause that is given counts.
  void kill(std::string_view cause);
  // The same, and waits until it has been buried.
  void stop(std::string_view cause = "was stopped for a corrupt answer") {
    kill(cause);
    has_ended_.wait(false);
  }
  bool has_ended() const { return has_ended_; }
  // Once it has ended.
  const std::string& story() const { return story_; }
  [[noreturn]] void fail_as_ended() const { fail(GOCL_ERROR_DEVICE_LOST, {story_}); }

  // Makes the request's calls, and gives the last one's result. Throws if the worker ends.
  uint64_t call(Request& request);
  // Releases an event along with a later call.
  void release_later(uint64_t event);

  // Zeroed pages that the worker can reach too.
  HostMemory share(size_t size);
  // Where the worker has that byte of the host's, or 0 if it is not shared.
  uint64_t address_of(const void* byte) const;

 private:
  struct Range {
    size_t size;
    uint64_t address;
  };

  int spawn(int lifeline);
  void unshare(std::byte* start, size_t size, uint64_t offset) noexcept;

  Mailboxes* boxes_ = nullptr;
  ObjectPool<Channel, std::tuple_size_v<Mailboxes>> channels_;
  std::counting_semaphore<> free_channels_{std::tuple_size_v<Mailboxes>};
  std::atomic<bool> has_ended_{false};
  std::string story_;

  mutable std::mutex mutex_;
  int file_ = -1, pid_ = 0;
  uint64_t file_size_ = sizeof(Mailboxes);
  std::multimap<size_t, uint64_t> holes_;  // free parts of the file, by their size, a power of two
  std::map<const std::byte*, Range> shared_;
  std::vector<uint64_t> unreleased_;
  std::string killed_for_;
};

}  // namespace gocl
