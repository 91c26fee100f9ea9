#include "program/inline_variant.h"

#include "test/support.h"

namespace gocl {
namespace {

// The user's part of the inline variant's source, or "none".
std::string variant_source(std::string_view source, const char* flags = "",
                           ImageDialect dialect = ImageDialect::kPocl) {
  BuildSpec spec;
  spec.input = cat({"image2d_t\n", source});
  spec.flags = flags;
  std::optional<BuildSpec> variant = inline_build_spec(spec, dialect);
  constexpr std::string_view kStart = "#line 1\nimage2d_t\n";
  return variant ? variant->input.substr(variant->input.find(kStart) + kStart.size()) : "none";
}

TEST(InlineSource, WrapsSamplerDeclarationsOnly) {
  EXPECT_EQ(variant_source("const sampler_t s = A | B; // ;"),
            "const  constant sampler_t s = GOCL_SAMPLER( A | B); // ;");
  EXPECT_EQ(variant_source("void f() { sampler_t const s=A; }"),
            "void f() { sampler_t const s= GOCL_SAMPLER(A); }");
  EXPECT_EQ(variant_source("#define S sampler_t s = A\nx;"), "#define S sampler_t s = GOCL_SAMPLER( A)\nx;");
  EXPECT_EQ(variant_source("void f(sampler_t s) { x = 1; }"), "void f(sampler_t s) { x = 1; }");
}

TEST(InlineSource, LeavesWhatCouldDiffer) {
  for (const char* source : {"CLK_FILTER_LINEAR", "image3d_t", "read_imageui", "a ## b", "int gocl_read;",
                             "#ifndef read_only\n#endif", "#undef write_imagef", "#define sampler_t int",
                             "#define CLK_FILTER_NEAREST 32", "#pragma clang fp reassociate(on)",
                             "#ifdef read_\\\nonly\n#endif"}) {
    EXPECT_EQ(variant_source(source), "none") << source;
  }
  for (const char* flags : {" -cl-mad-enable", " -w -cl-denorms-are-zero", " -cl-finite-math-only"}) {
    EXPECT_EQ(variant_source("", flags), "none") << flags;
  }
  EXPECT_EQ(variant_source("rsqrt", "", ImageDialect::kIntel), "none");
}

TEST(InlineSource, TakesWhatCannot) {
  for (const char* source :
       {"// CLK_FILTER_LINEAR", "#define AT(p) read_imagef(in, p)", "rsqrt", "#pragma unroll"}) {
    EXPECT_EQ(variant_source(source, " -cl-std=CL1.2 -Werror"), source);
  }
}

}  // namespace
}  // namespace gocl
