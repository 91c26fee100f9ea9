#include "abi/abi.h"
#include "base/type_layout.h"

using namespace gocl;

namespace {

gocl_kernel* new_kernel(const std::shared_ptr<Runtime>& runtime, const Program::Ptr& program,
                        const char* name) {
  return new gocl_kernel{runtime, {program, &program->kernel(&GOCL_REQUIRED(name))}};
}

}  // namespace

gocl_error* gocl_build(gocl_device* device, const char* input, uint64_t size,
                       const gocl_build_options* options, gocl_program** program) {
  return guarded([&] {
    gocl_program*& out = GOCL_REQUIRED(program);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    BuildSpec spec = make_build_spec({size > 0 ? &GOCL_REQUIRED(input) : "", size},
                                     options != nullptr ? *options : gocl_build_options{});
    out = new gocl_program{runtime, runtime->programs.get(std::move(spec))};
  });
}

gocl_error* gocl_link(gocl_device* device, gocl_program* const* objects, uint32_t count, const char* flags,
                      gocl_program** program) {
  return guarded([&] {
    gocl_program*& out = GOCL_REQUIRED(program);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    std::vector<Program::Ptr> programs;
    for (uint32_t i = 0; i < count; ++i)
      programs.push_back(required((&GOCL_REQUIRED(objects))[i], "an object").program);
    on_device(*runtime, [&] {
      out =
          new gocl_program{runtime, Program::link(runtime->device, programs, flags != nullptr ? flags : "")};
    });
  });
}

const gocl_program_info* gocl_program_describe(gocl_program* program) {
  return program != nullptr ? &program->program->info() : nullptr;
}

gocl_error* gocl_program_binary(gocl_program* program, char** bytes, uint64_t* size) {
  return guarded([&] {
    char*& out = GOCL_REQUIRED(bytes);
    uint64_t& out_size = GOCL_REQUIRED(size);
    std::string saved = GOCL_REQUIRED(program).program->save("", true);
    out = export_bytes(saved);
    out_size = saved.size();
  });
}

gocl_error* gocl_program_kernel(gocl_program* program, const char* name, gocl_kernel** kernel) {
  return guarded([&] {
    gocl_kernel*& out = GOCL_REQUIRED(kernel);
    const gocl_program& from = GOCL_REQUIRED(program);
    out = new_kernel(from.runtime, from.program, name);
  });
}

gocl_error* gocl_kernel_build(gocl_device* device, const char* source, const char* name,
                              gocl_kernel** kernel) {
  return guarded([&] {
    gocl_kernel*& out = GOCL_REQUIRED(kernel);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    out = new_kernel(runtime, runtime->programs.get(make_build_spec(&GOCL_REQUIRED(source), {})), name);
  });
}

const gocl_kernel_info* gocl_kernel_describe(gocl_kernel* kernel) {
  return kernel != nullptr ? &kernel->kernel->info() : nullptr;
}

void gocl_program_release(gocl_program* program) { delete program; }

void gocl_kernel_release(gocl_kernel* kernel) { delete kernel; }

uintptr_t gocl_program_raw(gocl_program* program) {
  return program != nullptr ? export_raw(program->program->raw()) : 0;
}

uintptr_t gocl_kernel_raw(gocl_kernel* kernel) {
  return kernel != nullptr ? export_raw(kernel->kernel->raw()) : 0;
}

const gocl_type* gocl_number(uint32_t scalar, uint32_t lanes) { return number_type(scalar, lanes); }

gocl_error* gocl_typedef(const gocl_type* type, const char* name, char** text) {
  return guarded([&] {
    char*& out = GOCL_REQUIRED(text);
    validate_type(type);
    out = export_bytes(write_typedef(*type, &GOCL_REQUIRED(name)));
  });
}
