// A saved program with one of each thing that the format holds.
#pragma once

#include "program/signature.h"

namespace gocl {

inline std::string sample_program() {
  SavedProgram program{"driver", "key", "-w", "log", std::string("bin\0ary", 7), {}};
  Signatures& signatures = program.signatures;
  const gocl_type* body =
      signatures.types.add({"Body", GOCL_OPAQUE, 1, 32, 16, nullptr, 0},
                           {{"at", 0, 0, builtin_type("float3")}, {"tags", 16, 4, builtin_type("int")}});
  Param bodies{.name = "bodies",
               .type_name = "Body*",
               .kind = GOCL_PARAM_GLOBAL,
               .writable = false,
               .type = body,
               .facts = kOnlyRead};
  Param to{.name = "to",
           .type_name = "image3d_t",
           .kind = GOCL_PARAM_IMAGE,
           .readable = false,
           .image_shape = GOCL_IMAGE_3D};
  signatures.kernels.push_back({"step", "_cl_step", {bodies, to}, kLoopFree});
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
