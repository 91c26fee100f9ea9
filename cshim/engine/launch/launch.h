// The one path by which every kernel is launched.
#pragma once

#include "launch/memory.h"
#include "launch/plan.h"
#include "program/variant_lock.h"

namespace gocl {

class Launch : public Task {
 public:
  enum Mode {
    kRun,
    kExecute,   // the last parameter is left for set_result, and no argument changes
    kRehearse,  // runs on copies of all its arguments
  };

  // Checks the arguments. plan() must follow.
  Launch(Runtime& runtime, const gocl_command& command, Mode mode);
  void plan(const gocl_grid& grid);

  Kernel& kernel() const { return *kernel_; }
  const Plan& planned() const { return plan_; }
  uint64_t largest_safe_group() const { return largest_safe_group_; }

  std::string_view name() const override { return kernel_->signature().name; }
  bool may_hold_thread() const override;
  bool admit() override;
  void start(Stream& stream) override;
  void left_device(bool ran) override;
  void finish() override;

 private:
  void check_count(const gocl_command& command, size_t wanted) const;
  void check_overlaps() const;
  uint64_t fingerprint() const;
  void note_new_shapes();
  void note_duration();
  bool is_inline() const { return running_ != kernel_.get(); }
  void set_argument(cl_kernel instance, cl_uint index, cl_mem mem);

  Runtime& runtime_;
  std::shared_ptr<Kernel> kernel_;
  Mode mode_;
  Plan plan_;
  uint64_t largest_safe_group_ = UINT64_MAX;
  std::vector<std::shared_ptr<Storage>> shared_;  // the SVM that the kernel might follow a pointer to
  LaunchMemory memory_{*this};
  Kernel* running_ = nullptr;  // the kernel or its inline variant, once admitted
  std::array<VariantLock, std::tuple_size_v<decltype(Plan::ranges)>> turns_;
  bool meets_new_shape_ = false;
  Nanos began_ = 0;
  uint64_t fingerprint_ = 0;
};

// Prefixes the kernel's name to the message of the error being handled, and throws it on.
[[noreturn]] void rethrow_for(std::string_view name);

}  // namespace gocl
