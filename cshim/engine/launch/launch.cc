#include "launch/launch.h"

#include "launch/image.h"
#include "launch/mappings.h"

namespace gocl {
namespace {

size_t width_of(const NdRange& range) { return std::max({range.size[0], range.size[1], range.size[2]}); }

// What a CPU driver may compile a kernel for.
uint64_t shape_of(const NdRange& range) {
  uint64_t hash = hash_number(range.offset == Sizes{} ? 1 : 2, kHashSeed);
  for (size_t size : range.group) hash = hash_number(size, hash);
  return hash_number(width_of(range) < 65535 ? 1 : 2, hash);
}

// A scalar may bound a loop. Only its order of magnitude counts, so that a step's number makes nothing new.
uint64_t hash_magnitudes(std::string_view value, uint64_t hash) {
  for (size_t at = 0; at < value.size(); at += sizeof(uint32_t)) {
    uint32_t word = 0;
    value.copy(reinterpret_cast<char*>(&word), sizeof word, at);
    hash = hash_number(std::bit_width(word), hash);
  }
  return hash;
}

}  // namespace

// Inlining may multiply a function's arrays, so they get only a part of the stack.
uint64_t Launch::largest_safe_group() const {
  constexpr uint64_t kForScalars = 128;
  static const uint64_t room = os::thread_stack_size() / 8;
  if (!runtime_.device->quirks().stacks_private_memory) return UINT64_MAX;
  return std::max<uint64_t>(1, room / (kernel_->signature().private_bytes + kForScalars));
}

void Launch::plan(const gocl_grid& grid) {
  const Hardware& hardware = runtime_.device->hardware();
  PlanLimits limits{hardware.info,        kernel_->info(),       kernel_->has_fact(kIgnoresGroups),
                    largest_safe_group(), hardware.address_bits, !kernel_->has_fact(kLoopFree)};
  limits.has_partial_groups = kernel_->signature().has_partial_groups;
  if (hardware.is_cpu() && grid.group[0] == 0) {
    // A group of its own may speed a 2D or 3D grid up several times, but saves a line only a second launch.
    uint64_t hash =
        hash_number(grid.size[0], hash_number(grid.size[1], hash_number(grid.size[2], kHashSeed)));
    limits.may_compile =
        !hardware.quirks.compiles_each_group_size || kernel_->is_regular(hash, grid.dims > 1 ? 8 : 1024);
  }
  uint64_t local_memory = kernel_->info().local_memory;
  for (const Binding& binding : bindings) {
    if (binding.kind != GOCL_ARG_LOCAL) continue;
    local_memory += std::min<uint64_t>(binding.size, UINT64_MAX >> 16);
    limits.largest_choice = std::min(limits.largest_choice, binding.count());
  }
  if (local_memory > hardware.info.local_memory) {
    refuse({"it needs ", local_memory, " bytes of local memory; the device's limit is ",
            hardware.info.local_memory});
  }
  plan_launch(grid, limits, plan_);
}

void Launch::declare_needs() {
  running_ = variant_for(*kernel_, bindings);
  uint64_t identity = hash_number(std::bit_width(plan_.items), running_->serial());
  bool on_host = runtime_.checks_overruns;
  size_t host_bytes = 0;
  for (const Binding& binding : bindings) {
    if (!kernel_->has_fact(kLoopFree)) identity = hash_magnitudes(binding.value, identity);
    on_host = on_host || binding.is_host();
    host_bytes += binding.is_host() ? binding.size : 0;
  }
  set_needs(*runtime_.device, identity, on_host, host_bytes);
  needs.groups = plan_.groups;
  needs.identity = kernel_->serial();
  if (!runtime_.device->quirks().confuses_variants) return;
  for (const NdRange& range : plan_.parts()) {
    // Kernels of other programs may share the subject, and what is loaded for them is not loaded for this.
    uint64_t kind = hash_number(range.offset == Sizes{} ? 0 : 1, running_->program_hash());
    needs.variants.push_back({running_->subject_for(range.group), kind, width_of(range)});
  }
}

void Launch::start(Stream& stream) {
  if (plan_.items == 0) return;
  Device& device = *runtime_.device;
  for (const NdRange& range : plan_.parts()) {
    if (!device.quirks().compiles_each_group_size || running_->compiled_shapes.has(shape_of(range))) continue;
    require_linker(device);
    if (device.quirks().never_unloads_variants && !device.is_isolated()) reserve_mappings_for_variant();
    meets_new_shape_ = true;
  }
  if (runtime_.checks_overruns && !device.is_isolated()) notice_.emplace(kernel_->info().name);
  if (kernel_->signature().may_enqueue) device.device_queue();  // for get_default_queue
  stream.times_copies = false;
  memory_.prepare({runtime_, *kernel_, plan_, stream, is_inline()});
  if (needs.host_bytes > 0 && stream.is_cancelled()) return;  // its uploads may have been cut short
  Kernel::Lease instance = running_->borrow();
  set_arguments(*instance);
  device.stats().add(&gocl_stats::launches);
  for (const NdRange& range : plan_.parts()) {
    const size_t* offset = range.offset == Sizes{} ? nullptr : range.offset.data();
    stream.enqueue(GOCL_COMMAND(clEnqueueNDRangeKernel, instance->handle.get(), plan_.dims, offset,
                                range.size.data(), range.group.data()));
  }
  instance = {};
  if (meets_new_shape_) device.stats().add(&gocl_stats::cold_launches);
  if (is_inline()) device.stats().add(&gocl_stats::inline_image_launches);
  memory_.collect(stream);
}

void Launch::finish(Stream& stream, bool delivered) {
  if (meets_new_shape_) {
    os::SignalGuard reclaim;  // the driver has compiled on a thread of its own
    for (const NdRange& range : plan_.parts()) running_->compiled_shapes.note(shape_of(range));
  }
  // Some drivers print through the C library, whose buffer a Go program never flushes.
  if (!kernel_->has_fact(kSilent)) std::fflush(stdout);
  if (delivered) memory_.finish(*kernel_, stream);
}

}  // namespace gocl
