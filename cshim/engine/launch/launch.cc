#include "launch/launch.h"

#include <cstdio>

#include "base/os.h"
#include "launch/image.h"
#include "program/mapping_limit.h"

namespace gocl {
namespace {

constexpr uint64_t kBriefItems = 1 << 20;
constexpr uint64_t kFewestBusyItems = 20000;

size_t width_of(const NdRange& range) { return std::max({range.size[0], range.size[1], range.size[2]}); }

// Inlining may multiply a function's arrays, so they get only a part of the stack.
uint64_t largest_group_on_stack(const Signature& kernel) {
  constexpr uint64_t kForScalars = 128;
  static const uint64_t room = os::thread_stack_size() / 8;
  return std::max<uint64_t>(1, room / (kernel.private_bytes + kForScalars));
}

// What a CPU driver may compile a kernel for.
uint64_t shape_of(const NdRange& range) {
  uint64_t hash = hash_number(range.offset == Sizes{} ? 1 : 2, kHashSeed);
  for (size_t size : range.group) hash = hash_number(size, hash);
  return hash_number(width_of(range) < 65535 ? 1 : 2, hash);
}

}  // namespace

Launch::Launch(Runtime& runtime, const gocl_command& command, Mode mode)
    : runtime_(runtime), kernel_(command.kernel->kernel), mode_(mode) {
  if (command.kernel->runtime.get() != &runtime) refuse({"the kernel belongs to another device"});
  size_t params = kernel_->signature().params.size();
  if (mode == kExecute && params == 0) refuse({"the kernel has no parameter for its result"});
  check_count(command, params - (mode == kExecute ? 1 : 0));
  bindings.resize(params);
  for (size_t i = 0; i < command.arg_count; ++i) {
    const gocl_arg& arg = command.args[i];
    if (mode == kExecute && arg.access == GOCL_OUT)
      refuse_argument(*kernel_, i, "an output",
                      {"only the last parameter is an output here; use Run for more"});
    bind_argument(runtime, *kernel_, i, arg, bindings[i]);
    if (mode != kRun) bindings[i].access = GOCL_IN;
    if (bindings[i].memory && bindings[i].memory->svm() != nullptr && shared_.empty())
      shared_ = runtime.svm.all();
    if (mode == kExecute || (mode == kRehearse && bindings[i].memory)) bindings[i].is_apart = true;
    if (mode == kRehearse && bindings[i].memory &&
        (bindings[i].memory->is_pipe() || bindings[i].memory->svm() != nullptr)) {
      refuse_argument(*kernel_, i, describe_argument(arg), {"a pipe or SVM cannot be copied for tuning"});
    }
  }
  check_overlaps();
}

void Launch::check_count(const gocl_command& command, size_t wanted) const {
  if (command.arg_count == wanted) return;
  std::string list;
  for (size_t i = 0; i < wanted; ++i) {
    const Param& param = kernel_->signature().params[i];
    append(list, {i > 0 ? ", " : " (", param.name, " ", param.type_name, i + 1 == wanted ? ")" : ""});
  }
  bool few = command.arg_count < wanted;
  refuse_argument(*kernel_, std::min<size_t>(command.arg_count, wanted),
                  few ? "nothing" : describe_argument(command.args[wanted]),
                  {few ? "missing" : "one too many", ": the kernel takes ", wanted,
                   wanted == 1 ? " argument" : " arguments", list,
                   mode_ == kExecute ? " before its result" : "", ", got ", command.arg_count});
}

// A slice that no sub-buffer can cover runs on a copy, whose return would undo writes made beside it.
void Launch::check_overlaps() const {
  for (size_t i = 0; i < bindings.size(); ++i) {
    const Memory* memory = bindings[i].memory.get();
    if (memory == nullptr || memory->raw() != nullptr || memory->svm() != nullptr || !bindings[i].is_output())
      continue;
    for (const Binding& other : bindings) {
      if (!other.memory || !other.is_output() || !memory->overlaps(*other.memory)) continue;
      if (other.memory->offset() == memory->offset() && other.size == memory->size()) continue;
      refuse_argument(*kernel_, i, memory->describe(),
                      {"it overlaps another writable argument, so it must start at a multiple of ",
                       runtime_.device->hardware().base_alignment, " bytes"});
    }
  }
}

void Launch::plan(const gocl_grid& grid) {
  const Hardware& hardware = runtime_.device->hardware();
  PlanLimits limits{hardware.info, kernel_->info(),       kernel_->has_fact(kIgnoresGroups),
                    UINT64_MAX,    hardware.address_bits, !kernel_->has_fact(kLoopFree)};
  if (hardware.is_cpu() && grid.group[0] == 0) {
    // A group of its own may speed a 2D or 3D grid up several times, but saves a line only a second launch.
    uint64_t hash =
        hash_number(grid.size[0], hash_number(grid.size[1], hash_number(grid.size[2], kHashSeed)));
    limits.may_compile =
        !hardware.quirks.compiles_each_group_size || kernel_->is_regular(hash, grid.dims > 1 ? 8 : 1024);
  }
  if (hardware.quirks.stacks_private_memory)
    limits.largest_choice = largest_group_on_stack(kernel_->signature());
  largest_safe_group_ = limits.largest_choice;
  uint64_t local_memory = kernel_->info().local_memory;
  for (const Binding& binding : bindings) {
    if (binding.kind == GOCL_ARG_LOCAL) {
      local_memory += std::min<uint64_t>(binding.size, UINT64_MAX >> 16);
      limits.largest_choice = std::min(limits.largest_choice, binding.count());
    }
    if (binding.is_host()) count_host_memory(binding);
  }
  if (local_memory > hardware.info.local_memory) {
    refuse({"it needs ", local_memory, " bytes of local memory; the device's limit is ",
            hardware.info.local_memory});
  }
  plan_launch(grid, limits, plan_);
  groups = plan_.groups;
  on_host = on_host || runtime_.checks_overruns;
  brief = kernel_->has_fact(kLoopFree) && plan_.items <= kBriefItems;
}

// Equal for launches that are likely to take about as long as each other.
uint64_t Launch::fingerprint() const {
  uint64_t hash = hash_number(plan_.items, kHashSeed);
  for (const Binding& binding : bindings) hash = hash_bytes(binding.value, hash_number(binding.size, hash));
  return hash;
}

bool Launch::may_hold_thread() const { return runtime_.device->quirks().holds_its_caller && !brief; }

bool Launch::admit() {
  running_ = kernel_->inline_variant != nullptr && suits_inline_variant(bindings) ? kernel_->inline_variant
                                                                                  : kernel_.get();
  const Quirks& quirks = runtime_.device->quirks();

  for (size_t i = 0; quirks.confuses_variants && i < plan_.count; ++i) {
    const NdRange& range = plan_.ranges[i];
    // Kernels of other programs may share the subject, and what is loaded for them is not loaded for this.
    uint64_t kind = hash_number(range.offset == Sizes{} ? 0 : 1, running_->program_hash());
    if (turns_.at(i).try_take({running_->subject_for(range.group), kind, width_of(range)})) continue;
    left_device(false);
    return false;
  }
  return true;
}

void Launch::left_device(bool ran) {
  for (VariantLock& turn : turns_) turn.leave(ran);
  if (ran && began_ != 0) note_duration();
  if (!ran || !meets_new_shape_) return;
  os::SignalGuard reclaim;  // the driver has compiled on a thread of its own
  for (const NdRange& range : plan_.parts()) running_->compiled_shapes.note(shape_of(range));
}

void Launch::note_new_shapes() {
  const Quirks& quirks = runtime_.device->quirks();
  for (const NdRange& range : plan_.parts()) {
    if (!quirks.compiles_each_group_size || running_->compiled_shapes.has(shape_of(range))) continue;
    require_linker(*runtime_.device);
    if (quirks.never_unloads_variants) reserve_mappings_for_variant();
    meets_new_shape_ = true;
  }
}

void Launch::start(Stream& stream) {
  if (plan_.items == 0) return;
  note_new_shapes();
  // A cancelled call must wait for a kernel that writes the caller's memory. So that is allowed only
  // where the same launch has just been quick; a slow one hardly notices a copy.
  bool is_cpu = runtime_.device->hardware().is_cpu();
  if ((is_cpu || !brief) && !meets_new_shape_) {
    fingerprint_ = fingerprint();
    was_quick = kernel_->forecast.is_quick(fingerprint_, began_ = now());
    if (is_cpu && kernel_->busy_launches.has(fingerprint_)) stream.never_spin();
  }
  bool may_block = !stream.options().abandonable || (was_quick && !stream.is_run_by_stand_in);

  memory_.prepare({runtime_, *kernel_, plan_, stream, may_block, is_inline()});
  Kernel::Lease instance = running_->borrow();
  instance->buffers.resize(bindings.size());
  for (cl_uint i = 0; i < bindings.size(); ++i) {
    const Memory* memory = bindings[i].memory.get();
    bool direct = memory != nullptr && memory->is_buffer() && memory->svm() == nullptr &&
                  memory->raw() == memory_.mem(i) && !runtime_.device->plain_only;
    uint64_t serial = direct ? memory->serial() : 0;
    if (std::exchange(instance->buffers[i], 0) != serial || !direct)
      set_argument(instance->handle.get(), i, memory_.mem(i));
    instance->buffers[i] = serial;
  }
  runtime_.device->stats().add(&gocl_stats::launches);
  for (const NdRange& range : plan_.parts()) {
    stream.enqueue([&](cl_command_queue queue, cl_event* event) {
      GOCL_CALL(clEnqueueNDRangeKernel, queue, instance->handle.get(), plan_.dims,
                range.offset == Sizes{} ? nullptr : range.offset.data(), range.size.data(),
                range.group.data(), 0, nullptr, event);
    });
  }
  instance = {};
  if (meets_new_shape_) runtime_.device->stats().add(&gocl_stats::cold_launches);
  if (is_inline()) runtime_.device->stats().add(&gocl_stats::inline_image_launches);
  memory_.collect(stream);
}

void Launch::set_argument(cl_kernel instance, cl_uint index, cl_mem mem) {
  const Binding& binding = bindings[index];
  if (binding.kind == GOCL_ARG_VALUE) {
    cl_int status = api.clSetKernelArg(instance, index, binding.value.size(), binding.value.data());
    const gocl_type& type = *kernel_->signature().params[index].type;
    // rusticl 22.3 measures some structs without all of the padding at their end.
    if (status == CL_INVALID_ARG_SIZE && type.field_count > 0) {
      const gocl_field& last = type.fields[type.field_count - 1];
      size_t unpadded = last.offset + std::max<uint64_t>(last.count, 1) * last.type->size;
      for (size_t size = unpadded; status == CL_INVALID_ARG_SIZE && size < type.size; ++size)
        status = api.clSetKernelArg(instance, index, size, binding.value.data());
    }
    check(status, "clSetKernelArg");
  } else if (binding.kind == GOCL_ARG_LOCAL) {
    GOCL_CALL(clSetKernelArg, instance, index, binding.size, nullptr);
  } else if (is_inline() && binding.is_image()) {
    GOCL_CALL(clSetKernelArg, instance, index, sizeof(InlineImage), &memory_.inline_image(index));
  } else if (is_inline() && binding.kind == GOCL_ARG_SAMPLER) {
    auto mask = static_cast<cl_int>(binding.size | GOCL_SAMPLE_NEAREST);
    GOCL_CALL(clSetKernelArg, instance, index, sizeof mask, &mask);
  } else if (binding.kind == GOCL_ARG_SAMPLER) {
    cl_sampler sampler = runtime_.samplers.get(*runtime_.device, binding.size);
    GOCL_CALL(clSetKernelArg, instance, index, sizeof(cl_sampler), static_cast<void*>(&sampler));
  } else if (binding.memory && binding.memory->svm() != nullptr) {
    GOCL_CALL(clSetKernelArgSVMPointer, instance, index, binding.memory->svm());
    // It may hold pointers into any other.
    std::vector<std::shared_ptr<Storage>> living = runtime_.svm.all();
    std::vector<void*> all;
    all.reserve(living.size());
    for (const auto& storage : living) all.push_back(storage->block->svm());
    shared_.swap(living);
    GOCL_CALL(clSetKernelExecInfo, instance, CL_KERNEL_EXEC_INFO_SVM_PTRS, all.size() * sizeof(void*),
              static_cast<void*>(all.data()));
  } else {
    GOCL_CALL(clSetKernelArg, instance, index, sizeof(cl_mem), static_cast<void*>(&mem));
  }
}

void Launch::note_duration() {
  // On a CPU: too soon to be worth cancelling, or no slower than a few copies of its arguments. Elsewhere:
  // within the time that a wait would spin anyway.
  Nanos took = now() - began_;
  Nanos quick = runtime_.device->hardware().is_cpu()
                    ? std::max<Nanos>(50 * kMillisecond, static_cast<Nanos>(host_bytes / 2))
                    : kMillisecond;
  kernel_->forecast.note(fingerprint_, began_, took, quick);
  // A small launch that was slow may only have waited, for others or for a core to wake.
  bool is_busy = plan_.items >= kFewestBusyItems
                     ? took > 40 * kMicrosecond
                     : took > 65 * kMicrosecond && plan_.groups > 1 && runtime_.device->has_one_job();
  kernel_->busy_launches.set(fingerprint_, is_busy);
}

void Launch::finish() {
  // Some drivers print through the C library, whose buffer a Go program never flushes.
  if (!kernel_->has_fact(kSilent)) std::fflush(stdout);
  memory_.finish(*kernel_);
}

void rethrow_for(std::string_view name) {
  Error error = current_error();
  error.message = cat({name, ": ", error.message});
  throw std::move(error);
}

}  // namespace gocl
