// The one path by which every kernel is launched: it checks the arguments, plans, and enqueues.
#pragma once

#include "launch/memory.h"

namespace gocl {

class Launch : public DeviceTask {
 public:
  enum Mode {
    kRun,
    kExecute,  // the last parameter is left for the result, and no argument changes
    kTrial,    // runs on copies of all its arguments
  };

  // Checks the arguments. plan() and then declare_needs() must follow.
  Launch(Runtime& runtime, const gocl_command& command, Mode mode);
  void plan(const gocl_grid& grid);
  void declare_needs();

  Kernel& kernel() const { return *kernel_; }
  const Plan& planned() const { return plan_; }
  uint64_t largest_safe_group() const;

  std::string_view name() const override { return kernel_->signature().name; }
  void start(Stream& stream) override;
  void finish(Stream& stream, bool delivered) override;

 private:
  void check_count(const gocl_command& command, size_t wanted, Mode mode) const;
  void check_access(size_t index) const;
  void check_overlaps() const;
  bool is_inline() const { return running_ != kernel_.get(); }
  void set_arguments(Kernel::Instance& instance);
  void set_argument(cl_kernel instance, cl_uint index, cl_mem mem);

  Runtime& runtime_;
  std::shared_ptr<Kernel> kernel_;
  Plan plan_;
  std::optional<SvmList::Hold> svm_;
  std::optional<os::CrashNotice> notice_;  // with GOCL_CHECK
  LaunchMemory memory_{bindings};
  Kernel* running_ = nullptr;  // the kernel or its inline variant
  bool meets_new_shape_ = false;
};

}  // namespace gocl
