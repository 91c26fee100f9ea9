#include "program/signature.h"

#include "memory/image/shape.h"

namespace gocl {
namespace {

// Drivers differ in how they spell the same type.
std::string tidy_type_name(std::string name) {
  for (std::string_view noise : {"const ", "volatile ", "restrict ", "__global ", "__constant ", "__local ",
                                 "__read_only ", "__write_only ", "__read_write "}) {
    size_t at = name.find(noise);
    if (at == 0 || (at != name.npos && name[at - 1] == ' ')) name.erase(at, noise.size());
  }
  if (name.starts_with("unsigned ")) name.replace(0, 9, "u");
  if (name.starts_with("signed ")) name.erase(0, 7);
  constexpr std::string_view kVector = " __attribute__((ext_vector_type(";
  if (size_t at = name.find(kVector), end = name.find(")))"); at != name.npos && end != name.npos)
    name.erase(end, 3).erase(at, kVector.size());
  // A reference, in C++ for OpenCL, is passed as a pointer is.
  if (name.ends_with('&')) name.back() = '*';
  if (name.ends_with(" *")) name.erase(name.size() - 2, 1);
  return name;
}

// PoCL renames built-in functions with macros, which also catch a kernel or a parameter named step.
std::string source_name(std::string_view name) {
  return std::string(name.substr(name.starts_with("_cl_") ? 4 : 0));
}

std::string element_name(const Param& param) {
  return param.type_name.substr(0, param.type_name.size() - (param.type_name.ends_with('*') ? 1 : 0));
}

// Settles the kinds that go by a type's name. False if the name is no image's, sampler's or queue's.
bool settle_opaque(Param& param, std::string_view name) {
  bool is_image = param.kind == GOCL_PARAM_IMAGE && name.starts_with("image") && name.ends_with("_t");
  if (is_image) param.image_shape = std::ranges::find(kShapeTable, name, &ImageShape::name) - kShapeTable;
  if (name == "sampler_t") param.kind = GOCL_PARAM_SAMPLER;
  if (name == "queue_t") param.kind = GOCL_PARAM_QUEUE;
  return is_image || is_one_of(name, "sampler_t queue_t");
}

Param read_param(cl_kernel kernel, cl_uint index) {
  Param param;
  param.name = source_name(GOCL_TEXT(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME));
  std::string spelled = GOCL_TEXT(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  param.type_name = tidy_type_name(spelled);
  auto space = GOCL_INFO(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  auto access = GOCL_INFO(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  auto qualifiers = GOCL_INFO(cl_bitfield, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  // Intel's runtime calls a reference private.
  if (spelled.ends_with('&') && spelled.contains("__global ")) space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  bool has_access = access != CL_KERNEL_ARG_ACCESS_NONE && !param.type_name.ends_with('*');
  if ((qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) {
    param.kind = GOCL_PARAM_PIPE;
  } else if (has_access && builtin_type(param.type_name) == nullptr) {
    param.kind = GOCL_PARAM_IMAGE;
  } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    param.kind = space == CL_KERNEL_ARG_ADDRESS_GLOBAL  ? GOCL_PARAM_GLOBAL
                 : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? GOCL_PARAM_LOCAL
                                                        : GOCL_PARAM_CONSTANT;
  }
  param.readable = !has_access || access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  param.writable = has_access
                       ? access != CL_KERNEL_ARG_ACCESS_READ_ONLY
                       : param.kind != GOCL_PARAM_CONSTANT && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
  if (!settle_opaque(param, param.type_name)) param.type = builtin_type(element_name(param));
  return param;
}

Signature read_kernel(const Device& device, cl_program program, std::string_view name) {
  Signature signature{source_name(name), std::string(name), {}};
  try {
    OwnedKernel kernel = create_kernel(device, program, name);
    auto count = GOCL_INFO(cl_uint, clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i) signature.params.push_back(read_param(kernel.get(), i));
    if (count == 1 && signature.params[0].name == kDummyParam) signature.params.clear();
  } catch (const Error& error) {
    if (error.status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
      fail(GOCL_ERROR_UNSUPPORTED, {"the driver does not support argument info for kernel ", name,
                                    ", so its arguments could not be checked"});
    }
    if (error.code != GOCL_ERROR_BUILD) throw;
    signature.failure = error;
  }
  return signature;
}

// Resolves the typedefs and structs of the parameters, as far as this source declares them.
void resolve_types(Device& device, const Origin& origin, bool sole, Signatures& signatures) {
  std::optional<Declarations> declarations;
  std::map<std::pair<std::string, int>, std::vector<Param*>> waiting;
  for (Signature& kernel : signatures.kernels) {
    if (!sole && !origin.spec->input.contains(kernel.name)) continue;
    for (Param& param : kernel.params) {
      if (param.type != nullptr || param.kind == GOCL_PARAM_SAMPLER || settle_opaque(param, param.type_name))
        continue;
      if (!declarations) declarations.emplace(origin.spec->input);
      std::string name = element_name(param);
      if (settle_opaque(param, declarations->resolve({"", name})[0].type) || param.kind == GOCL_PARAM_IMAGE) {
        if (!device.quirks().misreads_typedef_images || param.kind == GOCL_PARAM_QUEUE) continue;
        device.hardware().lacks({"a typedef of an image or a sampler as a kernel's parameter (", param.name,
                                 " of ", kernel.name, ")"});
      }
      bool by_value = param.kind == GOCL_PARAM_VALUE || param.kind == GOCL_PARAM_PIPE;
      waiting[{name, by_value || param.type_name.ends_with('*') ? 0 : -1}].push_back(&param);
    }
  }
  if (waiting.empty() || !declarations) return;
  std::vector<Declared> requests;
  requests.reserve(waiting.size());
  for (const auto& [key, params] : waiting) requests.push_back({key.first, "", 0, key.second});
  auto types = probe_types(device, origin, *declarations, requests, signatures.types);
  for (size_t i = 0; i < types.size(); ++i) {
    for (Param* param : waiting[{requests[i].name, requests[i].pointers}]) param->type = types[i];
  }
}

}  // namespace

Signatures read_signatures(Device& device, const Compiled& program, const std::vector<Origin>& origins) {
  Signatures signatures;
  std::string names = kernel_names(device, program.handle.get());
  const OwnedProgram& described = program.described ? program.described : program.handle;
  for (std::string_view name : split(names, ';'))
    signatures.kernels.push_back(read_kernel(device, described.get(), name));
  std::string sources;
  for (const Origin& origin : origins) {
    resolve_types(device, origin, origins.size() == 1, signatures);
    sources += origin.spec->input;
  }
  const BuildSpec* sole = origins.size() == 1 ? origins[0].spec : nullptr;
  auto facts = prove_facts(sole != nullptr && sole->plain ? sources : std::string_view());
  std::map<std::string_view, uint64_t> arrays;
  for (const Signature& kernel : signatures.kernels) arrays[kernel.name] = 0;
  if (device.quirks().stacks_private_memory) bound_private_arrays(sources, arrays);
  for (Signature& kernel : signatures.kernels) {
    kernel.facts = facts[kernel.name].kernel;
    kernel.private_bytes = arrays[kernel.name];
    kernel.misreads_pictures = program.misreads_pictures;
    for (Param& param : kernel.params) {
      if (param.type == nullptr && param.has_type())
        param.type = signatures.types.add_unknown(element_name(param));
      if (!param.is_pointer() && param.kind != GOCL_PARAM_IMAGE) continue;
      param.facts = facts[kernel.name].params[param.name];
      if (param.is_pointer() && sole != nullptr && sole->trusts_const)
        param.facts |= param.writable ? kOnlyIndexed : kOnlyIndexed | kOnlyRead;
    }
  }
  return signatures;
}

}  // namespace gocl
