// The driver's compiler and linker.
#pragma once

#include "device/device.h"
#include "program/build_spec.h"

namespace gocl {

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

// Source that does not compile is a GOCL_ERROR_BUILD with the log.
Compiled compile(Device& device, const BuildSpec& spec);
Compiled link(Device& device, const std::vector<cl_program>& objects, const std::string& flags);

// Texts to try before the source, in order, so that read_imageui and its kin work on a picture's bytes. With
// the last, only a source that calls none of them compiles. There are none if it cannot name them.
std::vector<std::string> integer_image_preludes(const Device& device, std::string_view source);

// These refuse a name that the driver would abort on. Semicolons separate the names.
std::string kernel_names(const Device& device, cl_program program);
// Apple's driver makes a kernel's code only now, so this too can be a GOCL_ERROR_BUILD: a kernel_failure.
OwnedKernel create_kernel(const Device& device, cl_program program, std::string_view symbol);
Error kernel_failure(std::string_view name, std::string_view cause, const std::string& log);

// The driver's own binary. It must be whole and from this driver: drivers do not check.
std::string binary_of(cl_program program);
OwnedProgram load_binary(Device& device, std::string_view binary, const std::string& flags);

}  // namespace gocl
