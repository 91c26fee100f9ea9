// What to build, and the driver's compiler and linker.
#pragma once

#include "device/device.h"
#include "program/source/bundle.h"

namespace gocl {

// A request to build, reduced to exactly what decides its outcome.
struct BuildSpec {
  uint32_t from = GOCL_FROM_SOURCE;  // never GOCL_FROM_FILE
  std::string input{};               // for source: with its defines, and a bundle if it has includes
  std::string flags{};
  std::vector<gocl_spec_constant> spec_constants{};
  bool compile_only = false;
  bool reads_files = false;
  bool complete = true;       // whether the compiler sees nothing but `input`
  bool plain = true;          // and reads it as OpenCL C, with no macros from options
  bool trusts_const = false;  // its author vouches that no kernel writes through a const parameter

  // Equal for build specs that build the same program.
  std::string key() const;
};

BuildSpec make_build_spec(std::string_view input, const gocl_build_options& options);

inline constexpr std::string_view kDummyParam = "gocl_dummy";

struct Compiled {
  OwnedProgram handle;
  std::string log;
  // If `handle` has no argument info: a second build that has it, with a parameter added to kernels that had
  // none.
  OwnedProgram described{};
  // It calls read_imageui or its kin, and they could not be made to work on a picture's bytes.
  bool misreads_pictures = false;
};

// Throws where the driver would abort for want of a linker.
void require_linker(const Device& device);

// To be called before a variant is loaded by a driver that never unloads one. Throws GOCL_ERROR_OUT_OF_MEMORY
// if the process has few memory mappings left. PoCL 3.1 counts each launch into its variant twice and out
// once, so none is ever unloaded. Each takes four mappings, and when Linux refuses one, PoCL aborts.
inline void reserve_mappings_for_variant() {
  constexpr uint64_t kLeftToTheHost = 2048;
  static std::mutex mutex;
  static uint64_t claims_left = 0;
  std::lock_guard lock(mutex);
  // Counting is slow, so one count serves for variants that would fill a sixteenth of the room.
  if (claims_left == 0) claims_left = (std::max(os::spare_mappings(), kLeftToTheHost) - kLeftToTheHost) / 64;
  if (claims_left == 0) {
    fail(GOCL_ERROR_OUT_OF_MEMORY,
         {"the process is nearly out of memory mappings, and this driver never unloads a kernel; use PoCL 7, "
          "raise vm.max_map_count, or pass what varies as arguments instead of in the source"});
  }
  --claims_left;
}

// Source that does not compile is a GOCL_ERROR_BUILD with the log.
Compiled compile(Device& device, const BuildSpec& spec);
Compiled link(Device& device, const std::vector<cl_program>& objects, const std::string& flags);

// Texts to try before the source, in order, so that read_imageui and its kin work on a picture's bytes. With
// the last, only a source that calls none of them compiles. There are none if it cannot name them.
std::vector<std::string> integer_image_preludes(const Device& device, std::string_view source);

// These refuse a name that the driver would abort on. Semicolons separate the names.
std::string kernel_names(const Device& device, cl_program program);
OwnedKernel create_kernel(const Device& device, cl_program program, std::string_view symbol);

// The driver's own binary. It must be whole and from this driver: drivers do not check.
std::string binary_of(cl_program program);
OwnedProgram load_binary(Device& device, std::string_view binary, const std::string& flags);

}  // namespace gocl
