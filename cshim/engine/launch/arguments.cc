// Checks a launch's arguments, and hands them to the driver.
#include "launch/launch.h"

namespace gocl {

Launch::Launch(Runtime& runtime, const gocl_command& command, Mode mode)
    : runtime_(runtime), kernel_(command.kernel->kernel) {
  if (command.kernel->runtime.get() != &runtime) refuse({"the kernel belongs to another device"});
  if (!command.kernel->program->was_used)
    command.kernel->program->was_used = true;  // read by all, seldom written
  size_t params = kernel_->signature().params.size();
  if (mode == kExecute && params == 0) refuse({"the kernel has no parameter for its result"});
  check_count(command, params - (mode == kExecute ? 1 : 0), mode);
  bindings.resize(params);
  for (size_t i = 0; i < command.arg_count; ++i) {
    const gocl_arg& arg = command.args[i];
    if (mode == kExecute && arg.access == GOCL_OUT)
      refuse_argument(*kernel_, i, "an output",
                      {"only the last parameter is an output here; use gocl_run for more"});
    bind_argument(runtime, *kernel_, i, arg, bindings[i]);
    if (mode != kRun) bindings[i].access = GOCL_IN;
    const Memory* memory = bindings[i].memory.get();
    bool is_svm = memory != nullptr && memory->svm() != nullptr;
    if (is_svm && !svm_) svm_.emplace(*runtime.svm);
    if (mode == kExecute || (mode == kTrial && memory != nullptr)) bindings[i].is_apart = true;
    if (memory != nullptr && memory->flags() != 0) check_access(i);
    // It cannot be copied to a better place, as pointers may lead into it.
    if (is_svm && memory->offset() % std::max<uint64_t>(bindings[i].element->align, 1) != 0)
      refuse_argument(*kernel_, i, memory->describe(),
                      {"a slice of SVM must start at a multiple of ", bindings[i].element->align,
                       " bytes for it, not at ", memory->offset()});
    if (arg.kind == GOCL_ARG_DEVICE_QUEUE)
      runtime.device->hardware().require(GOCL_HAS_DEVICE_QUEUE, "device-side queues");
    if (mode == kTrial && memory != nullptr && (memory->is_pipe() || is_svm))
      refuse_argument(*kernel_, i, describe_argument(arg), {"a pipe or SVM cannot be copied for tuning"});
  }
  check_overlaps();
}

void Launch::check_count(const gocl_command& command, size_t wanted, Mode mode) const {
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
                   mode == kExecute ? " before its result" : "", ", got ", command.arg_count});
}

// A driver need not notice that a kernel breaks the flags with which another library made its memory.
void Launch::check_access(size_t index) const {
  const Memory& memory = *bindings[index].memory;
  const Param& param = kernel_->signature().params[index];
  if ((memory.flags() & CL_MEM_READ_ONLY) != 0 && bindings[index].is_output())
    refuse_argument(*kernel_, index, memory.describe(),
                    {"its cl_mem is CL_MEM_READ_ONLY, so the parameter must be const or read_only"});
  if ((memory.flags() & CL_MEM_WRITE_ONLY) != 0 && (memory.is_image() ? param.readable : !param.writable))
    refuse_argument(*kernel_, index, memory.describe(),
                    {"its cl_mem is CL_MEM_WRITE_ONLY, so a kernel cannot read it"});
}

void Launch::check_overlaps() const {
  for (size_t i = 0; i < bindings.size(); ++i) {
    const Memory* memory = bindings[i].memory.get();
    if (memory == nullptr || !bindings[i].is_output()) continue;
    for (size_t j = 0; memory->is_image() && j < bindings.size(); ++j) {
      const Param& param = kernel_->signature().params[j];
      if (j != i && param.readable && bindings[j].memory && memory->overlaps(*bindings[j].memory))
        refuse_argument(*kernel_, i, memory->describe(),
                        {"the same image is read as ", param.name, "; write to another image"});
    }
    if (memory->raw() != nullptr || memory->svm() != nullptr) continue;
    // It may run on a copy, whose return would undo writes made beside it.
    for (const Binding& other : bindings) {
      if (!other.memory || !other.is_output() || !memory->overlaps(*other.memory)) continue;
      if (other.memory->offset() == memory->offset() && other.size == memory->size()) continue;
      refuse_argument(*kernel_, i, memory->describe(),
                      {"it overlaps another writable argument, so it must start at a multiple of ",
                       runtime_.device->hardware().base_alignment, " bytes"});
    }
  }
}

void Launch::set_arguments(Kernel::Instance& instance) {
  instance.buffers.resize(bindings.size());
  for (cl_uint i = 0; i < bindings.size(); ++i) {
    // A driver takes its time over an argument, even one that has not changed.
    uint64_t serial = runtime_.device->plain_only || is_inline() ? 0 : memory_.serial(i);
    if (std::exchange(instance.buffers[i], 0) != serial || serial == 0)
      set_argument(instance.handle.get(), i, memory_.mem(i));
    instance.buffers[i] = serial;
  }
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
    set_object_argument(instance, index, runtime_.samplers.get(*runtime_.device, binding.size));
  } else if (binding.kind == GOCL_ARG_DEVICE_QUEUE) {
    set_object_argument(instance, index, runtime_.device->device_queue());
  } else if (binding.memory && binding.memory->svm() != nullptr) {
    GOCL_CALL(clSetKernelArgSVMPointer, instance, index, binding.memory->svm());
    // It may hold pointers into any other.
    std::vector<void*> all = svm_ ? svm_->reachable() : std::vector<void*>();
    GOCL_CALL(clSetKernelExecInfo, instance, CL_KERNEL_EXEC_INFO_SVM_PTRS, all.size() * sizeof(void*),
              static_cast<void*>(all.data()));
  } else {
    set_object_argument(instance, index, mem);
  }
}

}  // namespace gocl
