// Memory whose cl_mem another library has too.
#include "memory/object.h"

namespace gocl {
namespace {

// A cl_mem has one storage on a device, however often it crosses. Commands on it then keep their order.
class CrossedMemory {
 public:
  static CrossedMemory& get() {
    static auto* crossed = new CrossedMemory;
    return *crossed;
  }

  void note(const std::shared_ptr<Storage>& storage) {
    std::lock_guard lock(mutex_);
    if (known_.size() > sweep_at_) {
      std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = 2 * known_.size() + 64;
    }
    known_[{to_word(storage->block->mem()), to_word(storage->pool.get())}] = storage;
  }

  std::shared_ptr<Storage> find_or_retain(const std::shared_ptr<MemoryPool>& pool, cl_mem mem,
                                          const BlockSpec& spec) {
    std::shared_ptr<Storage> origin;  // on another device of the same context
    std::lock_guard lock(mutex_);
    if (auto own = known_[{to_word(mem), to_word(pool.get())}].lock()) return own;
    for (auto at = known_.lower_bound({to_word(mem), 0});
         !origin && at != known_.end() && at->first.first == to_word(mem); ++at)
      origin = at->second.lock();
    GOCL_CALL(clRetainMemObject, mem);
    auto storage = std::make_shared<Storage>(pool, BlockLease(new Block(OwnedMem(mem), spec)));
    if (origin) storage->size = origin->size;
    note(storage);
    return storage;
  }

 private:
  std::recursive_mutex mutex_;
  std::map<std::pair<uint64_t, uint64_t>, std::weak_ptr<Storage>> known_;  // by cl_mem, then by pool
  size_t sweep_at_ = 0;
};

cl_mem_object_type type_in_context(const Device& device, cl_mem mem) {
  if (device.is_isolated())
    fail(GOCL_ERROR_UNSUPPORTED, {"an isolated device cannot take another library's memory"});
  if (mem == nullptr || is_proxy(mem)) refuse({to_word(mem), " is not a cl_mem"});
  if (GOCL_INFO(cl_context, clGetMemObjectInfo, mem, CL_MEM_CONTEXT) != device.context())
    refuse({"the cl_mem belongs to another context than the device's"});
  return GOCL_INFO(cl_mem_object_type, clGetMemObjectInfo, mem, CL_MEM_TYPE);
}

}  // namespace

cl_mem Memory::export_raw() const {
  block().mark_exported();
  CrossedMemory::get().note(storage_);
  return raw();
}

Memory::Ptr Memory::import_buffer(const std::shared_ptr<MemoryPool>& pool, cl_mem mem, const gocl_type* type,
                                  int64_t count) {
  if (type_in_context(pool->device(), mem) != CL_MEM_OBJECT_BUFFER)
    refuse({"the cl_mem is an image or a pipe, not a buffer"});
  auto size_of = [](cl_mem its) { return GOCL_INFO(size_t, clGetMemObjectInfo, its, CL_MEM_SIZE); };
  size_t size = size_of_elements(type, count, "a buffer");
  // A sub-buffer can have none of its own, so it becomes a slice of its parent.
  auto* parent = GOCL_INFO(cl_mem, clGetMemObjectInfo, mem, CL_MEM_ASSOCIATED_MEMOBJECT);
  cl_mem whole = parent != nullptr ? parent : mem;
  auto storage = CrossedMemory::get().find_or_retain(pool, whole, {BlockSpec::kDevice, size_of(whole)});
  auto start = GOCL_INFO(size_t, clGetMemObjectInfo, mem, CL_MEM_OFFSET);
  if (size_t room = std::min(size_of(mem), storage->size - start); size > room)
    refuse({count, " elements of ", name_of(*type), " take ", size, " bytes, and the cl_mem holds ", room});
  auto bytes = buffer_over(storage, start, size);
  bytes->flags_ = GOCL_INFO(cl_mem_flags, clGetMemObjectInfo, mem, CL_MEM_FLAGS);
  bytes->type_ = number_type(GOCL_UCHAR, 1);
  return bytes->as(type);
}

Memory::Ptr Memory::import_image(const std::shared_ptr<MemoryPool>& pool, cl_mem mem) {
  const auto* shape = std::ranges::find(kShapeTable, type_in_context(pool->device(), mem), &ImageShape::type);
  if (shape == std::end(kShapeTable))
    refuse({"the cl_mem is a buffer, a pipe or an image1d_buffer_t, not an image"});
  auto size = [mem](cl_image_info name) {
    return static_cast<int64_t>(GOCL_INFO(size_t, clGetImageInfo, mem, name));
  };
  auto format = GOCL_INFO(cl_image_format, clGetImageInfo, mem, CL_IMAGE_FORMAT);
  gocl_image_spec spec{static_cast<uint32_t>(shape - kShapeTable),
                       {format.image_channel_order, format.image_channel_data_type},
                       size(CL_IMAGE_WIDTH),
                       1,
                       1};
  if (shape->dims > 1)
    spec.height = size(spec.shape == GOCL_IMAGE_1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
  if (shape->dims > 2) spec.depth = size(spec.shape == GOCL_IMAGE_3D ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE);
  spec = settle_image_spec(pool->device(), spec);
  auto image = image_over(CrossedMemory::get().find_or_retain(pool, mem, BlockSpec::of_image(spec)));
  image->flags_ = GOCL_INFO(cl_mem_flags, clGetMemObjectInfo, mem, CL_MEM_FLAGS);
  return image;
}

}  // namespace gocl
