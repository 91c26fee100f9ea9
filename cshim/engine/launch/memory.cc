#include "launch/memory.h"

#include "launch/image.h"

namespace gocl {
namespace {

// Kernels reach host memory slowly, so only small ones that touch each element a few times gain.
constexpr size_t kLargestHostVisible = 256 << 10;
constexpr uint64_t kMostHostVisibleItems = 64 << 10;

bool is_same_memory(const Binding& a, const Binding& b) {
  if (a.kind != b.kind || a.size != b.size) return false;
  // What must not change stays apart from whatever is written.
  if ((a.writes || b.writes) && (a.is_apart || b.is_apart)) return false;
  if (a.kind == GOCL_ARG_MEMORY)
    return a.memory->is_buffer() && a.memory->overlaps(*b.memory) && a.memory->offset() == b.memory->offset();
  return a.kind == GOCL_ARG_SLICE && a.host == b.host;
}

// Whether a slice off the base alignment does in place just what it would on a copy.
bool may_stay_unaligned(const SlabVector<Binding>& all, const Signature& signature, size_t index) {
  const Binding& slice = all[index];
  for (size_t i = 0; i < all.size(); ++i) {
    if (!all[i].memory || !slice.memory->overlaps(*all[i].memory)) continue;
    const Param& param = signature.params[i];
    // A kernel may cast the pointer to a wider type.
    size_t alignment =
        (param.facts & kOnlyIndexed) != 0 ? std::max<size_t>(param.type->align, 1) : kWidestAlignment;
    if (is_same_memory(all[i], slice) || i == index ? slice.memory->offset() % alignment != 0
                                                    : slice.writes || all[i].writes)
      return false;
  }
  return true;
}

// Whole numbers come back, as one put together from the bytes of two would be a value that nothing wrote.
void return_changes(const Binding& binding, const std::byte* before, const std::byte* after, Stream& stream) {
  size_t row = binding.kind == GOCL_ARG_PICTURE ? binding.picture.stride : binding.size;
  for (size_t at = 0, end = 0; at < binding.size && !stream.is_cancelled();) {
    Cancellation::guard(stream.cancellation(), [&] {
      for (size_t pause = std::min(at + (64 << 10), binding.size); at < pause; at = end) {
        end = std::min(at - at % row + std::min<size_t>(end_of_number(*binding.element, at % row), row),
                       binding.size);
        if (!std::equal(before + at, before + end, after + at))
          std::copy(after + at, after + end, binding.host + at);
      }
    });
  }
}

}  // namespace

void LaunchMemory::find_sharing(const Context& context) {
  for (size_t i = 0; i < bindings_.size(); ++i) {
    const Binding& binding = bindings_[i];
    const Param& param = context.kernel.signature().params[i];
    size_t leader = 0;
    while (leader < i && !is_same_memory(bindings_[leader], binding)) ++leader;
    placements_[i].leader = leader = leader < i ? placements_[leader].leader : i;
    Placement& placement = placements_[leader];
    placement.facts = leader == i ? param.facts : placement.facts & param.facts;
    placement.writes |= binding.writes;
    placement.is_output |= binding.is_output();
    placement.needs_contents |= binding.access != GOCL_OUT;
  }
}

void LaunchMemory::prepare(const Context& context) {
  auto is_in_place = [](const Binding& binding) {
    return !binding.is_host() && (!binding.memory || (binding.memory->offset() == 0 && !binding.is_apart));
  };
  bool may_move = context.inline_images || context.runtime.checks_overruns;
  if (!may_move && std::ranges::all_of(bindings_, is_in_place)) return;
  placements_.assign(bindings_.size(), {});
  guards_.clear();
  find_sharing(context);
  for (size_t i = 0; i < placements_.size(); ++i) {
    const Binding& binding = bindings_[i];
    Placement& placement = placements_[i];
    if (placement.leader != i) {
      placement.mem = placements_[placement.leader].mem;
    } else if (binding.kind == GOCL_ARG_SLICE) {
      place_slice(context, i);
    } else if (binding.kind == GOCL_ARG_MEMORY) {
      place_memory(context, i);
    } else if (binding.kind == GOCL_ARG_PICTURE) {
      place_picture(context, i);
    }
  }
}

// Two outputs over some of the same bytes each get a copy, and the later must not undo the earlier.
void LaunchMemory::watch_changes(Stream& stream, size_t index) {
  const Binding& binding = bindings_[index];
  Placement& placement = placements_[index];
  for (size_t other = 0; other < placements_.size() && placement.comes_back() && placement.before == nullptr;
       ++other) {
    const Binding& its = bindings_[other];
    if (other == index || !placements_[other].is_output || !its.is_host() || !binding.overlaps(its)) continue;
    placement.before = stream.scratch_copy(binding.host, binding.size);
    placement.after = stream.scratch_copy(binding.host, binding.size);
    placement.needs_contents = true;
  }
}

bool LaunchMemory::may_wrap(const Context& context, size_t index) const {
  const Binding& binding = bindings_[index];
  const Placement& placement = placements_[index];
  Device& device = *context.runtime.device;
  // A GPU must first add the pages to its tables, and needs the commands before this one to be over.
  bool gains = device.shares_memory() ? binding.size > kLargestCopied
                                      : device.maps_memory() && binding.size > Stream::kLargestSmallTransfer;
  if (!gains || context.runtime.checks_overruns) return false;
  if (placement.writes &&
      (!placement.is_output || !context.may_write_in_place() || placement.before != nullptr))
    return false;
  // A kernel may cast the pointer to a wider type, as every real buffer's alignment lets it.
  size_t alignment = (placement.facts & kOnlyIndexed) != 0 && device.shares_memory()
                         ? device.wrap_alignment()
                         : std::max(device.wrap_alignment(), device.hardware().base_alignment);
  for (size_t other = 0; other < placements_.size(); ++other) {
    const Binding& its = bindings_[other];
    if (placements_[other].leader == index) {
      if (its.kind == GOCL_ARG_SLICE)
        alignment = std::max<size_t>(alignment, context.kernel.signature().params[other].type->align);
    } else if (its.is_host() && binding.overlaps(its) &&
               (placements_[other].wrapped || (placements_[other].comes_back() && !placement.writes))) {
      return false;
    }
  }
  return reinterpret_cast<uintptr_t>(binding.host) % alignment == 0;
}

void LaunchMemory::lease_copy(const Context& context, size_t index, BlockSpec::Kind kind) {
  const Binding& binding = bindings_[index];
  Placement& placement = placements_[index];
  if (!context.runtime.checks_overruns || binding.size == 0) {
    placement.block = &context.stream.lease({kind, binding.size});
    placement.mem = placement.block->mem();
    return;
  }
  const Guard& guard =
      guards_.emplace_back(context.stream, index, binding.size, context.plan.items * binding.element_size);
  placement.block = &guard.block();
  placement.offset = guard.zone();
  placement.mem =
      context.stream.hold(create_sub_buffer(placement.block->mem(), placement.offset, binding.size));
}

void LaunchMemory::place_slice(const Context& context, size_t index) {
  const Binding& binding = bindings_[index];
  Placement& placement = placements_[index];
  Stream& stream = context.stream;
  watch_changes(stream, index);
  if (may_wrap(context, index)) {
    if (binding.is_result) fill_on_host(binding.host, binding.size, {"", 1});
    placement.mem =
        stream.hold(wrap_host_memory(stream.device(), binding.host, binding.size, placement.access()));
    placement.wrapped = true;
    return;
  }
  bool streams = context.runtime.staging.has_host_visible() && context.kernel.has_fact(kLoopFree) &&
                 (placement.facts & kOnlyIndexed) != 0 && binding.size <= kLargestHostVisible &&
                 context.plan.items <= kMostHostVisibleItems;
  lease_copy(context, index, streams ? BlockSpec::kHostVisible : BlockSpec::kDevice);
  Location location = Location::of_block(*placement.block, placement.offset);
  if (binding.size == 0) {
    stream.clear(*placement.block, placement.block->spec().size);
  } else if (placement.needs_contents) {
    stream.upload(location, Location::of_host(binding.host), {binding.size});
  } else if (!placement.block->known_zero) {
    stream.fill(location, binding.size, {"", 1});
  }
}

void LaunchMemory::place_memory(const Context& context, size_t index) {
  const Memory& memory = *bindings_[index].memory;
  Placement& placement = placements_[index];
  placement.mem = memory.raw();
  placement.image = memory.block().inline_image();
  bool is_shielded = bindings_[index].is_apart && placement.writes;
  if (memory.is_image() && is_shielded) {
    Block& copy = context.stream.lease(memory.block().spec());
    Location from = memory.location();
    context.stream.copy(Location::of_block(copy), from, from.whole_image());
    placement.mem = copy.mem();
    placement.image = copy.inline_image();
  }
  if (!memory.is_buffer() || memory.svm() != nullptr || memory.size() == 0) return;
  if (placement.mem == nullptr && (placement.is_output || !placement.writes) &&
      may_stay_unaligned(bindings_, context.kernel.signature(), index))
    placement.mem = memory.unaligned();
  if (placement.mem == nullptr)
    context.stream.device().stats().add(
        &Counters::bytes_realigned, static_cast<int64_t>(memory.size() * (placement.comes_back() ? 2 : 1)));
  bool guarded = context.runtime.checks_overruns;
  for (size_t other = 0; other < placements_.size() && guarded; ++other) {
    const Memory::Ptr& its = bindings_[other].memory;
    guarded = !its || placements_[other].leader == index || !memory.overlaps(*its);
  }
  if (placement.mem != nullptr && !guarded && !is_shielded) return;
  lease_copy(context, index, BlockSpec::kDevice);
  context.stream.copy(Location::of_block(*placement.block, placement.offset), memory.location(),
                      {memory.size()});
}

void LaunchMemory::collect(Stream& stream) {
  for (size_t i = 0; i < placements_.size(); ++i) {
    const Binding& binding = bindings_[i];
    const Placement& placement = placements_[i];
    if (placement.wrapped && placement.writes && stream.device().maps_memory())
      stream.write_back(placement.mem, binding.is_image() ? extent_of(binding.picture) : Extent{binding.size},
                        binding.is_image());
    if (placement.block == nullptr || !placement.comes_back()) continue;
    Location from = Location::of_block(*placement.block, placement.offset);
    std::byte* to = placement.after != nullptr ? placement.after : binding.host;
    if (binding.kind == GOCL_ARG_MEMORY) {
      stream.copy(binding.memory->location(), from, {binding.size});
    } else if (binding.kind == GOCL_ARG_PICTURE) {
      fetch_picture(stream, binding, *placement.block, to);
    } else {
      stream.download({.host = to, .is_new = binding.is_result}, from, {binding.size});
    }
  }
  for (Guard& guard : guards_) guard.fetch(stream);
}

void LaunchMemory::finish(const Kernel& kernel, Stream& stream) {
  for (size_t i = 0; i < placements_.size(); ++i) {
    if (placements_[i].before != nullptr)
      return_changes(bindings_[i], placements_[i].before, placements_[i].after, stream);
  }
  for (const Guard& guard : guards_) guard.verify(kernel);
}

}  // namespace gocl
