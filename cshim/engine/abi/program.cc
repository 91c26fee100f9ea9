#include "abi/abi.h"

using namespace gocl;

namespace {

constexpr uint64_t kMostBuilds = 8;  // for each device at once

// A build is a call on a device of its own, the compiler, where each one counts as a long work-group.
void run_build(const std::shared_ptr<Runtime>& runtime, std::unique_ptr<Task> task, gocl_pending* pending) {
  Job::Ptr call = new_call(runtime, pending);
  call->device = &runtime->programs;
  call->capacity = kMostBuilds;
  call->is_cancellable = true;
  task->needs.groups = 1;
  run_call(call, std::move(task), pending);
}

// Null if the cache has the program. Callers that miss together take turns, and all but the first then find
// it.
std::unique_ptr<Task> find_or_build(const std::shared_ptr<Runtime>& runtime, BuildSpec spec,
                                    gocl_program*& out) {
  std::string key = spec.complete && spec.from != GOCL_FROM_BINARY ? spec.key() : "";
  Nanos asked = now();
  if (Program::Ptr found = runtime->programs.find(key, asked)) {
    out = new gocl_program{runtime, found};
    return nullptr;
  }
  uint64_t subject = key.empty() ? 0 : hash_number(std::hash<std::string>()(key), to_word(runtime.get()));
  uint64_t identity = subject != 0 ? subject : std::hash<std::string>()(spec.input);
  auto build = std::make_unique<HostTask>(
      [runtime, spec = std::move(spec), key = std::move(key), asked, &out]() mutable {
        Program::Ptr found = runtime->programs.find(key, asked);
        // Beside a worker's death it may have to run again.
        if (!found)
          found = runtime->programs.build(runtime->device->is_isolated() ? spec : std::move(spec), key);
        out = new gocl_program{runtime, found};
        return nullptr;
      });
  build->needs.groups = 1;
  build->needs.identity = identity;
  if (subject != 0) build->needs.variants = {Variant::exclusive(subject)};
  return build;
}

}  // namespace

void gocl_observe_paths(gocl_path_observer observer) { path_observer = observer; }

gocl_error* gocl_build(gocl_device* device, const char* input, uint64_t size,
                       const gocl_build_options* options, gocl_program** program) {
  return gocl_begin_build(device, input, size, options, program, nullptr);
}

gocl_error* gocl_begin_build(gocl_device* device, const char* input, uint64_t size,
                             const gocl_build_options* options, gocl_program** program,
                             gocl_pending* pending) {
  return guarded([&] {
    gocl_program*& out = GOCL_REQUIRED(program);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    std::string_view text(size > 0 ? &GOCL_REQUIRED(input) : "", size);
    auto read = [runtime, text, options, &out] {
      return find_or_build(runtime,
                           make_build_spec(text, options != nullptr ? *options : gocl_build_options{}), out);
    };
    run_build(runtime, std::make_unique<HostTask>(read), pending);
  });
}

gocl_error* gocl_link(gocl_device* device, gocl_program* const* objects, uint32_t count, const char* flags,
                      gocl_program** program) {
  return gocl_begin_link(device, objects, count, flags, program, nullptr);
}

gocl_error* gocl_begin_link(gocl_device* device, gocl_program* const* objects, uint32_t count,
                            const char* flags, gocl_program** program, gocl_pending* pending) {
  return guarded([&] {
    gocl_program*& out = GOCL_REQUIRED(program);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    std::vector<Program::Ptr> programs(count);
    for (uint32_t i = 0; i < count; ++i)
      programs[i] = required((&GOCL_REQUIRED(objects))[i], "an object").program;
    auto link = [runtime, programs, flags, &out] {
      out =
          new gocl_program{runtime, Program::link(runtime->device, programs, flags != nullptr ? flags : "")};
      return nullptr;
    };
    auto task = std::make_unique<HostTask>(link);
    for (const Program::Ptr& object : programs)
      task->needs.identity = hash_bytes(object->spec().input, task->needs.identity);
    run_build(runtime, std::move(task), pending);
  });
}

gocl_error* gocl_build_native(gocl_device* device, const char* binary, uint64_t size,
                              const char* declarations, const gocl_build_options* options,
                              gocl_program** program) {
  return gocl_begin_build_native(device, binary, size, declarations, options, program, nullptr);
}

gocl_error* gocl_begin_build_native(gocl_device* device, const char* binary, uint64_t size,
                                    const char* declarations, const gocl_build_options* options,
                                    gocl_program** program, gocl_pending* pending) {
  return guarded([&] {
    gocl_program*& out = GOCL_REQUIRED(program);
    const auto& runtime = GOCL_REQUIRED(device).runtime;
    std::string_view bytes(size > 0 ? &GOCL_REQUIRED(binary) : "", size);
    auto task = std::make_unique<HostTask>([runtime, bytes, declarations, options, &out] {
      gocl_build_options chosen = options != nullptr ? *options : gocl_build_options{};
      if (chosen.from != GOCL_FROM_SOURCE || chosen.compile_only != 0)
        refuse({"a binary's declarations are source, and it cannot be compile-only"});
      BuildSpec declared = make_build_spec(declarations != nullptr ? declarations : "", chosen);
      if (declarations == nullptr) declared.input.clear();
      out = new gocl_program{runtime, Program::load_native(runtime->device, bytes, std::move(declared))};
      return nullptr;
    });
    task->needs.identity = hash_bytes(bytes);
    run_build(runtime, std::move(task), pending);
  });
}

const gocl_program_info* gocl_program_describe(gocl_program* program) {
  return program != nullptr ? &program->program->info() : nullptr;
}

gocl_error* gocl_program_binary(gocl_program* program, char** bytes, uint64_t* size) {
  return guarded([&] {
    char*& out = GOCL_REQUIRED(bytes);
    uint64_t& out_size = GOCL_REQUIRED(size);
    const Program& built = *GOCL_REQUIRED(program).program;
    std::string saved;
    auto save = std::make_unique<HostTask>([&] {
      saved = built.save("", true);
      return nullptr;
    });
    // Making the binary adds a variant of each kernel that requires a group size.
    for (const auto& kernel : built.kernels()) {
      const uint64_t* group = kernel->info().required_group;
      if (group[0] == 0 || !built.device().quirks().confuses_variants) continue;
      save->needs.variants.push_back(Variant::exclusive(kernel->subject_for({group[0], group[1], group[2]})));
    }
    run_build(program->runtime, std::move(save), nullptr);
    out = export_bytes(saved);
    out_size = saved.size();
  });
}

gocl_error* gocl_program_kernel(gocl_program* program, const char* name, gocl_kernel** kernel) {
  return produce(kernel, "kernel", [&] {
    const gocl_program& from = GOCL_REQUIRED(program);
    return new gocl_kernel{
        from.runtime, {from.program, &from.program->kernel(&GOCL_REQUIRED(name))}, from.program.get()};
  });
}

gocl_error* gocl_kernel_build(gocl_device* device, const char* source, const char* name,
                              gocl_kernel** kernel) {
  gocl_program* program = nullptr;
  gocl_error* error =
      gocl_build(device, source, source != nullptr ? std::strlen(source) : 1, nullptr, &program);
  if (error == nullptr) error = gocl_program_kernel(program, name, kernel);
  gocl_program_release(program);
  return error;
}

uint32_t gocl_kernel_is_cached(gocl_kernel* kernel) {
  return kernel->program->is_cached && kernel->program->info().reads_files == 0 ? 1 : 0;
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
  return produce(text, "text", [&] {
    validate_type(type);
    return export_bytes(write_typedef(*type, &GOCL_REQUIRED(name)));
  });
}
