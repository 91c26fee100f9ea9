//go:build ignore

#include "program_compile.h"

#include "os.h"
#include "program_log.h"

namespace gocl {
namespace {

std::string compiler_flags(Device& device, const std::string& flags) {
  return cat({"-cl-kernel-arg-info ", device.quirks().quiet_flags, flags});
}

// Returns the log of a step that ended with `status`, or throws it.
std::string conclude(Device& device, cl_program program, cl_int status, const char* call,
                     const std::string& flags, std::string_view source) {
  if (status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
      status == CL_INVALID_LINKER_OPTIONS) {
    fail(GOCL_ERROR_BUILD, {"the compiler does not accept the options", flags});
  }
  bool rejected = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                  status == CL_LINK_PROGRAM_FAILURE;
  if (!rejected) check(status, call);
  std::string log =
      program != nullptr ? GOCL_TEXT(clGetProgramBuildInfo, program, device.id(), CL_PROGRAM_BUILD_LOG) : "";
  log = apply_line_directives(log, source);
  if (!rejected) return log;
  if (log.empty())
    log = status == CL_LINK_PROGRAM_FAILURE ? "a function may be missing or defined twice"
                                            : "the driver gave no log";
  BuildLog parsed(log);
  // With nothing to point at in the source, the options may be at fault.
  std::string options = parsed.view().diagnostic_count == 0 && !trim(flags).empty() ? " with" + flags : "";
  throw Error{
      GOCL_ERROR_BUILD,
      cat({status == CL_LINK_PROGRAM_FAILURE ? "link" : "build", options, " failed:", parsed.summary()}),
      log};
}

OwnedProgram create_spirv(Device& device, const Recipe& recipe) {
  device.hardware().require(GOCL_HAS_SPIRV, "SPIR-V");
  OwnedProgram program(
      GOCL_CREATE(clCreateProgramWithIL, device.context(), recipe.input.data(), recipe.input.size()));
  for (const gocl_spec_constant& constant : recipe.spec_constants) {
    auto set = api.clSetProgramSpecializationConstant;
    cl_int status = set != nullptr ? set(program.get(), constant.id, constant.size, constant.value)
                                   : CL_INVALID_OPERATION;
    if (status == CL_INVALID_OPERATION) device.hardware().require(0, "specialisation constants");
    if (status == CL_INVALID_SPEC_ID || status == CL_INVALID_VALUE) {
      refuse({"the module has no specialisation constant ", constant.id, " of ", constant.size, " bytes"});
    }
    check(status, "clSetProgramSpecializationConstant");
  }
  return program;
}

OwnedProgram create_builtin(Device& device, const std::string& names) {
  const std::string& known = device.hardware().builtin_kernels;
  if (names.empty()) refuse({"no built-in kernel was named"});
  for (std::string_view name : split(names, ';')) {
    if (contains(cat({";", known, ";"}), cat({";", name, ";"}))) continue;
    device.hardware().require(
        0, cat({"the built-in kernel ", name, " (it has ", known.empty() ? "none" : known, ")"}));
  }
  cl_device_id id = device.id();
  return OwnedProgram(
      GOCL_CREATE(clCreateProgramWithBuiltInKernels, device.context(), 1, &id, names.c_str()));
}

OwnedProgram create_program(Device& device, const Recipe& recipe) {
  if (recipe.from == GOCL_FROM_SPIRV) return create_spirv(device, recipe);
  if (recipe.from == GOCL_FROM_BUILTIN) return create_builtin(device, recipe.input);
  const char* text = recipe.input.c_str();
  return OwnedProgram(GOCL_CREATE(clCreateProgramWithSource, device.context(), 1, &text, nullptr));
}

// NVIDIA writes assembly that it cannot read for the argument info of a kernel with no parameters.
Compiled compile_without_info(Device& device, const Recipe& recipe) {
  cl_device_id id = device.id();
  OwnedProgram program = create_program(device, recipe);
  std::string flags = cat({device.quirks().quiet_flags, recipe.flags});
  cl_int status = api.clBuildProgram(program.get(), 1, &id, flags.c_str(), nullptr, nullptr);
  std::string log = conclude(device, program.get(), status, "clBuildProgram", recipe.flags, recipe.input);
  Recipe stand_in = recipe;
  std::string names = GOCL_TEXT(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
  for (std::string_view name : split(names, ';')) {
    OwnedKernel kernel(GOCL_CREATE(clCreateKernel, program.get(), std::string(name).c_str()));
    if (GOCL_INFO(cl_uint, clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS) > 0) continue;
    stand_in.input.insert(0, cat({"#define ", name, "(...) ", name, "(int ", kStandInParam, ")\n"}));
  }
  OwnedProgram described = create_program(device, stand_in);
  GOCL_CALL(clBuildProgram, described.get(), 1, &id, compiler_flags(device, recipe.flags).c_str(), nullptr,
            nullptr);
  return {std::move(program), std::move(log), std::move(described)};
}

}  // namespace

Compiled compile(Device& device, const Recipe& recipe) {
  os::SignalGuard signals;
  if (recipe.compile_only) device.hardware().require(GOCL_HAS_LINKER, "separate compilation");
  OwnedProgram program = create_program(device, recipe);
  cl_device_id id = device.id();
  std::string flags = compiler_flags(device, recipe.flags);
  cl_int status =
      recipe.compile_only
          ? api.clCompileProgram(program.get(), 1, &id, flags.c_str(), 0, nullptr, nullptr, nullptr, nullptr)
          : api.clBuildProgram(program.get(), 1, &id, flags.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE && recipe.from == GOCL_FROM_SOURCE &&
      contains(GOCL_TEXT(clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG),
               "Parsing error near '}'")) {
    return compile_without_info(device, recipe);
  }
  // The specification says that built-in kernels need no build, and PoCL that they do.
  if (recipe.from == GOCL_FROM_BUILTIN && status == CL_INVALID_OPERATION) return {std::move(program), ""};
  if (recipe.from == GOCL_FROM_BUILTIN && status == CL_BUILD_PROGRAM_FAILURE) {
    device.hardware().require(
        0, cat({"the built-in kernels ", recipe.input, ": its driver lists them but cannot build them"}));
  }
  std::string log =
      conclude(device, program.get(), status, recipe.compile_only ? "clCompileProgram" : "clBuildProgram",
               recipe.flags, recipe.from == GOCL_FROM_SOURCE ? std::string_view(recipe.input) : "");
  return {std::move(program), std::move(log)};
}

Compiled link(Device& device, const std::vector<cl_program>& objects, const std::string& flags) {
  os::SignalGuard signals;
  cl_device_id id = device.id();
  cl_int status = CL_SUCCESS;
  std::string all = cat({device.quirks().link_flags, flags});
  OwnedProgram program(api.clLinkProgram(device.context(), 1, &id, all.c_str(), objects.size(),
                                         objects.data(), nullptr, nullptr, &status));
  std::string log = conclude(device, program.get(), status, "clLinkProgram", " " + flags, "");
  return {std::move(program), std::move(log)};
}

std::string binary_of(cl_program program) {
  os::SignalGuard signals;
  std::string binary(GOCL_INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  if (binary.empty()) fail(GOCL_ERROR_UNSUPPORTED, {"the driver has no binary for this program"});
  char* bytes = binary.data();
  GOCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes),
            nullptr);
  return binary;
}

OwnedProgram load_binary(Device& device, std::string_view binary, const std::string& flags) {
  os::SignalGuard signals;
  cl_device_id id = device.id();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  size_t size = binary.size();
  OwnedProgram program(
      GOCL_CREATE(clCreateProgramWithBinary, device.context(), 1, &id, &size, &bytes, nullptr));
  GOCL_CALL(clBuildProgram, program.get(), 1, &id, compiler_flags(device, flags).c_str(), nullptr, nullptr);
  return program;
}

}  // namespace gocl
