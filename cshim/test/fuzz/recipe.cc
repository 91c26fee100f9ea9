// Flags, defines and includes. NUL bytes divide the input: source, header, flags, a define's value.
#include "fuzz.h"
#include "program/compile.h"

void fuzz(std::string_view input) {
  gocl_build_options options{};
  std::vector<std::string_view> parts = gocl::split(input, '\0');
  parts.resize(4, "");
  std::string flags(parts[2]), value(parts[3]);
  gocl_define define{"X", value.c_str()};
  options.flags = flags.c_str();
  options.defines = &define;
  options.define_count = 1;
  options.reader_state = reinterpret_cast<uintptr_t>(&parts[1]);
  options.reader = [](uintptr_t state, const char* path, const char** bytes, uint64_t* size) -> uint32_t {
    const auto& header = *reinterpret_cast<std::string_view*>(state);
    *bytes = header.data();
    *size = header.size();
    return std::string_view(path) == "a.h";
  };
  std::string text = gocl::make_build_spec(parts[0], options).input;
  assert(!text.contains("\r"));
  if (gocl::is_bundle(text)) gocl::with_missing_includes_as_errors(text);
}
