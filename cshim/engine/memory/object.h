// A buffer, image or pipe that a user holds.
#pragma once

#include "base/type.h"
#include "memory/stream.h"
#include "memory/sub_buffers.h"

namespace gocl {

// What a buffer shares with its slices.
struct Storage {
  Storage(std::shared_ptr<MemoryPool> its_pool, const BlockSpec& spec)
      : pool(std::move(its_pool)),
        block(pool->lease(spec)),
        alive(pool->device().stats(),
              spec.kind == BlockSpec::kImage ? &gocl_stats::images : &gocl_stats::buffers) {}

  std::shared_ptr<MemoryPool> pool;
  BlockLease block;
  SubBuffers parts;
  Alive alive;
  TypeStore types;
};

// A device's living SVM buffers, any of which a kernel may reach from another.
class SvmList {
 public:
  void add(const std::shared_ptr<Storage>& storage);
  std::vector<std::shared_ptr<Storage>> all();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Storage>> storages_;
};

class Memory {
 public:
  using Ptr = std::shared_ptr<const Memory>;

  Memory() = default;
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // These leave garbage in it. `kind` is GOCL_BUFFER, GOCL_SVM or GOCL_PIPE.
  static Ptr create(const std::shared_ptr<MemoryPool>& pool, uint32_t kind, const gocl_type* type,
                    int64_t count);
  static Ptr create_image(const std::shared_ptr<MemoryPool>& pool, const gocl_image_spec& spec);
  Ptr slice(int64_t low, int64_t high) const;

  Storage& storage() const { return *storage_; }
  const std::shared_ptr<Storage>& shared_storage() const { return storage_; }
  Block& block() const { return *storage_->block; }
  bool is_image() const { return block().spec().kind == BlockSpec::kImage; }
  bool is_pipe() const { return block().spec().kind == BlockSpec::kPipe; }
  bool is_buffer() const { return !is_image() && !is_pipe(); }
  // Null for an image.
  const gocl_type* type() const { return type_; }
  size_t offset() const { return offset_; }
  size_t size() const { return size_; }
  Location location() const { return Location::of_block(block(), offset_); }
  std::byte* svm() const { return block().svm() != nullptr ? block().svm() + offset_ : nullptr; }
  // What a kernel takes; null for a slice that starts where no sub-buffer can.
  cl_mem raw() const { return offset_ == 0 ? block().mem() : part_; }
  bool overlaps(const Memory& other) const {
    return storage_ == other.storage_ && offset_ < other.offset_ + other.size_ &&
           other.offset_ < offset_ + size_;
  }
  std::string describe() const;

  const uint64_t serial = next_serial();

 private:
  std::shared_ptr<Storage> storage_;
  const gocl_type* type_ = nullptr;
  size_t offset_ = 0, size_ = 0;
  cl_mem part_ = nullptr;
};

// The bytes of `count` elements. Refuses a bad type or count, naming it as `what`.
size_t size_of_elements(const gocl_type* type, int64_t count, const char* what);

}  // namespace gocl
