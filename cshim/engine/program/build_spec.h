#pragma once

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
  bool complete = true;  // whether the compiler sees nothing but `input`
  bool plain = true;     // and reads it as OpenCL C, with no macros from options
  // Its author vouches that no kernel writes through a const parameter, or needs more alignment than an
  // element's.
  bool trusts_const = false;

  // Equal for build specs that build the same program.
  std::string key() const;
  // Than OpenCL C 1.x.
  bool asks_for_newer_language() const;
};

BuildSpec make_build_spec(std::string_view input, const gocl_build_options& options);

}  // namespace gocl
