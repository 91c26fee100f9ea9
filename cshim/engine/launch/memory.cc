#include "launch/memory.h"

#include <cstring>

#include "base/type_layout.h"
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

// Whole numbers come back, as one put together from the bytes of two would be a value that nothing wrote.
void return_changes(const Binding& binding, const std::byte* before, const std::byte* after) {
  size_t row = binding.kind == GOCL_ARG_PICTURE ? binding.picture.stride : binding.size;
  for (size_t at = 0, end = 0; at < binding.size; at = end) {
    end = std::min(
        {at - at % row + end_of_number(*binding.element, at % row), at - at % row + row, binding.size});
    if (!std::equal(before + at, before + end, after + at))
      std::copy(after + at, after + end, binding.host + at);
  }
}

}  // namespace

void LaunchMemory::find_sharing(const Setting& setting) {
  const std::vector<Binding>& bindings = task_.bindings;
  for (size_t i = 0; i < bindings.size(); ++i) {
    const Binding& binding = bindings[i];
    const Param& param = setting.kernel.signature().params[i];
    size_t leader = 0;
    while (leader < i && !is_same_memory(bindings[leader], binding)) ++leader;
    routes_[i].leader = leader = leader < i ? routes_[leader].leader : i;
    Route& route = routes_[leader];
    route.facts = leader == i ? param.facts : route.facts & param.facts;
    route.writes |= binding.writes;
    route.is_output |= binding.is_output();
    route.needs_contents |= binding.access != GOCL_OUT;
  }
}

void LaunchMemory::prepare(const Setting& setting) {
  auto is_in_place = [](const Binding& binding) {
    return !binding.is_host() && (!binding.memory || (binding.memory->offset() == 0 && !binding.is_apart));
  };
  bool may_move = setting.inline_images || setting.runtime.checks_overruns;
  if (!may_move && std::ranges::all_of(task_.bindings, is_in_place)) return;
  routes_.resize(task_.bindings.size());
  find_sharing(setting);
  for (size_t i = 0; i < routes_.size(); ++i) {
    const Binding& binding = task_.bindings[i];
    Route& route = routes_[i];
    if (route.leader != i) {
      route.mem = routes_[route.leader].mem;
    } else if (binding.kind == GOCL_ARG_SLICE) {
      place_slice(setting, i);
    } else if (binding.kind == GOCL_ARG_MEMORY) {
      place_memory(setting, i);
    } else if (binding.kind == GOCL_ARG_PICTURE) {
      place_picture(setting, i);
    }
  }
}

// Two outputs over some of the same bytes each get a copy, and the later must not undo the earlier.
void LaunchMemory::watch_changes(Stream& stream, size_t index) {
  const Binding& binding = task_.bindings[index];
  Route& route = routes_[index];
  for (size_t other = 0; other < routes_.size() && route.comes_back() && route.before == nullptr; ++other) {
    const Binding& its = task_.bindings[other];
    if (other == index || !routes_[other].is_output || !its.is_host() || !binding.overlaps(its)) continue;
    route.before =
        static_cast<std::byte*>(std::memcpy(stream.scratch(binding.size), binding.host, binding.size));
    route.after =
        static_cast<std::byte*>(std::memcpy(stream.scratch(binding.size), binding.host, binding.size));
    route.needs_contents = true;
  }
}

bool LaunchMemory::may_wrap(const Setting& setting, size_t index) const {
  const Binding& binding = task_.bindings[index];
  const Route& route = routes_[index];
  Device& device = *setting.runtime.device;
  if (!device.shares_memory() || binding.size <= kLargestCopied || setting.runtime.checks_overruns)
    return false;
  if (route.writes && (!route.is_output || !setting.may_write_in_place || route.before != nullptr))
    return false;
  // A kernel may cast the pointer to a wider type, as every real buffer's alignment lets it.
  size_t alignment = (route.facts & kOnlyIndexed) != 0
                         ? device.wrap_alignment()
                         : std::max(device.wrap_alignment(), device.hardware().base_alignment);
  for (size_t other = 0; other < routes_.size(); ++other) {
    const Binding& its = task_.bindings[other];
    if (routes_[other].leader == index) {
      alignment = std::max<size_t>(alignment, setting.kernel.signature().params[other].type->align);
    } else if (its.is_host() && binding.overlaps(its) &&
               (routes_[other].wrapped || (routes_[other].comes_back() && !route.writes))) {
      return false;
    }
  }
  return reinterpret_cast<uintptr_t>(binding.host) % alignment == 0;
}

void LaunchMemory::lease_copy(const Setting& setting, size_t index, BlockSpec::Kind kind) {
  const Binding& binding = task_.bindings[index];
  Route& route = routes_[index];
  if (!setting.runtime.checks_overruns || binding.size == 0) {
    route.block = &setting.stream.lease({kind, binding.size});
    route.mem = route.block->mem();
    return;
  }
  const Guard& guard =
      guards_.emplace_back(setting.stream, index, binding.size, setting.plan.items * binding.element_size);
  route.block = &guard.block();
  route.offset = guard.zone();
  route.mem = setting.stream.hold(create_sub_buffer(route.block->mem(), route.offset, binding.size));
}

void LaunchMemory::place_slice(const Setting& setting, size_t index) {
  const Binding& binding = task_.bindings[index];
  Route& route = routes_[index];
  Stream& stream = setting.stream;
  watch_changes(stream, index);
  if (may_wrap(setting, index)) {
    if (binding.is_result) fill_on_host(binding.host, binding.size, {"", 1});
    route.mem = stream.hold(wrap_host_memory(stream.device(), binding.host, binding.size));
    route.wrapped = true;
    task_.in_place |= route.writes;
    return;
  }
  bool streams = setting.runtime.staging.has_host_visible() && setting.kernel.has_fact(kLoopFree) &&
                 (route.facts & kOnlyIndexed) != 0 && binding.size <= kLargestHostVisible &&
                 setting.plan.items <= kMostHostVisibleItems;
  lease_copy(setting, index, streams ? BlockSpec::kHostVisible : BlockSpec::kDevice);
  Place place = Place::of_block(*route.block, route.offset);
  if (binding.size == 0) {
    stream.clear(*route.block, route.block->spec().size);
  } else if (route.needs_contents) {
    stream.upload(place, Place::of_host(binding.host), {binding.size});
  } else if (!route.block->known_zero) {
    stream.fill(place, binding.size, {"", 1});
  }
}

void LaunchMemory::place_picture(const Setting& setting, size_t index) {
  const Binding& binding = task_.bindings[index];
  Route& route = routes_[index];
  if (setting.inline_images && may_use_in_place(binding, task_.bindings, setting.may_write_in_place)) {
    route.image = use_in_place(binding);
    route.wrapped = true;
    task_.in_place |= binding.writes;
    return;
  }
  watch_changes(setting.stream, index);
  route.block = &send_picture(setting.stream, binding);
  route.mem = route.block->mem();
  route.image = route.block->inline_image();
}

void LaunchMemory::place_memory(const Setting& setting, size_t index) {
  const Memory& memory = *task_.bindings[index].memory;
  Route& route = routes_[index];
  route.mem = memory.raw();
  route.image = memory.block().inline_image();
  bool is_shielded = task_.bindings[index].is_apart && route.writes;
  if (memory.is_image() && is_shielded) {
    Block& copy = setting.stream.lease(memory.block().spec());
    Place from = memory.place();
    setting.stream.copy(Place::of_block(copy), from,
                        {from.row_pitch, image_size(*from.image)[1], image_size(*from.image)[2]});
    route.mem = copy.mem();
    route.image = copy.inline_image();
  }
  if (!memory.is_buffer() || memory.svm() != nullptr || memory.size() == 0) return;
  bool guarded = setting.runtime.checks_overruns;
  for (size_t other = 0; other < routes_.size() && guarded; ++other) {
    const Memory::Ptr& its = task_.bindings[other].memory;
    guarded = !its || routes_[other].leader == index || !memory.overlaps(*its);
  }
  if (route.mem != nullptr && !guarded && !is_shielded) return;
  lease_copy(setting, index, BlockSpec::kDevice);
  setting.stream.copy(Place::of_block(*route.block, route.offset), memory.place(), {memory.size()});
}

void LaunchMemory::collect(Stream& stream) {
  for (size_t i = 0; i < routes_.size(); ++i) {
    const Binding& binding = task_.bindings[i];
    const Route& route = routes_[i];
    if (route.block == nullptr || !route.comes_back()) continue;
    Place from = Place::of_block(*route.block, route.offset);
    std::byte* to = route.after != nullptr ? route.after : binding.host;
    if (binding.kind == GOCL_ARG_MEMORY) {
      stream.copy(binding.memory->place(), from, {binding.size});
    } else if (binding.kind == GOCL_ARG_PICTURE) {
      fetch_picture(stream, binding, *route.block, to);
    } else {
      stream.download({.host = to, .is_new = binding.is_result}, from, {binding.size});
    }
  }
  for (Guard& guard : guards_) guard.fetch(stream);
}

void LaunchMemory::finish(const Kernel& kernel) {
  for (size_t i = 0; i < routes_.size(); ++i) {
    const Binding& binding = task_.bindings[i];
    const Route& route = routes_[i];
    if (route.before != nullptr) return_changes(binding, route.before, route.after);
  }
  for (const Guard& guard : guards_) guard.verify(kernel);
}

}  // namespace gocl
