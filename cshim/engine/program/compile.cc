#include "program/compile.h"

#include <random>

#include "program/log.h"
#include "program/remote.h"

namespace gocl {
namespace {

constexpr std::string_view kWithInfo = " -cl-kernel-arg-info";

// A step of a build that the driver has taken, whether it worked or not.
struct Attempt {
  Attempt(Device& device, OwnedProgram made, cl_int result, const char* name)
      : program(std::move(made)), status(result), call(name) {
    if (program && (status == CL_SUCCESS || is_rejected()))
      log = GOCL_TEXT(clGetProgramBuildInfo, program.get(), device.id(), CL_PROGRAM_BUILD_LOG);
  }

  bool is_rejected() const {
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE;
  }
  bool refuses_options() const {
    return status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
           status == CL_INVALID_LINKER_OPTIONS;
  }
  // Some drivers refuse an option by failing the build, with nothing to point at in the source.
  bool may_blame_options() const {
    return refuses_options() ||
           (is_rejected() && !lacks_argument_info() && BuildLog(log).view().diagnostic_count == 0);
  }
  // NVIDIA writes assembly that it cannot read for the argument info of a kernel with no parameters.
  bool lacks_argument_info() const { return is_rejected() && log.contains("Parsing error near '}'"); }

  // Throws the log of a step that did not work.
  Compiled conclude(const std::string& flags) {
    if (refuses_options()) fail(GOCL_ERROR_BUILD, {"the compiler does not accept the options", flags});
    if (status == CL_SUCCESS) return {std::move(program), log};
    if (!is_rejected()) fail_call(status, call);
    bool links = status == CL_LINK_PROGRAM_FAILURE;
    if (log.empty()) log = links ? "a function may be missing or defined twice" : "the driver gave no log";
    std::string options = may_blame_options() && !trim(flags).empty() ? " with" + flags : "";
    throw Error{GOCL_ERROR_BUILD,
                cat({links ? "link" : "build", options, " failed:", BuildLog(log).summary()}), log};
  }

  OwnedProgram program;
  cl_int status;
  const char* call;
  std::string log;
};

OwnedProgram create_source(Device& device, const char* text) {
  return OwnedProgram(GOCL_CREATE(clCreateProgramWithSource, device.context(), 1, &text, nullptr));
}

OwnedProgram create_spirv(Device& device, const BuildSpec& spec) {
  device.hardware().require(GOCL_HAS_SPIRV, "SPIR-V");
  OwnedProgram program(
      GOCL_CREATE(clCreateProgramWithIL, device.context(), spec.input.data(), spec.input.size()));
  for (const gocl_spec_constant& constant : spec.spec_constants) {
    auto set = api.clSetProgramSpecializationConstant;
    cl_int status = set.direct != nullptr || device.is_isolated()
                        ? set(program.get(), constant.id, constant.size, constant.value)
                        : CL_INVALID_OPERATION;
    if (status == CL_INVALID_OPERATION) device.hardware().lacks({"specialisation constants"});
    if (status == CL_INVALID_SPEC_ID || status == CL_INVALID_VALUE)
      refuse({"the module has no specialisation constant ", constant.id, " of ", constant.size, " bytes"});
    check(status, "clSetProgramSpecializationConstant");
  }
  return program;
}

OwnedProgram create_builtin(Device& device, const std::string& names) {
  const std::string& known = device.hardware().builtin_kernels;
  if (names.empty()) refuse({"no built-in kernel was named"});
  for (std::string_view name : split(names, ';')) {
    if (is_one_of(name, known, ';')) continue;
    device.hardware().lacks({"the built-in kernel ", name, " (it has ", known.empty() ? "none" : known, ")"});
  }
  cl_device_id id = device.id();
  return OwnedProgram(
      GOCL_CREATE(clCreateProgramWithBuiltInKernels, device.context(), 1, &id, names.c_str()));
}

Attempt attempt_once(Device& device, OwnedProgram program, bool compile_only, const std::string& flags) {
  cl_device_id id = device.id();
  cl_program raw = program.get();
  cl_int status =
      compile_only ? api.clCompileProgram(raw, 1, &id, flags.c_str(), 0, nullptr, nullptr, nullptr, nullptr)
                   : api.clBuildProgram(raw, 1, &id, flags.c_str(), nullptr, nullptr);
  return {device, std::move(program), status, compile_only ? "clCompileProgram" : "clBuildProgram"};
}

// Any release of a driver may refuse options that it does not document. Clears them if a source with no fault
// does not build with them.
bool drop_if_refused(Device& device, std::string& options) {
  if (options.empty()) return false;
  OwnedProgram faultless = create_source(device, "kernel void k(global int* x) {}");
  if (!attempt_once(device, std::move(faultless), false, options).may_blame_options()) return false;
  journal::note(GOCL_RECORD_INFO, device.hardware().name, "compiler option dropped", options);
  options.clear();
  return true;
}

Attempt attempt(Device& device, OwnedProgram program, bool compile_only, const std::string& flags,
                std::string& quiet_flags) {
  Attempt built = attempt_once(device, std::move(program), compile_only, quiet_flags + flags);
  if (!built.may_blame_options() || !drop_if_refused(device, quiet_flags)) return built;
  return attempt_once(device, std::move(built.program), compile_only, flags);
}

// Builds a program that was not made from source.
Attempt attempt(Device& device, OwnedProgram program, const std::string& flags) {
  std::string quiet_flags(device.quirks().quiet_flags);
  return attempt(device, std::move(program), false, cat({kWithInfo, flags}), quiet_flags);
}

void check_name(const Device& device, std::string_view name) {
  if (size_t longest = device.quirks().longest_kernel_name; name.size() > longest)
    device.hardware().lacks({"a kernel's name of over ", longest, " bytes (", name.substr(0, 32), "...)"});
}

// Puts a build spec's source where the device's compiler can read it.
class SourceBuild {
 public:
  SourceBuild(Device& device, const BuildSpec& spec) : device_(device), spec_(spec), flags_(spec.flags) {
    const Quirks& quirks = device.quirks();
    bool marks_missing = quirks.prints_on_missing_include && !names_a_file_;
    if (is_bundle(spec.input))
      mirror_.emplace(marks_missing ? with_missing_includes_as_errors(spec.input) : spec.input);
    if (mirror_ && quirks.compiles_remotely) {
      joined_.emplace(*mirror_);
    } else if (mirror_) {
      flags_ += mirror_->include_flags();
      if (!quirks.working_folder_flags.empty() && !names_a_file_ && !mirror_->empty_folder().contains(" "))
        working_folder_flags_ = cat({quirks.working_folder_flags, mirror_->empty_folder()});
    }
  }

  Compiled run() {
    // The last try has no prelude, so the log of a source that is at fault does not speak of one.
    std::vector<std::string> preludes = integer_image_preludes(device_, spec_.input);
    for (size_t i = 0;; ++i) {
      std::string prelude = i < preludes.size() ? preludes[i] : "";
      Attempt built = build(prelude, cat({kWithInfo, flags_}));
      if (built.is_rejected() && !built.lacks_argument_info() && !prelude.empty()) continue;
      Compiled compiled =
          built.lacks_argument_info() ? build_without_info(prelude) : built.conclude(spec_.flags);
      compiled.misreads_pictures = i > 0 && prelude.empty();
      return compiled;
    }
  }

 private:
  Attempt build(const std::string& prelude, const std::string& flags) {
    for (;;) {
      // Compilers look in the working folder unasked. One that cannot be kept from it gets no #include.
      if (mirror_ && !joined_ && !names_a_file_ && working_folder_flags_.empty() &&
          mirror_->is_hidden_by_working_folder())
        joined_.emplace(*mirror_);
      std::string text = device_.quirks().quotes_by_line_number ? comment_by_line_number(spec_.input) : "";
      append(text, {prelude, joined_ ? joined_->text() : mirror_ ? mirror_->source() : spec_.input});
      // A driver's own cache may not notice a change to a file that the text does not hold.
      if (!spec_.complete) append(text, {"\n// ", std::random_device()(), " ", now(), "\n"});
      Attempt built = attempt(device_, create_source(device_, text.c_str()), spec_.compile_only,
                              working_folder_flags_ + flags, quiet_flags_);
      if (built.may_blame_options() && drop_if_refused(device_, working_folder_flags_)) continue;
      if (built.status != CL_SUCCESS && joined_ && joined_->add_reported(built.log)) continue;
      built.log = apply_line_directives(built.log, [&](const std::string& name) -> std::string_view {
        if (is_one_of(name, "<kernel> input.cl") && !spec_.input.contains(c_string(name))) return text;
        return mirror_ ? mirror_->text_at(name) : "";
      });
      return built;
    }
  }

  Compiled build_without_info(std::string prelude) {
    Compiled compiled = build(prelude, flags_).conclude(spec_.flags);
    std::string names = kernel_names(device_, compiled.handle.get());
    for (std::string_view name : split(names, ';')) {
      OwnedKernel kernel = create_kernel(device_, compiled.handle.get(), name);
      if (GOCL_INFO(cl_uint, clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS) > 0) continue;
      append(prelude, {"#define ", name, "(...) ", name, "(int ", kDummyParam, ")\n"});
    }
    compiled.described = build(prelude, cat({kWithInfo, flags_})).conclude(spec_.flags).handle;
    return compiled;
  }

  Device& device_;
  const BuildSpec& spec_;
  std::string flags_;
  std::string quiet_flags_{device_.quirks().quiet_flags}, working_folder_flags_;
  const bool names_a_file_ = spec_.flags.contains(" -i");  // which the mirror lacks
  std::optional<Mirror> mirror_;
  std::optional<JoinedSource> joined_;
};

}  // namespace

void require_linker(const Device& device) {
  if (!device.quirks().runs_linker || finds_linker(device.hardware().platform)) return;
  fail(GOCL_ERROR_UNSUPPORTED, {"PoCL cannot run a kernel without a linker, and there is no ld on the PATH; "
                                "install binutils, and keep its folder on the PATH"});
}

Compiled compile(Device& device, const BuildSpec& spec) {
  os::SignalGuard signals;
  require_linker(device);
  if (spec.compile_only) device.hardware().require(GOCL_HAS_LINKER, "separate compilation");
  if (spec.from == GOCL_FROM_SOURCE) return SourceBuild(device, spec).run();
  bool is_builtin = spec.from == GOCL_FROM_BUILTIN;
  OwnedProgram program = is_builtin ? create_builtin(device, spec.input) : create_spirv(device, spec);
  Attempt built = attempt(device, std::move(program), spec.flags);
  // The specification says that built-in kernels need no build, and PoCL that they do.
  if (is_builtin && built.status == CL_INVALID_OPERATION) return {std::move(built.program), ""};
  if (is_builtin && built.is_rejected())
    device.hardware().lacks(
        {"the built-in kernels ", spec.input, ": its driver lists them but cannot build them"});
  return built.conclude(spec.flags);
}

Compiled link(Device& device, const std::vector<cl_program>& objects, const std::string& flags) {
  os::SignalGuard signals;
  cl_device_id id = device.id();
  for (std::string_view undocumented = device.quirks().link_flags;; undocumented = "") {
    cl_int status = CL_SUCCESS;
    OwnedProgram program(api.clLinkProgram(device.context(), 1, &id, cat({undocumented, flags}).c_str(),
                                           objects.size(), objects.data(), nullptr, nullptr, &status));
    Attempt linked(device, std::move(program), status, "clLinkProgram");
    if (undocumented.empty() || !linked.may_blame_options()) return linked.conclude(" " + flags);
  }
}

std::string kernel_names(const Device& device, cl_program program) {
  // NVIDIA overruns a buffer of its own as it lists a long name.
  std::string ptx = device.quirks().binaries_are_ptx ? binary_of(program) : "";
  for (std::string_view line : split(ptx, '\n')) {
    if (size_t at = line.find(".entry "); at != line.npos)
      check_name(device, line.substr(at + 7, line.find('(', at) - at - 7));
  }
  bool has_none = GOCL_INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 0;
  return has_none ? "" : GOCL_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
}

OwnedKernel create_kernel(const Device& device, cl_program program, std::string_view symbol) {
  check_name(device, symbol);
  try {
    return OwnedKernel(GOCL_CREATE(clCreateKernel, program, std::string(symbol).c_str()));
  } catch (const Error& error) {
    if (error.status == CL_SUCCESS || error.status == CL_OUT_OF_HOST_MEMORY ||
        error.status == CL_OUT_OF_RESOURCES)
      throw;
    std::string log = GOCL_TEXT(clGetProgramBuildInfo, program, device.id(), CL_PROGRAM_BUILD_LOG);
    throw kernel_failure(symbol, error.message, log);
  }
}

Error kernel_failure(std::string_view name, std::string_view cause, const std::string& log) {
  std::string said = log.empty() ? "" : BuildLog(log).summary();
  return {GOCL_ERROR_BUILD, cat({"the driver cannot build kernel ", name, ": ", cause, said}), log};
}

std::string binary_of(cl_program program) {
  os::SignalGuard signals;
  // There is a size for each device of the context, and the program is built for one.
  std::string listed = GOCL_BYTES(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> binaries(listed.size() / sizeof(size_t));
  std::vector<char*> rooms(binaries.size());
  for (size_t i = 0; i < binaries.size(); ++i) {
    binaries[i].resize(load_bytes<size_t>(&listed[i * sizeof(size_t)]));
    rooms[i] = binaries[i].data();
  }
  auto built = std::ranges::find_if_not(binaries, &std::string::empty);
  if (built == binaries.end()) fail(GOCL_ERROR_UNSUPPORTED, {"the driver has no binary for this program"});
  GOCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, listed.size(), static_cast<void*>(rooms.data()),
            nullptr);
  return std::move(*built);
}

OwnedProgram load_binary(Device& device, std::string_view binary, const std::string& flags) {
  os::SignalGuard signals;
  cl_device_id id = device.id();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  size_t size = binary.size();
  OwnedProgram program(
      GOCL_CREATE(clCreateProgramWithBinary, device.context(), 1, &id, &size, &bytes, nullptr));
  return attempt(device, std::move(program), flags).conclude(flags).handle;
}

}  // namespace gocl
