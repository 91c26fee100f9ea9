// Keeps apart work that a driver cannot run together.
//
// PoCL before 7 compiles a variant of a kernel for each group size, for offsets or none, and for small
// grids or large. It counts a variant's users, but finds it again by group size alone, so two variants of
// one size in flight together abort the process. Oclgrind runs one kernel at a time.
#pragma once

#include <cstdint>

namespace gocl {

// Any number may hold a subject's turn for one variant. The others wait, and are not starved.
class Turn {
 public:
  Turn() = default;
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { leave(); }

  // A caller who is refused should ask again within a millisecond or so, to keep its place.
  bool try_take(uint64_t subject, uint64_t variant);
  void take(uint64_t subject, uint64_t variant);
  void leave();

 private:
  struct Bucket;
  Bucket* held_ = nullptr;
  uint64_t subject_ = 0;
};

}  // namespace gocl
