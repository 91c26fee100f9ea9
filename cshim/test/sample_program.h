// A saved program with one of each thing that the format holds.
#pragma once

#include "program_format.h"

namespace gocl {

inline std::string sample_program() {
  SavedProgram program{"driver", "key", "-w", "log", std::string("bin\0ary", 7), {}};
  Signatures& signatures = program.signatures;
  const gocl_type* body =
      signatures.types.add({"Body", GOCL_OPAQUE, 1, 32, 16, nullptr, 0},
                           {{"at", 0, 0, builtin_type("float3")}, {"tags", 16, 4, builtin_type("int")}});
  signatures.kernels.push_back(
      {"step",
       {{"bodies", "Body*", GOCL_PARAM_GLOBAL, true, false, body, 0, kOnlyRead},
        {"to", "image3d_t", GOCL_PARAM_IMAGE, false, true, nullptr, GOCL_IMAGE_3D, 0}},
       kLoopFree});
  return encode_program(program, signatures);
}

// Replaces the checksum, so that changed bytes reach the decoder.
inline std::string resealed(std::string bytes) {
  bytes.resize(bytes.size() - 8);
  uint64_t hash = hash_bytes(bytes);
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(hash >> shift);
  return bytes;
}

}  // namespace gocl
