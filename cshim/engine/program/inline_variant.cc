#include "program/inline_variant.h"

#include "base/journal.h"
#include "memory/image/format.h"
#include "program/inline_check.h"
#include "program/inline_source.h"

namespace gocl {
namespace {

// Arguments are checked against the original, so the inline variant needs only the names of its kernels.
Signatures kernels_with_images(const Program& program) {
  Signatures signatures;
  for (const gocl_kernel_info& kernel : std::span(program.info().kernels, program.info().kernel_count)) {
    auto is_image = [](const gocl_param& param) { return param.kind == GOCL_PARAM_IMAGE; };
    if (std::any_of(kernel.params, kernel.params + kernel.param_count, is_image)) {
      signatures.kernels.push_back({kernel.name, program.kernel(kernel.name).signature().symbol, {}});
    }
  }
  return signatures;
}

}  // namespace

Program::Ptr make_inline_variant(const std::shared_ptr<Device>& device, const Program& program,
                                 const DiskCache& disk) {
  try {
    Signatures signatures = kernels_with_images(program);
    if (signatures.kernels.empty() || program.has_variables() || !has_host_images(*device)) return nullptr;
    std::optional<BuildSpec> spec = inline_build_spec(program.spec(), device->quirks().image_dialect);
    if (!spec) return nullptr;
    // An entry's key holds the accessors and the driver's version, so these have passed the trial.
    if (Program::Ptr saved = disk.load(device, *spec)) return saved;
    if (!device->hardware().inline_accessors_match.get([&] { return try_inline_accessors(*device); })) {
      refuse({"this driver's images differ from the inline ones"});
    }
    Compiled compiled = compile(*device, *spec);
    auto variant =
        std::make_shared<Program>(device, std::move(*spec), std::move(compiled), std::move(signatures));
    disk.store(*variant);
    return variant;
  } catch (const Error& error) {
    // A build log would show the prelude.
    journal::note(
        GOCL_RECORD_INFO, device->hardware().name, "program stays on real images",
        error.code == GOCL_ERROR_BUILD ? "it uses more than the inline path covers" : error.message);
    return nullptr;
  }
}

}  // namespace gocl
