// A few threads, shared by the process, that help with large host copies.
#pragma once

#include "base/standard.h"

namespace gocl {

// How many threads may work on one copy, the caller included: GOCL_COPY_THREADS, or by the cores.
unsigned copy_thread_count();

// While it lives, up to `helpers` threads each call work() once. None may come, so the caller must be
// able to finish alone. Its end waits for those that came. work() must not throw.
class ParallelWork : NonCopyable {
 public:
  template <class Work>
  ParallelWork(size_t helpers, Work& work) : work_(std::ref(work)) {
    post(helpers);
  }
  ~ParallelWork();

 private:
  friend class ThreadPool;
  void post(size_t helpers);

  std::function<void()> work_;
  size_t wanted_ = 0;  // under the thread pool's lock
  bool posted_ = false;
  std::atomic<unsigned> working_{0};
};

// Calls part(i) for each i below `count`, on several threads.
template <class Part>
void parallel_for(size_t count, Part part) {
  std::atomic<size_t> next{0};
  auto work = [&] {
    for (size_t i = next++; i < count; i = next++) part(i);
  };
  ParallelWork parallel(count > 0 ? count - 1 : 0, work);
  work();
}

}  // namespace gocl
