// The rewrite of a source for inline images.
#include <algorithm>

#include "fuzz.h"
#include "program/inline_source.h"

void fuzz(std::string_view input) {
  auto lines_of_twin = [](std::string_view source) {
    gocl::Recipe recipe;
    recipe.input = gocl::cat({"image2d_t ", source});
    std::optional<gocl::Recipe> twin = gocl::inline_recipe(recipe, gocl::ImageDialect::kPocl);
    return twin ? std::ranges::count(twin->input, '\n') : 0;
  };
  // Every line stays where it was, for __LINE__.
  static const auto prelude_lines = lines_of_twin("");
  auto lines = lines_of_twin(input);
  assert(lines == 0 || lines == prelude_lines + std::ranges::count(input, '\n'));
}
