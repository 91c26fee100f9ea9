// A user's program with its images turned into plain memory.
#include "program/inline_prelude.h"
#include "program/inline_variant.h"
#include "program/source/tokens.h"

namespace gocl {
namespace {

// Other options let the compiler rearrange arithmetic, and it would not do so alike in both programs.
bool keeps_arithmetic(std::string_view flag) {
  return flag.starts_with("-cl-std=") ||
         is_one_of(flag,
                   "-w -Werror -cl-kernel-arg-info -cl-uniform-work-group-size -cl-single-precision-constant "
                   "-cl-fp32-correctly-rounded-divide-sqrt");
}

// Most of these would fail to compile anyway, which takes longer to find out.
bool needs_real_images(const Token& token, ImageDialect dialect) {
  std::string_view text = token.text;
  if (token.kind != Token::kIdentifier) return text == "##";
  if (text.starts_with("gocl_") || text.starts_with("GOCL_")) return true;
  // Intel's rsqrt rounds differently in vectorised code, and only one of the programs may be vectorised.
  if (text == "rsqrt") return dialect == ImageDialect::kIntel;
  if (token.in_directive && is_one_of(text, "fp float_control")) return true;
  return is_one_of(text,
                   "CLK_FILTER_LINEAR read_write __read_write pipe _Pragma image1d_t image1d_array_t "
                   "image1d_buffer_t image2d_array_t image2d_depth_t image3d_t read_imagei read_imageui "
                   "read_imageh write_imagei write_imageui write_imageh");
}

// Whether the directive would see or undo the prelude's macros, or change what they rely on.
bool meddles_with_prelude(Tokens directive) {
  bool defines = token_at(directive, 1) == "define";
  if (defines && token_at(directive, 2).text.starts_with("CLK_")) return true;
  if (defines) directive = directive.first(std::min<size_t>(directive.size(), 3));
  return std::ranges::any_of(directive, [](const Token& token) {
    return token.kind == Token::kIdentifier && token != "define" &&
           (contains(kInlineNames, cat({"#define ", token.text, " "})) ||
            contains(kInlineNames, cat({"#define ", token.text, "\n"})));
  });
}

// In `sampler_t name = ...;`, the index of the equals sign; else 0.
size_t sampler_initializer(Tokens tokens, size_t type) {
  if (tokens[type] != "sampler_t") return 0;
  size_t name = type + 1;
  while (is_one_of(token_at(tokens, name).text, "const constant __constant")) ++name;
  return token_at(tokens, name + 1) == "=" ? name + 1 : 0;
}

// Turns `sampler_t s = X;` into `sampler_t s = GOCL_SAMPLER(X);`, and makes it `constant` outside
// functions. A declaration that this misses or misreads does not compile.
std::string wrap_samplers(std::string_view source, Tokens tokens) {
  std::string text;
  const char* copied = source.data();
  auto insert = [&](const char* at, std::string_view addition) {
    append(text, {std::string_view(copied, at), addition});
    copied = at;
  };
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.in_directive) depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    size_t equals = sampler_initializer(tokens, i);
    if (equals == 0) continue;
    if (depth == 0 && !token.in_directive) insert(token.text.data(), " constant ");
    insert(tokens[equals].text.data() + 1, " GOCL_SAMPLER(");
    size_t end = token.in_directive ? directive_end(tokens, equals) : tokens.size();
    for (i = equals; i + 1 < end && tokens[i + 1] != ";";) ++i;
    insert(tokens[i].text.data() + tokens[i].text.size(), ")");
  }
  insert(source.data() + source.size(), "");
  return text;
}

}  // namespace

std::string inline_accessors(ImageDialect dialect) {
  return cat({"#define GOCL_LIKE_INTEL ", dialect == ImageDialect::kIntel ? "1" : "0", kInlineAccessors});
}

std::optional<BuildSpec> inline_build_spec(const BuildSpec& original, ImageDialect dialect) {
  if (original.from != GOCL_FROM_SOURCE || original.compile_only || !original.complete ||
      !contains(original.input, "image2d_t")) {
    return std::nullopt;
  }
  if (!std::ranges::all_of(split(original.flags, ' '), keeps_arithmetic)) return std::nullopt;
  std::vector<Token> tokens = tokenize(original.input);
  if (!has_plain_spelling(original.input, tokens)) return std::nullopt;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (needs_real_images(tokens[i], dialect)) return std::nullopt;
    if (!tokens[i].starts_directive) continue;
    if (meddles_with_prelude(Tokens(tokens).subspan(i, directive_end(tokens, i) - i))) return std::nullopt;
  }
  return BuildSpec{.input = cat({inline_accessors(dialect), kInlineNames, "#line 1\n",
                                 wrap_samplers(original.input, tokens)}),
                   .flags = original.flags + " -w",
                   .spec_constants = {}};
}

}  // namespace gocl
