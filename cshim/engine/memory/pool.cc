#include "memory/pool.h"

namespace gocl {
namespace {

constexpr size_t kLargestSmallBlock = 256 << 10;
constexpr size_t kBlocksInList = 64;
constexpr uint64_t kSmallListBytes = 2 << 20;

// A simulator finds overruns and stale contents only in memory that is new and of the exact size.
bool is_pooled(const BlockSpec& spec, const Device& device) {
  return spec.kind != BlockSpec::kSvm && spec.kind != BlockSpec::kPipe && !device.quirks().simulated &&
         !device.plain_only;
}

// Staging has bounds of its own, and is not the device's memory.
uint64_t cost_of(const BlockSpec& spec) {
  return spec.kind == BlockSpec::kPinned || spec.kind == BlockSpec::kScratch ? 0 : spec.size;
}

// "1000000", "512M", "1.5G", "2GB" or "2GiB". Each unit is 1024 of the one before.
uint64_t parse_size(const std::string& text) {
  std::string_view rest = trim(text);
  auto take = [&](std::string_view letters) {
    size_t found = rest.empty() ? rest.npos : letters.find(static_cast<char>(rest.back() | 32));
    if (found != rest.npos) rest.remove_suffix(1);
    return found + 1;
  };
  take("b");
  bool is_binary = take("i") != 0;
  size_t shift = 10 * take("kmgt");
  rest = trim(rest);
  std::string_view decimals = rest.contains('.') ? rest.substr(rest.find('.') + 1) : "0";
  uint64_t whole = 0, part = 0;
  if (!parse_number(rest.substr(0, rest.find('.')), whole) || !parse_number(decimals, part) ||
      decimals.size() > 6 || whole >= UINT64_MAX >> shift || (shift == 0 && (is_binary || part != 0)))
    refuse({"GOCL_MEMORY=", text, " is not a number of bytes, such as 500000000, 512M or 1.5G"});
  part <<= shift;
  for (size_t i = 0; i < decimals.size(); ++i) part /= 10;
  return (whole << shift) + part;
}

uint64_t settle_budget(uint64_t budget, const Device& device) {
  if (std::string variable = environment("GOCL_MEMORY"); budget == 0 && !variable.empty())
    budget = parse_size(variable);
  return budget != 0 ? budget : device.info().global_memory;
}

}  // namespace

void ReturnToPool::operator()(Block* block) const {
  std::unique_ptr<Block> owned(block);
  if (pool != nullptr) pool->give_back(std::move(owned), list);
}

MemoryPool::MemoryPool(std::shared_ptr<Device> device, uint64_t budget)
    : device_(std::move(device)),
      budget_(settle_budget(budget, *device_)),
      pool_limit_(std::min(budget_ / 2, uint64_t{device_->hardware().is_cpu() ? 2U : 4U} << 30)) {}

BlockLease MemoryPool::lease(BlockSpec spec, size_t caller) {
  check_size(spec.size);
  size_t exact = std::max<size_t>(spec.size, 1);
  bool pooled = is_pooled(spec, *device_);
  spec.size = pooled && spec.kind != BlockSpec::kImage
                  ? std::min<uint64_t>(bin_size(exact), device_->info().max_alloc)
                  : exact;
  size_t list = spec.size <= kLargestSmallBlock ? caller % kSmallLists : kSmallLists;
  std::unique_ptr<Block> block = pooled ? take(free_lists_[list], spec) : nullptr;
  if (block && is_dead(block->mem())) {
    write_off(*std::exchange(block, nullptr));
    trim();
  }
  device_->stats().add(block ? &gocl_stats::pool_hits : &gocl_stats::pool_misses);
  // Near the budget, rounding up would take room that the caller counts on.
  if (!block && used_ + spec.size > budget_ / 2) spec.size = exact;
  try {
    if (!block) block = allocate(spec);
  } catch (const Error& error) {
    if (error.code != GOCL_ERROR_OUT_OF_MEMORY) throw;
    journal::note(GOCL_RECORD_WARNING, device_->hardware().name, "memory is short, emptying the pool",
                  error.message);
    trim();
    spec.size = exact;
    block = allocate(spec);
  }
  return {block.release(), {this, list}};
}

std::unique_ptr<Block> MemoryPool::take(FreeList& list, const BlockSpec& spec) {
  std::lock_guard lock(list.mutex);
  auto fits = [&](const auto& block) { return block->spec() == spec; };
  auto newest = std::find_if(list.idle.rbegin(), list.idle.rend(), fits);
  if (newest == list.idle.rend()) return nullptr;
  std::unique_ptr<Block> block = std::move(*newest);
  list.idle.erase(std::next(newest).base());
  list.bytes -= spec.size;
  device_->stats().add(&gocl_stats::pooled_bytes, -static_cast<int64_t>(spec.size));
  return block;
}

std::unique_ptr<Block> MemoryPool::allocate(const BlockSpec& spec) {
  uint64_t cost = cost_of(spec);
  uint64_t used = used_;
  do {
    if (used + cost > budget_) {
      fail(GOCL_ERROR_OUT_OF_MEMORY, {cost, " more bytes would exceed the memory budget of ", budget_, " (",
                                      used, " are in use); close buffers or raise the budget"});
    }
  } while (!used_.compare_exchange_weak(used, used + cost));
  try {
    auto block = std::make_unique<Block>(*device_, spec);
    device_->stats().add(&gocl_stats::allocated_bytes, static_cast<int64_t>(cost));
    return block;
  } catch (...) {
    used_ -= cost;
    throw;
  }
}

void MemoryPool::give_back(std::unique_ptr<Block> block, size_t list_index) noexcept {
  FreeList& list = free_lists_[list_index];
  uint64_t limit = list_index == kSmallLists ? pool_limit_ : kSmallListBytes;
  size_t size = block->spec().size;
  bool binned = block->spec().kind == BlockSpec::kImage || size == bin_size(size);
  if (!is_pooled(block->spec(), *device_) || !binned || size > limit || is_dead(block->mem()) ||
      block->is_exported())
    return write_off(*block);
  block->known_zero = false;
  Blocks evicted;
  std::unique_lock lock(list.mutex);
  list.idle.push_back(std::move(block));
  uint64_t before = std::exchange(list.bytes, list.bytes + size);
  while (list.idle.size() > kBlocksInList || list.bytes > limit) {
    list.bytes -= list.idle.front()->spec().size;
    write_off(*evicted.emplace_back(std::move(list.idle.front())));
    list.idle.erase(list.idle.begin());
  }
  device_->stats().add(&gocl_stats::pooled_bytes, static_cast<int64_t>(list.bytes - before));
}

// Comes before the release, which is slow, so that no other caller is refused room that is on its way.
void MemoryPool::write_off(const Block& block) noexcept {
  used_ -= cost_of(block.spec());
  device_->stats().add(&gocl_stats::allocated_bytes, -static_cast<int64_t>(cost_of(block.spec())));
}

void MemoryPool::trim() {
  for (FreeList& list : free_lists_) {
    Blocks idle;  // released after the lock is
    std::lock_guard lock(list.mutex);
    idle.swap(list.idle);
    device_->stats().add(&gocl_stats::pooled_bytes, -static_cast<int64_t>(std::exchange(list.bytes, 0)));
    for (const auto& block : idle) write_off(*block);
  }
}

}  // namespace gocl
