#include "base/thread_pool.h"

#include <algorithm>
#include <system_error>
#include <thread>

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"

namespace gocl {

unsigned crew_size() {
  static const unsigned size = [] {
    uint64_t chosen = 0;
    if (parse_number(environment("GOCL_COPY_THREADS"), chosen)) return std::clamp<uint64_t>(chosen, 1, 64);
    // Memory is the limit well before 16 threads, and the driver needs a core too.
    uint64_t cores = os::core_count();
    return std::min<uint64_t>(cores > 4 ? cores - 1 : cores, 12);
  }();
  return size;
}

class Crew {
 public:
  static Crew& get() {
    static auto* crew = new Crew;
    return *crew;
  }

  void post(Help& help) {
    size_t to_wake = 0;
    {
      std::lock_guard lock(mutex_);
      hire(help.wanted_);
      posted_.push_back(&help);
      openings_ = true;
      to_wake = std::min(sleeping_, help.wanted_ - std::min(help.wanted_, lingering_));
    }
    // A wake-up costs the waker microseconds, so helpers wake each other.
    if (to_wake > 0) posting_.notify_one();
  }

  void withdraw(Help& help) {
    std::lock_guard lock(mutex_);
    std::erase(posted_, &help);
    openings_ = !posted_.empty();
  }

 private:
  // An upload is followed at once by a download, and waking a thread takes longer than either's chunk.
  static constexpr Nanos kLinger = 200 * kMicrosecond;

  void hire(size_t wanted) {
    try {
      for (; hired_ < wanted; ++hired_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): callers manage with fewer
    }
  }

  void serve() {
    for (;;) {
      Help& help = take();
      help.call_(help.work_);
      --help.working_;
    }
  }

  Help& take() {
    std::unique_lock lock(mutex_);
    for (Nanos give_up = now() + linger_; posted_.empty() && now() < give_up;) {
      ++lingering_;
      lock.unlock();
      while (!(openings_ && lock.try_lock()) && now() < give_up) relax_cpu();
      if (!lock) lock.lock();
      --lingering_;
    }
    ++sleeping_;
    posting_.wait(lock, [this] { return !posted_.empty(); });
    --sleeping_;
    Help& help = *posted_.front();
    ++help.working_;
    if (--help.wanted_ == 0) posted_.erase(posted_.begin());
    openings_ = !posted_.empty();
    bool more = !posted_.empty() && posted_.front()->wanted_ > lingering_;
    lock.unlock();
    for (int i = 0; more && i < 2; ++i) posting_.notify_one();
    return help;
  }

  const Nanos linger_ = os::core_count() > 4 ? kLinger : 0;
  std::mutex mutex_;
  std::condition_variable posting_;
  std::vector<Help*> posted_;
  std::atomic<bool> openings_{false};
  size_t hired_ = 0, sleeping_ = 0, lingering_ = 0;
};

Help::Help(size_t helpers, void* work, void (*call)(void*))
    : work_(work), call_(call), wanted_(std::min<size_t>(helpers, crew_size() - 1)), posted_(wanted_ > 0) {
  if (posted_) Crew::get().post(*this);
}

Help::~Help() {
  if (!posted_) return;
  Crew::get().withdraw(*this);
  while (working_ > 0) std::this_thread::yield();
}

}  // namespace gocl
