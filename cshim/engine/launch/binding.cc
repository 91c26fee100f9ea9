#include "launch/binding.h"

namespace gocl {
namespace {

const char* what_it_takes(const Param& param) {
  if (param.is_pointer()) return "a slice or a buffer";
  if (param.kind == GOCL_PARAM_LOCAL) return "local memory (gocl_local)";
  if (param.kind == GOCL_PARAM_IMAGE) return "an image";
  if (param.kind == GOCL_PARAM_SAMPLER) return "a sampler";
  if (param.kind == GOCL_PARAM_QUEUE) return "the device's queue";
  return param.kind == GOCL_PARAM_PIPE ? "a pipe" : "a value";
}

bool accepts(const Param& param, const gocl_arg& arg, const Memory* memory) {
  auto takes_image = [&](uint32_t shape) {
    return param.kind == GOCL_PARAM_IMAGE && param.image_shape == shape;
  };
  if (arg.kind == GOCL_ARG_VALUE) return param.kind == GOCL_PARAM_VALUE;
  if (arg.kind == GOCL_ARG_NULL || arg.kind == GOCL_ARG_SLICE) return param.is_pointer();
  if (arg.kind == GOCL_ARG_LOCAL) return param.kind == GOCL_PARAM_LOCAL;
  if (arg.kind == GOCL_ARG_SAMPLER) return param.kind == GOCL_PARAM_SAMPLER;
  if (arg.kind == GOCL_ARG_DEVICE_QUEUE) return param.kind == GOCL_PARAM_QUEUE;
  if (arg.kind == GOCL_ARG_PICTURE) return takes_image(GOCL_IMAGE_2D);
  if (arg.kind != GOCL_ARG_MEMORY) return false;
  if (memory->is_image()) return takes_image(memory->block().spec().image.shape);
  return memory->is_pipe() ? param.kind == GOCL_PARAM_PIPE : param.is_pointer();
}

// Refuses with what match(type) says against the parameter's type.
void require_match(const Param& param, auto match) {
  std::string fault = match(*param.type);
  if (fault.empty()) return;
  bool may_be_signed = param.signless && is_integer(param.type->scalar) && !is_signed(param.type->scalar);
  if (!may_be_signed || !match(*number_type(param.type->scalar - 1, param.type->lanes)).empty())
    refuse({fault});
}

void bind_elements(Runtime& runtime, Kernel& kernel, const Param& param, const gocl_type& given,
                   Binding& binding) {
  require_match(param, [&](const gocl_type& type) {
    return match_elements(type, given, binding.size, kernel.accepted_layouts);
  });
  binding.element_size = is_void(*param.type) ? given.size : param.type->size;
  binding.element = param.type;
  if (is_void(*param.type))
    binding.element = is_number(given) ? number_type(given.scalar, 1) : binding.types.copy(given);
  uint64_t limit = runtime.device->info().constant_memory;
  if (param.kind == GOCL_PARAM_CONSTANT && binding.size > limit && !runtime.device->hardware().is_cpu())
    refuse(
        {binding.size, " bytes exceed the device's ", limit, " of constant memory; declare it global const"});
}

void bind_checked(Runtime& runtime, Kernel& kernel, const Param& param, const gocl_arg& arg,
                  Binding& binding) {
  if (arg.kind == GOCL_ARG_FOREIGN) refuse({static_cast<const char*>(arg.data)});
  if (arg.kind == GOCL_ARG_MEMORY) binding.memory = memory_of(runtime, arg);
  if (!accepts(param, arg, binding.memory.get()))
    refuse({"wants ", what_it_takes(param), ", got ", describe_argument(arg)});
  if (arg.access > GOCL_OUT) refuse({"unknown access ", arg.access});
  if (arg.access == GOCL_OUT && !param.writable)
    refuse({"the kernel cannot write it, so it cannot be an output"});
  binding.kind = arg.kind;
  binding.access = param.writable ? arg.access : uint32_t{GOCL_IN};
  // `const` promises nothing, as a kernel can cast it away.
  binding.writes =
      param.is_pointer() ? (param.facts & kOnlyRead) == 0 || arg.access == GOCL_OUT : param.writable;
  binding.is_apart = arg.access == GOCL_IN;
  if (arg.kind == GOCL_ARG_VALUE) {
    const void* value = value_of(arg);
    require_match(param, [&](const gocl_type& type) {
      return convert_value(type, *arg.type, value, kernel.accepted_layouts, binding.value);
    });
  } else if (arg.kind == GOCL_ARG_SLICE || arg.kind == GOCL_ARG_LOCAL) {
    binding.size = size_of_elements(arg.type, arg.count, "it");
    if (arg.kind == GOCL_ARG_LOCAL && arg.count == 0) refuse({"local memory needs at least one element"});
    if (arg.kind == GOCL_ARG_SLICE && arg.count > 0 && arg.data == nullptr) refuse({"the slice has no data"});
    if (arg.kind == GOCL_ARG_SLICE) runtime.pool->check_size(binding.size);
    if (arg.kind == GOCL_ARG_SLICE) binding.host = static_cast<std::byte*>(arg.data);
    bind_elements(runtime, kernel, param, *arg.type, binding);
  } else if (arg.kind == GOCL_ARG_MEMORY) {
    binding.size = binding.memory->size();
    if (binding.memory->is_image())
      return check_image_functions(kernel, param, binding.memory->block().spec().image);
    bind_elements(runtime, kernel, param, *binding.memory->type(), binding);
  } else if (arg.kind == GOCL_ARG_SAMPLER) {
    if (const char* fault = Samplers::fault_of(arg.count)) refuse({fault});
    binding.size = arg.count;
  } else if (arg.kind == GOCL_ARG_PICTURE) {
    bind_picture(runtime, kernel, param, arg, binding);
  }
}

}  // namespace

void bind_argument(Runtime& runtime, Kernel& kernel, size_t index, const gocl_arg& arg, Binding& binding) {
  const Param& param = kernel.signature().params[index];
  try {
    bind_checked(runtime, kernel, param, arg, binding);
  } catch (Error& error) {
    if (error.code == GOCL_ERROR_INVALID)
      refuse_argument(kernel, index, describe_argument(arg), {error.message});
    error.message =
        cat({"argument ", index + 1, " (", param.name, " ", param.type_name, "): ", error.message});
    throw;
  }
}

void refuse_argument(const Kernel& kernel, size_t index, std::string_view got, Pieces why) {
  const std::vector<Param>& params = kernel.signature().params;
  Error error{GOCL_ERROR_ARGUMENT, cat({"argument ", index + 1})};
  error.kernel = kernel.signature().name;
  error.index = static_cast<int>(index);
  error.got = got;
  if (index < params.size()) {
    error.param = params[index].name;
    error.wanted = params[index].type_name;
    append(error.message, {" (", error.param, " ", error.wanted, ")"});
  }
  append(error.message, {": ", cat(why)});
  throw std::move(error);
}

std::string describe_argument(const gocl_arg& arg) {
  const char* type = arg.type != nullptr ? name_of(*arg.type) : "an unsupported value";
  if (arg.kind == GOCL_ARG_NULL) return "a null pointer";
  if (arg.kind == GOCL_ARG_SLICE) return cat({"[]", type});
  if (arg.kind == GOCL_ARG_LOCAL) return cat({"local memory of ", type});
  if (arg.kind == GOCL_ARG_PICTURE) return "a 2D image";
  if (arg.kind == GOCL_ARG_SAMPLER) return "a sampler";
  if (arg.kind == GOCL_ARG_DEVICE_QUEUE) return "the device's queue";
  if (arg.kind != GOCL_ARG_MEMORY) return type;
  const auto* handle = static_cast<const gocl_memory*>(arg.data);
  return handle != nullptr ? handle->memory->describe() : "a null handle";
}

const Memory::Ptr& memory_of(const Runtime& runtime, const gocl_arg& arg) {
  const auto* handle = static_cast<const gocl_memory*>(arg.data);
  if (handle == nullptr) refuse({"the memory handle is null"});
  if (handle->runtime.get() != &runtime) refuse({handle->memory->describe(), " belongs to another device"});
  handle->memory->require_contents();
  return handle->memory;
}

}  // namespace gocl
