#include "program/program.h"

namespace gocl {

void note_language(const Device& device, std::span<const BuildSpec* const> parts, Signatures& signatures) {
  bool all_partial = std::ranges::all_of(parts, [](const BuildSpec* part) {
    return part->asks_for_newer_language() && !part->flags.contains("-cl-uniform-work-group-size");
  });
  bool any_newer = std::ranges::any_of(parts, &BuildSpec::asks_for_newer_language);
  for (Signature& kernel : signatures.kernels) {
    kernel.has_partial_groups = all_partial && device.hardware().has(GOCL_HAS_PARTIAL_GROUPS);
    kernel.may_enqueue = any_newer && device.hardware().has(GOCL_HAS_DEVICE_QUEUE);
  }
}

Program::Ptr Program::build(const std::shared_ptr<Device>& device, BuildSpec spec) {
  if (spec.from == GOCL_FROM_BINARY) return load(device, decode_program(spec.input), {});
  Signatures signatures = spec.from == GOCL_FROM_SPIRV ? read_spirv(spec.input) : Signatures{};
  Compiled compiled = compile(*device, spec);
  std::vector<Origin> origins;
  if (spec.from == GOCL_FROM_SOURCE)
    origins.push_back({&spec, [&](const BuildSpec& longer) { return compile(*device, longer).handle; }});
  if (!spec.compile_only && spec.from != GOCL_FROM_SPIRV)
    signatures = read_signatures(*device, compiled, origins);
  signatures.has_variables = !spec.trusts_const && may_have_variables(*device, compiled.handle.get(), spec);
  note_language(*device, std::array{&std::as_const(spec)}, signatures);
  return std::make_shared<Program>(device, std::move(spec), std::move(compiled), std::move(signatures));
}

std::vector<cl_program> Program::handles_of(const std::vector<Ptr>& objects,
                                            std::vector<std::shared_ptr<_cl_program>>& held) {
  std::vector<cl_program> handles(objects.size());
  for (size_t i = 0; i < handles.size(); ++i) handles[i] = held.emplace_back(objects[i]->handle_.get()).get();
  return handles;
}

Program::Ptr Program::link(const std::shared_ptr<Device>& device, const std::vector<Ptr>& objects,
                           const std::string& flags) {
  if (objects.empty()) refuse({"there is nothing to link"});
  std::vector<cl_program> handles;
  std::vector<Origin> origins;
  for (const Ptr& object : objects) {
    size_t index = origins.size();
    if (object->device_ != device) refuse({"cannot link: program ", index + 1, " belongs to another device"});
    if (!object->spec_.compile_only)
      refuse({"cannot link: program ", index + 1, " was not built as compile-only"});
    origins.push_back({&object->spec_, [&, index](const BuildSpec& longer) {
                         Compiled replacement = compile(*device, longer);
                         std::vector<cl_program> others = handles;
                         others[index] = replacement.handle.get();
                         return gocl::link(*device, others, flags).handle;
                       }});
  }
  std::vector<std::shared_ptr<_cl_program>> alive;
  handles = handles_of(objects, alive);
  Compiled linked = gocl::link(*device, handles, flags);
  Signatures signatures = read_signatures(*device, linked, origins);
  std::vector<const BuildSpec*> parts(origins.size());
  std::ranges::transform(origins, parts.begin(), &Origin::spec);
  note_language(*device, parts, signatures);
  // No cache holds it, so only a worker's death makes that worth finding out.
  signatures.has_variables = !device->is_isolated() || std::ranges::any_of(objects, [&](const Ptr& object) {
    return may_have_variables(
        *device, linked.handle.get(),
        {.input = object->spec_.input, .flags = object->spec_.flags, .plain = object->spec_.plain});
  });
  auto program = std::make_shared<Program>(device, BuildSpec{}, std::move(linked), std::move(signatures));
  program->rebuild_by([device, objects, flags] {
    std::vector<std::shared_ptr<_cl_program>> held;
    std::vector<cl_program> again = handles_of(objects, held);
    return gocl::link(*device, again, flags).handle;
  });
  return program;
}

Program::Ptr Program::load(const std::shared_ptr<Device>& device, SavedProgram saved, BuildSpec spec,
                           bool may_wait) {
  std::string driver = driver_identity(device->hardware());
  if (saved.driver != driver)
    refuse({"the program was saved for ", saved.driver, ", not ", driver, "; build it from source"});
  spec.flags = saved.flags;
  Compiled compiled{nullptr, std::move(saved.log)};
  if (!saved.binary.empty() || spec.input.empty()) {
    compiled.handle = load_binary(*device, saved.binary, saved.flags);
  } else if (!may_wait) {
    compiled.handle = compile(*device, spec).handle;
  }
  auto program =
      std::make_shared<Program>(device, std::move(spec), std::move(compiled), std::move(saved.signatures));
  if (!saved.binary.empty()) program->rebuild_from(std::move(saved.binary));
  return program;
}

void Program::rebuild_from(std::string binary) {
  rebuild_by([this, binary = std::move(binary)] { return load_binary(*device_, binary, spec_.flags); });
}

void Program::rebuild_by(std::function<OwnedProgram()> build) {
  if (!device_->is_isolated() && handle_.raw() != nullptr) return;
  handle_.rebuild = [this, build = std::move(build)] {
    std::optional<Compiling> timed;
    if (device_->is_isolated()) timed.emplace(*device_->supervisor());
    if (!has_variables() || spec_.compile_only) return build();
    fail(GOCL_ERROR_DEVICE_LOST,
         {"the program's variables were lost with the worker process; build it again"});
  };
}

Program::Program(std::shared_ptr<Device> device, BuildSpec spec, Compiled compiled, Signatures signatures)
    : device_(std::move(device)),
      spec_(std::move(spec)),
      handle_(std::move(compiled.handle)),
      log_(std::move(compiled.log)),
      signatures_(std::move(signatures)) {
  bool is_named = !spec_.input.empty() && spec_.complete;
  uint64_t hash = is_named ? std::hash<std::string>()(spec_.key()) : next_serial();
  rebuild_by([this] {
    if (!spec_.complete)
      fail(GOCL_ERROR_DEVICE_LOST, {"the program was lost with the worker process, and reads files that gocl "
                                    "does not keep; build it again"});
    return compile(*device_, spec_).handle;
  });
  if (device_->plain_only) signatures_.forget_facts();
  for (Signature& signature : signatures_.kernels) {
    try {
      if (!signature.failure)
        kernels_.push_back(std::make_unique<Kernel>(*device_, handle_, hash, signature));
    } catch (const Error& error) {
      if (error.code != GOCL_ERROR_BUILD) throw;
      signature.failure = error;
    }
    kernel_infos_.push_back(signature.failure ? gocl_kernel_info{} : kernels_.back()->info());
    kernel_infos_.back().name = signature.name.c_str();
  }
  const char* source = spec_.from == GOCL_FROM_SOURCE ? spec_.input.c_str() : "";
  auto count = static_cast<uint32_t>(kernel_infos_.size());
  info_ = {source, log_.view(), kernel_infos_.data(), count, spec_.reads_files, has_variables()};
}

Kernel& Program::kernel(std::string_view name) const {
  for (const auto& kernel : kernels_) {
    if (kernel->signature().name == name) return *kernel;
  }
  if (spec_.compile_only) refuse({"the program is compile-only; link it to get kernel \"", name, "\""});
  std::string names;
  for (const Signature& signature : signatures_.kernels) {
    if (signature.name == name && signature.failure) throw Error(*signature.failure);
    append(names, {names.empty() ? "" : ", ", signature.name});
  }
  refuse({"no kernel named \"", name, "\"; the program has ", names.empty() ? "no kernels" : names});
}

void Program::adopt_inline_variant(Ptr variant) {
  if (!variant) return;
  for (const auto& inlined : variant->kernels_)
    kernel(inlined->signature().name).inline_variant = inlined.get();
  inline_variant_ = std::move(variant);
}

std::string Program::save(std::string key, bool with_binary) const {
  if (spec_.compile_only) refuse({"a compile-only program cannot be saved; link it first"});
  if (with_binary) require_linker(*device_);
  SavedProgram saved{driver_identity(device_->hardware()), std::move(key), spec_.flags, log_.view().text};
  if (with_binary) saved.binary = binary_of(handle_.get().get());
  return encode_program(saved, signatures_);
}

}  // namespace gocl
