// A buffer, image or pipe that a user holds.
#pragma once

#include "memory/storage.h"
#include "memory/stream.h"

namespace gocl {

// The bytes of `count` elements. Refuses a bad type or count, naming it as `what`.
inline size_t size_of_elements(const gocl_type* type, int64_t count, const char* what) {
  validate_type(type);
  if (count < 0) refuse({what, " cannot have ", count, " elements"});
  if (type->size == 0) refuse({what, " cannot hold ", name_of(*type), ", which has no size"});
  return checked_product(type->size, count);
}

inline constexpr size_t kWidestAlignment = sizeof(cl_long16);

class Memory : NonCopyable {
 public:
  using Ptr = std::shared_ptr<const Memory>;

  ~Memory() {
    if (part_ != nullptr) storage_->parts.release({offset_, offset_ + size_});
  }

  // These leave garbage in it. `kind` is GOCL_BUFFER, GOCL_SVM or GOCL_PIPE.
  static Ptr create(const std::shared_ptr<MemoryPool>& pool, SvmList& svm, uint32_t kind,
                    const gocl_type* type, int64_t count) {
    const Hardware& hardware = pool->device().hardware();
    auto memory = std::make_shared<Memory>();
    memory->size_ = size_of_elements(type, count, kind == GOCL_PIPE ? "a pipe" : "a buffer");
    BlockSpec spec{BlockSpec::kDevice, memory->size_};
    if (kind == GOCL_SVM) {
      hardware.require(GOCL_HAS_SVM, "shared virtual memory");
      spec = {BlockSpec::kSvm, std::max<size_t>(spec.size, 1)};
    } else if (kind == GOCL_PIPE) {
      hardware.require(GOCL_HAS_PIPES, "pipes");
      auto largest = GOCL_INFO(cl_uint, clGetDeviceInfo, hardware.id, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
      if (type->size > largest)
        refuse({"a pipe's packets may have ", largest, " bytes at most, not ", type->size});
      if (count < 1 || count > INT32_MAX) refuse({"a pipe has room for 1 to ", INT32_MAX, " packets"});
      spec = {BlockSpec::kPipe, spec.size, {}, type->size};
    } else if (kind != GOCL_BUFFER) {
      refuse({"unknown kind of memory ", kind});
    }
    memory->storage_ = std::make_shared<Storage>(pool, spec);
    memory->storage_->size = memory->size_;
    if (kind == GOCL_SVM) memory->storage_ = svm.add(memory->storage_);
    memory->keep_type(*type);
    return memory;
  }

  static Ptr create_image(const std::shared_ptr<MemoryPool>& pool, const gocl_image_spec& spec) {
    return image_over(
        std::make_shared<Storage>(pool, BlockSpec::of_image(settle_image_spec(pool->device(), spec))));
  }

  // Over a cl_mem of the pool's context: see foreign.cc.
  static Ptr import_buffer(const std::shared_ptr<MemoryPool>& pool, cl_mem mem, const gocl_type* type,
                           int64_t count);
  static Ptr import_image(const std::shared_ptr<MemoryPool>& pool, cl_mem mem);
  // raw(), which may come back through those.
  cl_mem export_raw() const;

  Ptr slice(int64_t low, int64_t high) const {
    if (!is_buffer()) refuse({"only a buffer can be sliced"});
    require_contents();
    auto count = static_cast<int64_t>(size_ / type_->size);
    if (low < 0 || high < low || high > count)
      refuse({"slice [", low, ":", high, "] is out of range for a buffer of ", count, " elements"});
    auto part = buffer_over(storage_, offset_ + low * type_->size, (high - low) * type_->size);
    part->flags_ = flags_;
    part->types_ = types_;
    part->type_ = type_;
    return part;
  }

  Ptr as(const gocl_type* type) const {
    if (!is_buffer()) refuse({"only a buffer can be seen as another type"});
    require_contents();
    if (size_ % size_of_elements(type, 1, "a buffer") != 0)
      refuse({"the ", size_, " bytes of ", describe(), " are not a whole number of ", name_of(*type),
              ", which takes ", type->size});
    if (size_t alignment = std::min<size_t>(type->size & -type->size, kWidestAlignment);
        offset_ % alignment != 0)
      refuse({"the slice starts at byte ", offset_, ", and ", name_of(*type), " must start at a multiple of ",
              alignment});
    auto other = buffer_over(storage_, offset_, size_);
    other->flags_ = flags_;
    other->keep_type(*type);
    return other;
  }

  void require_contents() const {
    if (is_dead(block().mem()))
      fail(GOCL_ERROR_DEVICE_LOST,
           {"the contents of ", describe(), " are lost: ", worker_of(block().mem())->story()});
  }

  // A command would miss the host's writes, and the end of the mapping would undo its own.
  void require_unmapped() const {
    if (mapped().overlaps(offset_, size_))
      refuse({describe(), " is mapped, so no command can use it until the mapping has ended"});
  }

  // Another library may have barred the host from its memory.
  void require_host_access(bool reads, bool writes) const {
    const char* bar = (flags_ & CL_MEM_HOST_NO_ACCESS) != 0             ? "NO_ACCESS"
                      : reads && (flags_ & CL_MEM_HOST_WRITE_ONLY) != 0 ? "WRITE_ONLY"
                      : writes && (flags_ & CL_MEM_HOST_READ_ONLY) != 0 ? "READ_ONLY"
                                                                        : nullptr;
    if (bar != nullptr)
      refuse({"the cl_mem of ", describe(), " is CL_MEM_HOST_", bar, "; copy it through another buffer"});
  }

  Device& device() const { return storage_->pool->device(); }
  const void* order_key() const { return storage_->order_key; }
  Block& block() const { return *storage_->block; }
  RangeSet& mapped() const { return storage_->mapped; }
  bool is_image() const { return block().spec().kind == BlockSpec::kImage; }
  bool is_pipe() const { return block().spec().kind == BlockSpec::kPipe; }
  bool is_buffer() const { return !is_image() && !is_pipe(); }
  // Null for an image.
  const gocl_type* type() const { return type_; }
  size_t offset() const { return offset_; }
  size_t size() const { return size_; }
  Location location() const { return Location::of_block(block(), offset_); }
  std::byte* svm() const { return block().svm() != nullptr ? block().svm() + offset_ : nullptr; }
  // What any kernel takes; null for a slice that starts off the base alignment.
  cl_mem raw() const {
    return offset_ == 0 ? block().mem() : offset_ % device().hardware().base_alignment == 0 ? part_ : nullptr;
  }
  // Such a slice where it lies, for a kernel that needs no more alignment than it has. Null on most GPUs.
  cl_mem unaligned() const { return wrapped_ ? wrapped_.get() : part_; }
  // With which another library made it.
  cl_mem_flags flags() const { return flags_; }
  bool overlaps(const Memory& other) const {
    return storage_ == other.storage_ && offset_ < other.offset_ + other.size_ &&
           other.offset_ < offset_ + size_;
  }
  std::string describe() const {
    if (is_image()) return cat({"an ", shape_name(block().spec().image.shape)});
    return cat({is_pipe() ? "a pipe of " : "a buffer of ", name_of(*type_)});
  }

  const uint64_t serial = next_serial();

 private:
  static std::shared_ptr<Memory> image_over(std::shared_ptr<Storage> storage) {
    auto image = std::make_shared<Memory>();
    image->storage_ = std::move(storage);
    image->size_ = image->block().spec().size;
    return image;
  }

  // It has no type yet.
  static std::shared_ptr<Memory> buffer_over(std::shared_ptr<Storage> storage, size_t start, size_t size) {
    auto part = std::make_shared<Memory>();
    part->storage_ = std::move(storage);
    part->size_ = size;
    part->offset_ = size > 0 ? start : 0;
    if (part->offset_ == 0 || part->svm() != nullptr) return part;
    Device& device = part->device();
    Block& block = part->block();
    bool is_aligned = start % device.hardware().base_alignment == 0;
    if (is_aligned || (device.quirks().takes_unaligned_sub_buffers && !device.plain_only)) {
      try {
        part->part_ = part->storage_->parts.acquire(device, block.mem(), {start, start + size});
      } catch (const Error& error) {
        if (is_aligned || error.status != CL_MISALIGNED_SUB_BUFFER_OFFSET) throw;
      }
    } else if (block.host() != nullptr && start % device.wrap_alignment() == 0) {
      part->wrapped_ = wrap_host_memory(device, block.host() + start, size);
    }
    return part;
  }

  void keep_type(const gocl_type& type) { type_ = (types_ = std::make_shared<TypeStore>())->copy(type); }

  std::shared_ptr<Storage> storage_;
  std::shared_ptr<TypeStore> types_;
  const gocl_type* type_ = nullptr;
  size_t offset_ = 0, size_ = 0;
  cl_mem_flags flags_ = 0;
  cl_mem part_ = nullptr;
  OwnedMem wrapped_;
};

}  // namespace gocl
