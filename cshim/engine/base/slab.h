// Memory for the small objects that each command needs. A long chain makes thousands on one thread and frees
// them on another, which is the worst case for malloc. Here each thread cuts them in order from a slab, and a
// slab is freed with its last object.
#pragma once

#include "base/standard.h"

namespace gocl {

// Objects that live for very different times must not keep each other's slabs.
enum class Lifetime : uint8_t { kUntilDone, kUntilReleased };

class Slabs : NonCopyable {
 public:
  static void* allocate(size_t size, Lifetime lifetime) {
    thread_local std::array<Slabs, 2> own;
    return size <= kLargest ? own[std::to_underlying(lifetime)].cut(size) : operator new(size);
  }

  static void free(void* object, size_t size) noexcept {
    if (size > kLargest) return operator delete(object);
    drop(*(static_cast<Slab**>(object) - 1), 1);
  }

  ~Slabs() { leave(); }

 private:
  static constexpr size_t kSize = 16 << 10, kAlignment = alignof(std::max_align_t);
  // A sanitizer must see each object, and MinGW destroys a thread's variables after it has freed them.
#if defined(__SANITIZE_ADDRESS__) || defined(_WIN32)
  static constexpr size_t kLargest = 0;
#else
  static constexpr size_t kLargest = 2 << 10;
#endif

  // Its thread holds every reference that it has not handed out, so cutting an object writes nothing shared.
  struct Slab {
    std::atomic<size_t> references{kSize};
    alignas(kAlignment) std::array<std::byte, kSize> bytes;
  };

  static void drop(Slab* slab, size_t count) {
    if (slab->references.fetch_sub(count, std::memory_order_acq_rel) == count) delete slab;
  }

  void leave() {
    if (slab_ != nullptr) drop(std::exchange(slab_, nullptr), kSize - objects_);
  }

  // The address of its slab comes before each object.
  void* cut(size_t size) {
    size = kAlignment + (size + kAlignment - 1) / kAlignment * kAlignment;
    // With all its objects freed it starts again, where the cache is warm.
    if (slab_ != nullptr && slab_->references.load(std::memory_order_acquire) == kSize - objects_) {
      slab_->references.store(kSize, std::memory_order_relaxed);
      used_ = objects_ = 0;
    }
    if (slab_ == nullptr || used_ + size > kSize) {
      leave();
      slab_ = new Slab;
      used_ = objects_ = 0;
    }
    ++objects_;
    auto* object = reinterpret_cast<Slab**>(&slab_->bytes[std::exchange(used_, used_ + size) + kAlignment]);
    object[-1] = slab_;
    return static_cast<void*>(object);
  }

  Slab* slab_ = nullptr;
  size_t used_ = 0, objects_ = 0;
};

template <class T, Lifetime kLifetime = Lifetime::kUntilDone>
struct SlabAllocator {
  using value_type = T;
  template <class U>
  struct rebind {
    using other = SlabAllocator<U, kLifetime>;
  };

  SlabAllocator() = default;
  template <class U>
  SlabAllocator(const SlabAllocator<U, kLifetime>& /*other*/) {}
  bool operator==(const SlabAllocator&) const = default;

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(size_t count) { return static_cast<T*>(Slabs::allocate(count * sizeof(T), kLifetime)); }
  void deallocate(T* items, size_t count) { Slabs::free(static_cast<void*>(items), count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
};

template <class T>
using SlabVector = std::vector<T, SlabAllocator<T>>;

}  // namespace gocl
