// The saved form of a program, for users' binaries and the disk cache alike. Users keep these, so every
// later version must read versions 1 and 2. docs/architecture.md describes the layout.
#pragma once

#include "program/signature.h"

namespace gocl {

struct SavedProgram {
  std::string driver;  // only this device and driver can load it
  std::string key;     // the build spec, in a cache entry
  std::string flags, log, binary;
  Signatures signatures;
};

inline std::string driver_identity(const Hardware& hardware) {
  return cat({hardware.name, ", ", hardware.version, ", driver ", hardware.driver_version});
}

// Takes the signatures apart from `program`, whose own are not read.
std::string encode_program(const SavedProgram& program, const Signatures& signatures);
// Refuses bytes that are cut short, changed, or of another kind.
SavedProgram decode_program(std::string_view bytes);

// The kernels' signatures in a SPIR-V module, for which drivers give no argument info. Refuses a module that
// is cut short or is none, on which drivers have crashed.
Signatures read_spirv(std::string_view module);

}  // namespace gocl
