// A few threads, shared by the process, that help with large host copies.
#pragma once

#include <atomic>
#include <cstddef>

namespace gocl {

// How many threads may work on one copy, the caller included: GOCL_COPY_THREADS, or by the cores.
unsigned crew_size();

// While it lives, up to `helpers` threads each call work() once. None may come, so the caller must be
// able to finish alone. Its end waits for those that came. work() must not throw.
class Help {
 public:
  template <class Work>
  Help(size_t helpers, Work& work)
      : Help(helpers, &work, [](void* self) { (*static_cast<Work*>(self))(); }) {}
  ~Help();
  Help(const Help&) = delete;
  Help& operator=(const Help&) = delete;

 private:
  friend class Crew;
  Help(size_t helpers, void* work, void (*call)(void*));

  void* work_;
  void (*call_)(void*);
  size_t wanted_;  // under the crew's lock
  bool posted_;
  std::atomic<unsigned> working_{0};
};

// Calls part(i) for each i below `count`, on several threads.
template <class Part>
void parallel_for(size_t count, Part part) {
  std::atomic<size_t> next{0};
  auto work = [&] {
    for (size_t i = next++; i < count; i = next++) part(i);
  };
  Help help(count > 0 ? count - 1 : 0, work);
  work();
}

}  // namespace gocl
