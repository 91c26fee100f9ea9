#include "program/inline_variant.h"

#include "memory/block.h"
#include "memory/image/sampler.h"

namespace gocl {
namespace {

// Each work-item reads at and beside the borders of pixels, and writes at and beside ties in rounding.
// Intel's runtime reads wild memory for a place outside the image that no addressing mode covers.
constexpr std::string_view kTrialKernel = R"cl(
constant float kOddities[] = {__builtin_nanf(""), -__builtin_nanf(""), INFINITY, -INFINITY, 3e9f, -3e9f,
                              1e7f, -1e-42f, -1e-9f, -0.0f, 2};

float nudged(float value, int ulps) { return value == 0 ? value : as_float(as_int(value) + ulps); }

kernel void trial(read_only image2d_t real_in, write_only image2d_t real_out, sampler_t real_sampler,
                  gocl_image in, gocl_image out, gocl_sampler sampler, global int* differs) {
  int2 own = (int2)(get_global_id(0), get_global_id(1)), size = gocl_dim(in);
  int i = own.y * size.x + own.x;
  bool anywhere = GOCL_MODE(sampler.bits) != CLK_ADDRESS_NONE || !GOCL_LIKE_INTEL;
  int2 at = anywhere ? (int2)(i / 3 - 60, i % 37 - 13) : own;
  float2 place = convert_float2(at) + (anywhere ? 0.0f : 0.5f);
  if (sampler.bits & CLK_NORMALIZED_COORDS_TRUE) place /= convert_float2(size);
  place = (float2)(nudged(place.x, i % 3 - 1), nudged(place.y, i % 5 - 2));
  if (anywhere && i % 7 == 0) place.x = kOddities[i % 11];
  if (anywhere && i % 13 == 0) place.y = kOddities[i % 11];

  int4 unequal = as_int4(read_imagef(real_in, real_sampler, at)) != as_int4(gocl_read(in, sampler, at));
  unequal |= as_int4(read_imagef(real_in, real_sampler, place)) != as_int4(gocl_read(in, sampler, place));
  // A compiler that fused this subtraction with the accessor's multiplication would show here.
  unequal |= as_int4(0.7f - read_imagef(real_in, own)) != as_int4(0.7f - gocl_read(in, own));
  if (unequal.x | unequal.y | unequal.z | unequal.w) *differs = 1;

  float tie = in.type == CLK_UNORM_INT8 ? i / 510.0f : in.type == CLK_UNORM_INT16 ? i * 249 / 131070.0f : 1 + i * 0x1p-11f;
  float4 colour = (float4)(nudged(tie, -1), tie, nudged(tie, 1), kOddities[i % 11]);
  write_imagef(real_out, own, colour);
  gocl_write(out, own, colour);
}
)cl";

constexpr size_t kTrialSize[] = {48, 11};
constexpr size_t kTrialGroup[] = {16, 1};

void set_trial_arguments(cl_kernel kernel, const auto&... values) {
  cl_uint index = 0;
  auto set = [&](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>) {
      set_object_argument(kernel, index++, value);
    } else {
      GOCL_CALL(clSetKernelArg, kernel, index++, sizeof value, &value);
    }
  };
  (set(values), ...);
}

bool try_format(Device& device, const OwnedKernel& kernel, gocl_format format) {
  BlockSpec image = BlockSpec::of_image({GOCL_IMAGE_2D, format, kTrialSize[0], kTrialSize[1], 1});
  image.is_temporary = true;
  Block in(device, image), real_out(device, image), out(device, image);
  Block differs(device, {.size = sizeof(cl_int), .is_temporary = true});
  for (size_t i = 0; i < image.size; ++i) in.host()[i] = static_cast<std::byte>(i + i / 251);
  std::memset(real_out.host(), 1, image.size);
  std::memset(out.host(), 2, image.size);
  std::memset(differs.host(), 0, sizeof(cl_int));

  Samplers samplers;
  os::SignalGuard signals;
  for (cl_int mask = GOCL_SAMPLE_NEAREST; mask < GOCL_SAMPLE_LINEAR; ++mask) {
    if (Samplers::fault_of(mask) != nullptr) continue;
    set_trial_arguments(kernel.get(), in.mem(), real_out.mem(), samplers.get(device, mask), in.inline_image(),
                        out.inline_image(), mask, differs.mem());
    device.run(GOCL_COMMAND(clEnqueueNDRangeKernel, kernel.get(), 2, nullptr, kTrialSize, kTrialGroup));
  }
  return differs.host()[0] == std::byte{0} && std::memcmp(real_out.host(), out.host(), image.size) == 0;
}

// Tries the inline accessors against the driver's images, so that a version that differs keeps its own.
bool try_inline_accessors(Device& device) {
  std::string source = cat({inline_accessors(device.quirks().image_dialect, true), kTrialKernel});
  Compiled program = compile(device, {.input = source, .flags = " -w"});
  OwnedKernel kernel(GOCL_CREATE(clCreateKernel, program.handle.get(), "trial"));
  return std::ranges::all_of(kInlineFormats,
                             [&](gocl_format format) { return try_format(device, kernel, format); });
}

// Arguments are checked against the original, so the inline variant needs only the names of its kernels.
Signatures kernels_with_images(const Program& program) {
  Signatures signatures;
  for (const gocl_kernel_info& kernel : std::span(program.info().kernels, program.info().kernel_count)) {
    auto is_image = [](const gocl_param& param) { return param.kind == GOCL_PARAM_IMAGE; };
    if (std::any_of(kernel.params, kernel.params + kernel.param_count, is_image))
      signatures.kernels.push_back({kernel.name, program.kernel(kernel.name).signature().symbol, {}});
  }
  return signatures;
}

}  // namespace

Program::Ptr make_inline_variant(const std::shared_ptr<Device>& device, const Program& program,
                                 const DiskCache& disk, bool any_format) try {
  Signatures signatures = kernels_with_images(program);
  if (signatures.kernels.empty() || program.has_variables() || !has_host_images(*device)) return nullptr;
  std::optional<BuildSpec> spec =
      inline_build_spec(program.spec(), device->quirks().image_dialect, any_format);
  if (!spec) return nullptr;
  // An entry's key holds the accessors and the driver's version, so these have passed the trial, and the
  // variant is known to build.
  Program::Ptr variant = disk.load(device, *spec, true);
  if (!variant) {
    if (!device->hardware().inline_accessors_match.get([&] { return try_inline_accessors(*device); }))
      refuse({"this driver's images differ from the inline ones"});
    Compiled compiled = compile(*device, *spec);
    variant = std::make_shared<Program>(device, std::move(*spec), std::move(compiled), std::move(signatures));
    for (const auto& inlined : variant->kernels()) {
      if (inlined->info().max_group_size < program.kernel(inlined->signature().name).info().max_group_size)
        refuse({"the inline variant allows smaller groups"});
    }
    disk.store(*variant);
  }
  if (!any_format) variant->adopt_inline_variant(make_inline_variant(device, program, disk, true));
  return variant;
} catch (const Error& error) {
  if (error.code == GOCL_ERROR_DEVICE_LOST) throw;
  // A build log would show the prelude.
  journal::note(GOCL_RECORD_INFO, device->hardware().name, "program stays on real images",
                error.code == GOCL_ERROR_BUILD ? "it uses more than the inline path covers" : error.message);
  return nullptr;
}

}  // namespace gocl
