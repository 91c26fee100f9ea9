#include "memory/object.h"

namespace gocl {

size_t size_of_elements(const gocl_type* type, int64_t count, const char* what) {
  validate_type(type);
  if (count < 0) refuse({what, " cannot have ", count, " elements"});
  if (type->size == 0) refuse({what, " cannot hold ", name_of(*type), ", which has no size"});
  return checked_product(type->size, count);
}

void SvmList::add(const std::shared_ptr<Storage>& storage) {
  std::lock_guard lock(mutex_);
  if (storages_.size() == storages_.capacity()) {
    std::erase_if(storages_, [](const auto& each) { return each.expired(); });
    storages_.reserve(2 * storages_.size());
  }
  storages_.push_back(storage);
}

std::vector<std::shared_ptr<Storage>> SvmList::all() {
  std::vector<std::shared_ptr<Storage>> living;
  std::lock_guard lock(mutex_);
  for (const auto& each : storages_) {
    if (auto storage = each.lock()) living.push_back(std::move(storage));
  }
  return living;
}

Memory::~Memory() {
  if (part_ != nullptr) storage_->parts.release({offset_, offset_ + size_});
}

Memory::Ptr Memory::create(const std::shared_ptr<MemoryPool>& pool, uint32_t kind, const gocl_type* type,
                           int64_t count) {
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
  memory->type_ = memory->storage_->types.copy(*type);
  return memory;
}

Memory::Ptr Memory::create_image(const std::shared_ptr<MemoryPool>& pool, const gocl_image_spec& spec) {
  auto memory = std::make_shared<Memory>();
  memory->storage_ =
      std::make_shared<Storage>(pool, BlockSpec::of_image(settle_image_spec(pool->device(), spec)));
  memory->size_ = memory->block().spec().size;
  return memory;
}

Memory::Ptr Memory::slice(int64_t low, int64_t high) const {
  if (!is_buffer()) refuse({"only a buffer can be sliced"});
  auto count = static_cast<int64_t>(size_ / type_->size);
  if (low < 0 || high < low || high > count)
    refuse({"slice [", low, ":", high, "] is out of range for a buffer of ", count, " elements"});
  auto part = std::make_shared<Memory>();
  part->storage_ = storage_;
  part->type_ = type_;
  part->size_ = (high - low) * type_->size;
  part->offset_ = part->size_ > 0 ? offset_ + low * type_->size : 0;
  if (part->offset_ > 0 && part->offset_ % storage_->pool->device().hardware().base_alignment == 0 &&
      svm() == nullptr) {
    part->part_ = storage_->parts.acquire(storage_->pool->device(), block().mem(),
                                          {part->offset_, part->offset_ + part->size_});
  }
  return part;
}

std::string Memory::describe() const {
  if (is_image()) return cat({"an ", shape_name(block().spec().image.shape)});
  return cat({is_pipe() ? "a pipe of " : "a buffer of ", name_of(*type_)});
}

}  // namespace gocl
