// A built program. Unless it has variables nothing in it changes, so all callers of one build spec share it.
#pragma once

#include "program/kernel.h"
#include "program/log.h"

namespace gocl {

// Makes the build spec unlike any other in this process, if the driver would otherwise share its variables.
void separate_variables(const Device& device, BuildSpec& spec);
bool may_have_variables(Device& device, cl_program program, const BuildSpec& spec);

// Notes what the languages of a program's parts allow on this device.
void note_language(const Device& device, std::span<const BuildSpec* const> parts, Signatures& signatures);

// Gives each kernel that is only declared an empty body, so that the compiler describes it.
std::string with_bodies(std::string_view source);

class Program {
 public:
  using Ptr = std::shared_ptr<Program>;

  static Ptr build(const std::shared_ptr<Device>& device, BuildSpec spec);
  static Ptr link(const std::shared_ptr<Device>& device, const std::vector<Ptr>& objects,
                  const std::string& flags);
  // A driver's own binary, with the flags of `declared`. Unless that has a source, the driver is asked for
  // the signatures.
  static Ptr load_native(const std::shared_ptr<Device>& device, std::string_view binary, BuildSpec declared);
  // `spec` is what the saved program was built from, as far as that is known. If that must be compiled again,
  // `may_wait` leaves it to the first launch.
  static Ptr load(const std::shared_ptr<Device>& device, SavedProgram saved, BuildSpec spec,
                  bool may_wait = false);

  Program(std::shared_ptr<Device> device, BuildSpec spec, Compiled compiled, Signatures signatures);

  Device& device() const { return *device_; }
  const BuildSpec& spec() const { return spec_; }
  const gocl_program_info& info() const { return info_; }
  cl_program raw() const { return handle_.raw(); }
  bool has_variables() const { return signatures_.has_variables; }
  // Whether the driver could create every kernel. `kernels` has only those that it could.
  bool is_whole() const { return kernels_.size() == signatures_.kernels.size(); }
  // Lives as long as the program.
  Kernel& kernel(std::string_view name) const;
  const std::vector<std::unique_ptr<Kernel>>& kernels() const { return kernels_; }
  std::string save(std::string key, bool with_binary) const;
  // Gives each kernel its inline variant, if there is one. Only before the program is shared.
  void adopt_inline_variant(Ptr variant);

  std::atomic<bool> is_cached{false};  // by its device
  std::atomic<bool> was_used{false};   // since that cache last looked

 private:
  // The driver's programs for the objects, which `held` keeps alive.
  static std::vector<cl_program> handles_of(const std::vector<Ptr>& objects,
                                            std::vector<std::shared_ptr<_cl_program>>& held);
  // Sets how a new worker gets the program, or the first launch if it was put off.
  void rebuild_by(std::function<OwnedProgram()> build);
  void rebuild_from(std::string binary);

  std::shared_ptr<Device> device_;
  Alive alive_{device_->stats(), &gocl_stats::programs};
  BuildSpec spec_;
  ProgramHandle handle_;
  BuildLog log_;
  Signatures signatures_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
  std::vector<gocl_kernel_info> kernel_infos_;
  gocl_program_info info_{};
  Ptr inline_variant_;
};

}  // namespace gocl
