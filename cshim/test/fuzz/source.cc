// Everything that analyses a source, and the names of types.
#include "base/type.h"
#include "fuzz.h"
#include "program/source/facts.h"
#include "program/source/structs.h"

void fuzz(std::string_view input) {
  const char* end = input.data();
  gocl::Declarations declarations(input);
  for (const gocl::Token& token : gocl::tokenize(input)) {
    assert(!token.text.empty() && token.text.data() >= end);
    end = token.text.data() + token.text.size();
    declarations.members(declarations.resolve({"", std::string(token.text)})[0].type);
    const gocl_type* type = gocl::builtin_type(token.text);
    assert(type == nullptr || token == type->name);
  }
  assert(end <= input.data() + input.size());

  for (const std::string& source :
       {std::string(input), gocl::cat({"kernel void k(global int* p) {", input, "}"})}) {
    for (const auto& [name, facts] : gocl::prove_facts(source)) {
      for (auto [param, bits] : facts.params)
        assert((bits & gocl::kOnlyRead) == 0 || (bits & gocl::kOnlyIndexed) != 0);
    }
    std::map<std::string_view, uint64_t> kernels{{"k", 0}};
    gocl::bound_private_arrays(source, kernels);
  }
}
