// Binaries that other tools have made for the driver.
#include "program/container.h"
#include "program/program.h"

namespace gocl {
namespace {

// Takes the caller's word where the driver cannot be asked, since a wrong one would send a number as a
// pointer.
void check_declared(Device& device, cl_program program, const Signature& declared) {
  if (!is_one_of(declared.symbol, kernel_names(device, program), ';'))
    refuse({"the binary has no kernel ", declared.name, "; it has ", kernel_names(device, program)});
  OwnedKernel kernel = create_kernel(device, program, declared.symbol);
  auto count = GOCL_INFO(cl_uint, clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
  if (count != declared.params.size())
    refuse({"kernel ", declared.name, " is declared with ", declared.params.size(), " parameters, and has ",
            count, " in the binary"});
}

void compare_params(const Signature& declared, const Signature& found) {
  for (size_t i = 0; i < std::min(declared.params.size(), found.params.size()); ++i) {
    const Param &ours = declared.params[i], &its = found.params[i];
    // Only the declarations resolve a typedef.
    if (its.type != nullptr && is_unknown(*its.type) && (!ours.has_type() || ours.kind == its.kind)) continue;
    if (ours.kind == its.kind && ours.image_shape == its.image_shape && (ours.writable || !its.writable) &&
        (!ours.has_type() || layout_difference(*ours.type, *its.type).empty()))
      continue;
    refuse({"parameter ", i + 1, " of kernel ", declared.name, " is declared as ", ours.type_name,
            ours.type_name == its.type_name ? ", with another address space or const than in the binary"
                                            : ", but the binary has " + its.type_name});
  }
}

}  // namespace

std::string with_bodies(std::string_view source) {
  std::vector<Token> tokens = tokenize(source);
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  std::vector<std::pair<std::string_view, const Token*>> declared;  // with their semicolons
  std::set<std::string_view> defined;
  std::string_view name;  // of the function that returns nothing, as kernels do
  for (size_t i = 0, depth = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (depth == 0 && token == "void") name = "void";
    if (depth == 0 && !name.empty() && token_at(tokens, i + 1) == "(" && token != "__attribute__")
      name = token.text;
    if (depth == 0 && token == "{") defined.insert(std::exchange(name, ""));
    if (depth == 0 && token == ";" && !name.empty() && name != "void") declared.emplace_back(name, &token);
    if (depth == 0 && token == ";") name = "";
    depth += token.opens() ? 1 : token.closes() && depth > 0 ? -1 : 0;
  }
  std::string text;
  size_t done = 0;
  for (const auto& [function, semicolon] : declared) {
    if (defined.contains(function)) continue;
    size_t at = semicolon->text.data() - source.data();
    append(text, {source.substr(done, at - done), "{}"});
    done = at + 1;
  }
  return cat({text, source.substr(done)});
}

Program::Ptr Program::load_native(const std::shared_ptr<Device>& device, std::string_view binary,
                                  BuildSpec declared) {
  require_linker(*device);
  if (binary.empty()) refuse({"the binary is empty"});
  if (binary.starts_with("goclprog")) refuse({"this is a program that gocl saved, not a driver's binary"});
  if (is_cut_short(binary)) refuse({"the binary is cut short"});
  Compiled compiled;
  try {
    if (device->quirks().aborts_on_foreign_binaries && !is_rusticl_binary(binary))
      fail_call(CL_INVALID_BINARY, "");
    compiled.handle = load_binary(*device, binary, declared.flags);
  } catch (const Error& error) {
    if (error.status != CL_INVALID_BINARY && error.status != CL_INVALID_VALUE) throw;
    refuse({"this is not a binary for ", driver_identity(device->hardware())});
  }
  Signatures signatures;
  try {
    signatures = read_signatures(*device, compiled, {});
  } catch (Error& error) {
    if (error.code != GOCL_ERROR_UNSUPPORTED) throw;
    error.message += "; give the kernels' declarations";
    if (declared.input.empty()) throw;
  }
  if (!declared.input.empty()) {
    declared.input = with_bodies(declared.input);
    Origin origin{&declared, [&](const BuildSpec& longer) { return compile(*device, longer).handle; }};
    Signatures found =
        std::exchange(signatures, read_signatures(*device, compile(*device, declared), {origin}));
    if (signatures.kernels.empty()) refuse({"the declarations have no kernel"});
    signatures.forget_facts();  // they are about the empty bodies
    for (Signature& kernel : signatures.kernels) {
      check_declared(*device, compiled.handle.get(), kernel);
      if (auto its = std::ranges::find(found.kernels, kernel.name, &Signature::name);
          its != found.kernels.end())
        compare_params(kernel, *its);
    }
  }
  for (Signature& kernel : signatures.kernels) kernel.private_bytes = Signature().private_bytes;
  BuildSpec spec{.from = GOCL_FROM_BINARY, .flags = declared.flags, .plain = false};
  signatures.has_variables = may_have_variables(*device, compiled.handle.get(), spec);
  note_language(*device, std::array{&std::as_const(spec)}, signatures);
  auto program = std::make_shared<Program>(device, spec, std::move(compiled), std::move(signatures));
  program->rebuild_from(std::string(binary));
  return program;
}

}  // namespace gocl
