// Other tools' binaries, and the declarations that go with them.
#include "fuzz.h"
#include "program/container.h"
#include "program/program.h"

void fuzz(std::string_view input) {
  for (std::string_view magic : {"", "poclbin", "\177ELF\2\1"}) gocl::is_cut_short(gocl::cat({magic, input}));
  assert(gocl::with_bodies(input).size() >= input.size());
}
