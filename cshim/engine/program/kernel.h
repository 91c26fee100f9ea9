#pragma once

#include "base/recent_hashes.h"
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
  Kernel(Device& device, cl_program program, uint64_t program_hash, const Signature& signature);

  const Signature& signature() const { return signature_; }
  const gocl_kernel_info& info() const { return info_; }
  bool has_fact(KernelFact fact) const { return (signature_.facts & fact) != 0; }
  Lease borrow();
  // Never used again, as an address may be.
  uint64_t serial() const { return serial_; }
  uint64_t program_hash() const { return program_hash_; }
  // The subject of the variant that a launch with this group needs. Drivers share code between equal
  // kernels of different programs and contexts, so it depends on the signature alone.
  uint64_t subject_for(const std::array<size_t, 3>& group) const;
  // Counts a launch over the grid, and says whether the grid has come so many times in a row.
  bool is_regular(uint64_t grid, uint64_t repeats);
  // An instance that no launch uses.
  cl_kernel raw() const { return raw_.get(); }

  Kernel* inline_variant = nullptr;  // see program/inline_variant.h
  RecentHashes accepted_layouts;     // callers' structs that matched a parameter
  RecentHashes compiled_shapes;      // work-group shapes that the driver has met

 private:
  cl_program program_;
  uint64_t program_hash_;
  const Signature& signature_;
  OwnedKernel raw_;
  static inline std::atomic<uint64_t> last_serial_{0};
  uint64_t serial_ = hash_number(++last_serial_, kHashSeed), identity_;
  std::vector<gocl_param> params_;
  gocl_kernel_info info_{};
  ObjectPool<Instance, 8> instances_;
  RecentHashes regular_grids_;
  std::atomic<uint64_t> last_grid_{0}, repeats_{0};
};

}  // namespace gocl
