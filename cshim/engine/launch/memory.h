// Gives each argument of a launch its memory on the device, by the cheapest placement that keeps its
// contract, and brings back what the kernel wrote.
#pragma once

#include "launch/guard.h"
#include "launch/plan.h"
#include "launch/task.h"

namespace gocl {

class LaunchMemory {
 public:
  // Up to this size a copy costs less than wrapping the caller's memory.
  static constexpr size_t kLargestCopied = 16 << 10;

  struct Context {
    // A cancelled call would have to wait for a kernel that writes the caller's memory.
    bool may_write_in_place() const { return stream.cancellation() == nullptr; }

    Runtime& runtime;
    const Kernel& kernel;
    const Plan& plan;
    Stream& stream;
    bool inline_images;
  };

  explicit LaunchMemory(const SlabVector<Binding>& bindings) : bindings_(bindings) {}

  // Before the kernel is enqueued, after it is, and after the stream has delivered.
  void prepare(const Context& context);
  void collect(Stream& stream);
  void finish(const Kernel& kernel, Stream& stream);

  cl_mem mem(size_t index) const {
    if (!placements_.empty()) return placements_[index].mem;
    const Memory::Ptr& memory = bindings_[index].memory;
    return memory ? memory->raw() : nullptr;
  }
  // Stands for mem(index), if that is a buffer which outlasts the launch; else 0.
  uint64_t serial(size_t index) const {
    const Memory::Ptr& memory = bindings_[index].memory;
    if (memory && (!memory->is_buffer() || memory->svm() != nullptr)) return 0;
    if (memory) return memory->raw() == mem(index) ? memory->serial : 0;
    const Block* block = placements_.empty() ? nullptr : placements_[index].block;
    return block != nullptr && block->mem() == mem(index) ? block->serial : 0;
  }
  const InlineImage& inline_image(size_t index) const { return placements_[index].image; }

 private:
  struct Placement {
    bool comes_back() const { return writes && is_output; }
    // What is only read may lie in pages that cannot be written.
    cl_mem_flags access() const { return writes ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY; }

    cl_mem mem = nullptr;
    InlineImage image;       // stands in for `mem` in an inline launch
    Block* block = nullptr;  // holds a copy of the argument, at `offset`
    size_t offset = 0;
    size_t leader = 0;  // the first argument that is this same memory
    bool writes = false, is_output = false, needs_contents = false, wrapped = false;
    uint32_t facts = 0;  // that hold for every parameter that shares it
    // For outputs that overlap, each of which returns only the numbers that the kernel changed.
    std::byte *before = nullptr, *after = nullptr;
  };

  void find_sharing(const Context& context);
  bool may_wrap(const Context& context, size_t index) const;
  void place_slice(const Context& context, size_t index);
  void place_picture(const Context& context, size_t index);
  void place_memory(const Context& context, size_t index);
  void lease_copy(const Context& context, size_t index, BlockSpec::Kind kind);
  void watch_changes(Stream& stream, size_t index);

  const SlabVector<Binding>& bindings_;
  std::vector<Placement> placements_;  // empty if every argument is on the device as it is
  std::vector<Guard> guards_;
};

}  // namespace gocl
