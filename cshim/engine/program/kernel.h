#pragma once

#include "base/recent_hashes.h"
#include "program/handle.h"
#include "program/signature.h"

namespace gocl {

// One kernel of a program, safe to launch from many threads.
class Kernel {
 public:
  // A cl_kernel that one launch has to itself, from setting its arguments to its enqueue.
  struct Instance {
    OwnedKernel handle;
    // For each parameter, the serial number of the buffer that it was last given, or 0.
    std::vector<uint64_t> buffers;
  };
  using Lease = ObjectPool<Instance, 8>::Lease;

  // `program_hash` is equal for programs that are sure to be the same to the driver.
  Kernel(Device& device, const ProgramHandle& program, uint64_t program_hash, const Signature& signature)
      : program_(program),
        program_hash_(program_hash),
        signature_(signature),
        raw_(program.raw() != nullptr ? create_kernel(device, program.raw(), signature.symbol) : nullptr),
        identity_(hash_bytes(signature.name)) {
    for (const Param& param : signature.params) {
      identity_ = hash_bytes(param.name, identity_);
      params_.push_back(
          {param.name.c_str(), param.type_name.c_str(), param.kind, param.writable ? 0U : 1U, param.type});
    }
    info_.name = signature.name.c_str();
    info_.params = params_.data();
    info_.param_count = params_.size();
    if (!raw_) return;  // an inline variant, whose launches are planned within the original's limits
    auto ask = [&](auto& answer, cl_kernel_work_group_info name) {
      GOCL_CALL(clGetKernelWorkGroupInfo, raw(), device.id(), name, sizeof answer, &answer, nullptr);
    };
    size_t required[3] = {}, largest = 0, multiple = 0;
    ask(required, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    ask(largest, CL_KERNEL_WORK_GROUP_SIZE);
    ask(multiple, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    ask(info_.local_memory, CL_KERNEL_LOCAL_MEM_SIZE);
    ask(info_.private_memory, CL_KERNEL_PRIVATE_MEM_SIZE);
    std::ranges::copy(required, info_.required_group);
    info_.max_group_size = std::max<uint64_t>({largest, required[0] * required[1] * required[2], 1});
    info_.group_multiple = std::clamp<uint64_t>(multiple, 1, info_.max_group_size);
  }

  const Signature& signature() const { return signature_; }
  const gocl_kernel_info& info() const { return info_; }
  bool has_fact(KernelFact fact) const { return (signature_.facts & fact) != 0; }
  Lease borrow() {
    Lease instance = instances_.borrow();
    if (!instance->handle || is_dead(instance->handle.get()))
      *instance = {OwnedKernel(GOCL_CREATE(clCreateKernel, program_.get().get(), signature_.symbol.c_str())),
                   {}};
    return instance;
  }

  // Never used again, as an address may be.
  uint64_t serial() const { return serial_; }
  uint64_t program_hash() const { return program_hash_; }
  // The subject of the variant that a launch with this group needs. Drivers share code between equal
  // kernels of different programs and contexts, so it depends on the signature alone.
  uint64_t subject_for(const std::array<size_t, 3>& group) const {
    return hash_number(group[0], hash_number(group[1], hash_number(group[2], identity_)));
  }

  // Counts a launch over the grid, and says whether the grid has come so many times in a row.
  bool is_regular(uint64_t grid, uint64_t repeats) {
    if (regular_grids_.has(grid)) return true;
    if (last_grid_.exchange(grid) != grid) repeats_ = 0;
    if (++repeats_ == repeats) regular_grids_.note(grid);
    return false;
  }

  // An instance that no launch uses.
  cl_kernel raw() const { return raw_.get(); }

  Kernel* inline_variant = nullptr;  // see make_inline_variant; its own takes any format
  RecentHashes accepted_layouts;     // callers' structs that matched a parameter
  RecentHashes compiled_shapes;      // work-group shapes that the driver has met

 private:
  const ProgramHandle& program_;
  uint64_t program_hash_;
  const Signature& signature_;
  OwnedKernel raw_;
  uint64_t serial_ = hash_number(next_serial(), kHashSeed), identity_;
  std::vector<gocl_param> params_;
  gocl_kernel_info info_{};
  ObjectPool<Instance, 8> instances_;
  RecentHashes regular_grids_;
  std::atomic<uint64_t> last_grid_{0}, repeats_{0};
};

}  // namespace gocl
