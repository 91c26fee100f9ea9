#include "program/kernel.h"

namespace gocl {

Kernel::Kernel(Device& device, cl_program program, uint64_t program_hash, const Signature& signature)
    : program_(program),
      program_hash_(program_hash),
      signature_(signature),
      raw_(create_kernel(device, program, signature.symbol)),
      identity_(hash_bytes(signature.name)) {
  for (const Param& param : signature.params) {
    identity_ = hash_bytes(param.name, identity_);
    params_.push_back(
        {param.name.c_str(), param.type_name.c_str(), param.kind, param.writable ? 0U : 1U, param.type});
  }
  info_.name = signature.name.c_str();
  info_.params = params_.data();
  info_.param_count = params_.size();
  using Sizes = std::array<size_t, 3>;
  auto required =
      GOCL_INFO(Sizes, clGetKernelWorkGroupInfo, raw(), device.id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  std::copy(required.begin(), required.end(), info_.required_group);
  info_.max_group_size =
      GOCL_INFO(size_t, clGetKernelWorkGroupInfo, raw(), device.id(), CL_KERNEL_WORK_GROUP_SIZE);
  info_.group_multiple = GOCL_INFO(size_t, clGetKernelWorkGroupInfo, raw(), device.id(),
                                   CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  info_.local_memory =
      GOCL_INFO(cl_ulong, clGetKernelWorkGroupInfo, raw(), device.id(), CL_KERNEL_LOCAL_MEM_SIZE);
  info_.private_memory =
      GOCL_INFO(cl_ulong, clGetKernelWorkGroupInfo, raw(), device.id(), CL_KERNEL_PRIVATE_MEM_SIZE);
  info_.max_group_size =
      std::max<uint64_t>({info_.max_group_size, required[0] * required[1] * required[2], 1});
  info_.group_multiple = std::clamp<uint64_t>(info_.group_multiple, 1, info_.max_group_size);
}

uint64_t Kernel::subject_for(const std::array<size_t, 3>& group) const {
  return hash_number(group[0], hash_number(group[1], hash_number(group[2], identity_)));
}

bool Kernel::is_regular(uint64_t grid, uint64_t repeats) {
  if (regular_grids_.has(grid)) return true;
  if (last_grid_.exchange(grid) != grid) repeats_ = 0;
  if (++repeats_ == repeats) regular_grids_.note(grid);
  return false;
}

Kernel::Lease Kernel::borrow() {
  Lease instance = instances_.borrow();
  if (!instance->handle)
    instance->handle = OwnedKernel(GOCL_CREATE(clCreateKernel, program_, signature_.symbol.c_str()));
  return instance;
}

}  // namespace gocl
