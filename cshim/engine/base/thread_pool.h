// A few threads, shared by the process, that help with large host copies.
#pragma once

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"

namespace gocl {

// How many threads may work on one copy, the caller included: GOCL_COPY_THREADS, or by the cores.
inline unsigned copy_thread_count() {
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
  struct Request {
    std::function<void()> work;
    size_t wanted;  // how many more threads; under the pool's lock
    std::atomic<unsigned> working{0};
  };

  static ThreadPool& get() {
    static auto* pool = new ThreadPool;
    return *pool;
  }

  void post(Request& request) {
    std::unique_lock lock(mutex_);
    spawn(request.wanted);
    posted_.push_back(&request);
    openings_ = true;
    bool must_wake = sleeping_ > 0 && request.wanted > lingering_;
    lock.unlock();
    // A wake-up costs the waker microseconds, so helpers wake each other.
    if (must_wake) posting_.notify_one();
  }

  // Also waits for the threads that have taken it.
  void withdraw(Request& request) {
    std::unique_lock lock(mutex_);
    std::erase(posted_, &request);
    openings_ = !posted_.empty();
    lock.unlock();
    while (request.working > 0) std::this_thread::yield();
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
      Request& request = take();
      request.work();
      --request.working;
    }
  }

  Request& take() {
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
    Request& request = *posted_.front();
    ++request.working;
    if (--request.wanted == 0) posted_.erase(posted_.begin());
    openings_ = !posted_.empty();
    bool more = !posted_.empty() && posted_.front()->wanted > lingering_;
    lock.unlock();
    for (int i = 0; more && i < 2; ++i) posting_.notify_one();
    return request;
  }

  const Nanos linger_ = os::core_count() > 4 ? kLinger : 0;
  std::mutex mutex_;
  std::condition_variable posting_;
  std::vector<Request*> posted_;
  std::atomic<bool> openings_{false};
  size_t spawned_ = 0, sleeping_ = 0, lingering_ = 0;
};

// While it lives, up to `helpers` threads each call work() once. None may come, so the caller must be
// able to finish alone. Its end waits for those that came. work() must not throw.
class ParallelWork : NonCopyable {
 public:
  ParallelWork(size_t helpers, auto& work)
      : request_{std::ref(work), std::min<size_t>(helpers, copy_thread_count() - 1)} {
    if (is_posted_) ThreadPool::get().post(request_);
  }
  ~ParallelWork() {
    if (is_posted_) ThreadPool::get().withdraw(request_);
  }

 private:
  ThreadPool::Request request_;
  const bool is_posted_ = request_.wanted > 0;
};

// Calls part(i) for each i below `count`, on several threads.
void parallel_for(size_t count, auto part) {
  std::atomic<size_t> next{0};
  auto work = [&] {
    for (size_t i = next++; i < count; i = next++) part(i);
  };
  ParallelWork parallel(count > 0 ? count - 1 : 0, work);
  work();
}

}  // namespace gocl
