#include "program/compile.h"

namespace gocl {
namespace {

constexpr size_t kMaxBinarySize = 1 << 30;
// For gocl's own kernels, in gocl/internal/private.
constexpr std::string_view kTrustConstFlag = "-gocl-trust-const";

std::vector<std::string> split_flags(std::string_view flags) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < flags.size(); ++i) {
    char c = flags[i];
    bool blank = quote == 0 && trim(flags.substr(i, 1)).empty();
    if (!blank && !in_word) words.emplace_back();
    in_word = !blank;
    if (c == '\\' && i + 1 < flags.size() && (flags[i + 1] == '"' || flags[i + 1] == ' ')) {
      words.back() += flags[++i];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else if (!blank) {
      words.back() += c;
    }
  }
  if (quote != 0) refuse({"the build options have an unclosed quote: ", flags});
  return words;
}

// The definition must stay on its line, whatever the value holds.
std::string define_line(std::string_view name, std::string_view value) {
  size_t open = name.find('(');
  bool plain_params = open == name.npos || name.find_first_of("\n\r\\/\"'") == name.npos;
  if (!is_identifier(name.substr(0, open)) || !plain_params)
    refuse({"cannot define \"", name, "\": not an identifier"});
  std::string line = cat({"#define ", name, " ", value, "\n"});
  if (value.find_first_of("\n\r") != value.npos || value.contains("?\?/") ||
      tokenize(line + ";").back().in_directive)
    refuse({"cannot define ", name,
            ": the value holds a line break, or ends in a backslash or an open comment"});
  return line;
}

// Moves -D and -I out of the flags, since gocl does that work itself.
void sort_flags(std::string_view flags, BuildSpec& spec, std::string& defines,
                std::vector<std::string>& dirs) {
  std::vector<std::string> words = split_flags(flags);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.starts_with("-D") || word.starts_with("-I")) {
      if (word.size() == 2 && i + 1 == words.size()) refuse({"the build option ", word, " needs a value"});
      std::string value = word.size() > 2 ? word.substr(2) : words[++i];
      size_t equals = value.find('=');
      if (word[1] == 'I') dirs.push_back(value);
      if (word[1] == 'D')
        defines +=
            define_line(value.substr(0, equals), equals == value.npos ? "1" : value.substr(equals + 1));
    } else if (word == kTrustConstFlag) {
      spec.trusts_const = true;
    } else {
      bool is_standard = word.starts_with("-cl-") && !contains_in_any_case(word, "c++");
      spec.plain = spec.plain && (is_standard || is_one_of(word, "-w -Werror -g"));
      spec.complete = spec.complete && !word.starts_with("-i");
      append(spec.flags, {" ", word});
    }
  }
}

FileReader reader_of(const gocl_build_options& options) {
  if (options.reader == nullptr) return nullptr;
  return [&options](const std::string& path) -> std::optional<std::string> {
    const char* bytes = nullptr;
    uint64_t size = 0;
    if (options.reader(options.reader_state, path.c_str(), &bytes, &size) == 0) return std::nullopt;
    return std::string(bytes, size);
  };
}

}  // namespace

std::string BuildSpec::key() const {
  std::string constants;
  for (const auto& [id, size, value] : spec_constants)
    append(constants, {id, ":", size, "=", std::string_view(reinterpret_cast<const char*>(value), size)});
  return cat({from, compile_only ? "c" : "b", trusts_const ? "t" : "", flags, "\n", constants, "\n", input});
}

bool BuildSpec::asks_for_newer_language() const {
  return from == GOCL_FROM_SPIRV || std::ranges::any_of(split(flags, ' '), [](std::string_view flag) {
           return flag.starts_with("-cl-std=") && !flag.contains("L1.") && !flag.contains("l1.");
         });
}

BuildSpec make_build_spec(std::string_view input, const gocl_build_options& options) {
  BuildSpec spec;
  std::string defines;
  std::vector<std::string> dirs(options.include_dirs, options.include_dirs + options.include_dir_count);
  sort_flags(options.flags != nullptr ? options.flags : "", spec, defines, dirs);
  for (uint32_t i = 0; i < options.define_count; ++i)
    defines += define_line(options.defines[i].name, options.defines[i].value);
  spec.compile_only = options.compile_only != 0;
  spec.spec_constants.assign(options.spec_constants, options.spec_constants + options.spec_constant_count);
  for (const gocl_spec_constant& constant : spec.spec_constants) {
    if (options.from != GOCL_FROM_SPIRV)
      refuse({"specialisation constants are for SPIR-V; use a define for source"});
    if (constant.size == 0 || constant.size > sizeof constant.value)
      refuse({"a specialisation constant has 1 to 8 bytes"});
  }
  if (options.from > GOCL_FROM_BUILTIN) refuse({"unknown kind of program input ", options.from});
  if (options.from > GOCL_FROM_FILE) {
    if (input.size() > kMaxBinarySize)
      refuse({"the program has ", input.size(), " bytes; the limit is ", kMaxBinarySize});
    if (!defines.empty() || spec.compile_only)
      refuse({"defines and separate compilation are for source only"});
    spec.from = options.from;
    spec.input = input;
    return spec;
  }
  bool is_file = options.from == GOCL_FROM_FILE;
  if (is_file && (input.empty() || input.contains('\0'))) refuse({"the path is empty or holds a NUL byte"});
  // A file that an option names is not gathered, and may include others.
  for (const std::string& dir : spec.complete ? std::vector<std::string>() : dirs)
    append(spec.flags, {dir.contains(" ") ? cat({" -I \"", dir, "\""}) : " -I " + dir});
  Gathered gathered = gather_source(defines.empty() ? "" : "#line 1 \"<defines>\"\n" + defines, input,
                                    std::string(is_file ? input : ""), dirs, reader_of(options));
  spec.input = std::move(gathered.text);
  spec.reads_files = gathered.reads_files || !spec.complete;
  spec.complete = spec.complete && gathered.complete;
  return spec;
}

}  // namespace gocl
