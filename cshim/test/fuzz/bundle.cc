// A bundle that a user hands back, and joining it for a remote compiler. A NUL byte starts the compiler's
// log.
#include "fuzz.h"
#include "program/remote.h"

void fuzz(std::string_view input) {
  std::string_view text = input.substr(0, input.find('\0'));
  gocl::Mirror mirror(
      gocl::cat({"\n#pragma gocl main gocl-0/a.h\n#pragma gocl folder gocl-0\n#pragma gocl file gocl-0/a.h\n"
                 "#line 1 \"a.h\"\n",
                 text, "\n#pragma gocl end\n"}));
  for (const auto& [place, contents] : mirror.bundle().files) assert(!(place + "/").contains("/../"));
  gocl::JoinedSource joined(mirror);
  joined.add_reported(gocl::cat({"gocl-reached 0 \"a.h\"\n", input.substr(text.size())}));
  assert(!joined.text().empty());
}
