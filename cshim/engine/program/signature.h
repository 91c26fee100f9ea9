// What a program's kernels take, and how that is saved.
#pragma once

#include "program/compile.h"
#include "program/source/facts.h"
#include "program/source/structs.h"

namespace gocl {

struct Param {
  std::string name;
  std::string type_name;  // as declared, without qualifiers: "float4*", "image2d_t"
  uint32_t kind = GOCL_PARAM_VALUE;
  bool readable = true;             // false for a write_only image or pipe
  bool writable = true;             // false for const, constant and read_only
  const gocl_type* type = nullptr;  // of the value or element; null for an image, a sampler or a queue
  bool signless = false;            // SPIR-V's integers are neither signed nor unsigned
  uint32_t image_shape = 0;
  uint32_t facts = 0;

  bool has_type() const {
    return kind != GOCL_PARAM_IMAGE && kind != GOCL_PARAM_SAMPLER && kind != GOCL_PARAM_QUEUE;
  }
  bool is_pointer() const { return kind == GOCL_PARAM_GLOBAL || kind == GOCL_PARAM_CONSTANT; }
};

struct Signature {
  std::string name;
  std::string symbol;  // what the driver calls it
  std::vector<Param> params;
  uint32_t facts = 0;
  // A bound on a work-item's private arrays. With no source to read, it is a guess that few exceed.
  uint64_t private_bytes = 65535;
  bool misreads_pictures = false;  // see Compiled
  // The device and the program's language let a group not divide the grid, and let a kernel enqueue others.
  bool has_partial_groups = false, may_enqueue = false;
  std::optional<Error> failure{};  // why the driver could not create it, in a program that has built
};

struct Signatures {
  void forget_facts() {
    for (Signature& kernel : kernels) {
      kernel.facts = 0;
      for (Param& param : kernel.params) param.facts = 0;
    }
  }

  std::vector<Signature> kernels;
  TypeStore types;
  bool has_variables = false;  // or might have
};

// A source of the program, and how to build it again with more text at its end.
struct Origin {
  const BuildSpec* spec;
  std::function<OwnedProgram(const BuildSpec&)> rebuild;
};

// The compiler's layout for each request's name, or for its element if the request has -1 pointers. Null
// where the compiler knows none. A struct whose members cannot be named comes back with its size alone.
std::vector<const gocl_type*> probe_types(Device& device, const Origin& origin,
                                          const Declarations& declarations,
                                          std::span<const Declared> requests, TypeStore& store);

// Asks the driver for the parameters, its compiler for their layouts, and the source for facts.
Signatures read_signatures(Device& device, const Compiled& program, const std::vector<Origin>& origins);

// The saved form of a program, for users' binaries and the disk cache alike. Users keep these, so every
// later version must read versions 1 and 2. docs/architecture.md describes the layout.
struct SavedProgram {
  std::string driver;  // only this device and driver can load it
  std::string key;     // the build spec, in a cache entry
  std::string flags, log, binary{};
  Signatures signatures{};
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
