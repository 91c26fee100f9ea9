#include "base/thread_pool.h"

#include <thread>

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"

namespace gocl {

unsigned copy_thread_count() {
  static const unsigned size = [] {
    uint64_t chosen = 0;
    if (parse_number(environment("GOCL_COPY_THREADS"), chosen)) return std::clamp<uint64_t>(chosen, 1, 64);
    // Memory is the limit well before 16 threads, and the driver needs a core too.
    uint64_t cores = os::core_count();
    return std::min<uint64_t>(cores > 4 ? cores - 1 : cores, 12);
  }();
  return size;
}

class ThreadPool {
 public:
  static ThreadPool& get() {
    static auto* pool = new ThreadPool;
    return *pool;
  }

  void post(ParallelWork& parallel) {
    std::unique_lock lock(mutex_);
    spawn(parallel.wanted_);
    posted_.push_back(&parallel);
    openings_ = true;
    bool must_wake = sleeping_ > 0 && parallel.wanted_ > lingering_;
    lock.unlock();
    // A wake-up costs the waker microseconds, so helpers wake each other.
    if (must_wake) posting_.notify_one();
  }

  void withdraw(ParallelWork& parallel) {
    std::lock_guard lock(mutex_);
    std::erase(posted_, &parallel);
    openings_ = !posted_.empty();
  }

 private:
  // An upload is followed at once by a download, and waking a thread takes longer than either's chunk.
  static constexpr Nanos kLinger = 200 * kMicrosecond;

  void spawn(size_t wanted) {
    try {
      for (; spawned_ < wanted; ++spawned_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): callers manage with fewer
    }
  }

  void serve() {
    for (;;) {
      ParallelWork& parallel = take();
      parallel.work_();
      --parallel.working_;
    }
  }

  ParallelWork& take() {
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
    ParallelWork& parallel = *posted_.front();
    ++parallel.working_;
    if (--parallel.wanted_ == 0) posted_.erase(posted_.begin());
    openings_ = !posted_.empty();
    bool more = !posted_.empty() && posted_.front()->wanted_ > lingering_;
    lock.unlock();
    for (int i = 0; more && i < 2; ++i) posting_.notify_one();
    return parallel;
  }

  const Nanos linger_ = os::core_count() > 4 ? kLinger : 0;
  std::mutex mutex_;
  std::condition_variable posting_;
  std::vector<ParallelWork*> posted_;
  std::atomic<bool> openings_{false};
  size_t spawned_ = 0, sleeping_ = 0, lingering_ = 0;
};

void ParallelWork::post(size_t helpers) {
  wanted_ = std::min<size_t>(helpers, copy_thread_count() - 1);
  posted_ = wanted_ > 0;
  if (posted_) ThreadPool::get().post(*this);
}

ParallelWork::~ParallelWork() {
  if (!posted_) return;
  ThreadPool::get().withdraw(*this);
  while (working_ > 0) std::this_thread::yield();
}

}  // namespace gocl
