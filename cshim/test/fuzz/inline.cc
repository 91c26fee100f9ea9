// The rewrite of a source for inline images.
#include <algorithm>

#include "fuzz.h"
#include "program/inline_variant.h"

void fuzz(std::string_view input) {
  auto lines_of_variant = [](std::string_view source) {
    gocl::BuildSpec spec;
    spec.input = gocl::cat({"image2d_t ", source});
    std::optional<gocl::BuildSpec> variant = gocl::inline_build_spec(spec, gocl::ImageDialect::kPocl);
    return variant ? std::ranges::count(variant->input, '\n') : 0;
  };
  // Every line stays where it was, for __LINE__.
  static const auto prelude_lines = lines_of_variant("");
  auto lines = lines_of_variant(input);
  assert(lines == 0 || lines == prelude_lines + std::ranges::count(input, '\n'));
}
