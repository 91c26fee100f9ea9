#include "program/compile.h"

#include <set>

#include "test/support.h"

namespace gocl {
namespace {

BuildSpec recipe_of(const char* flags, const std::vector<gocl_define>& defines = {},
                    std::string_view source = "x") {
  gocl_build_options options{};
  options.flags = flags;
  options.defines = defines.data();
  options.define_count = defines.size();
  return make_build_spec(source, options);
}

TEST(BuildSpec, MovesDefinesIntoTheSource) {
  BuildSpec spec = recipe_of(" -DA -D 'B=1 + 2' -I\"my dir\" -cl-mad-enable", {{"F(x)", "x"}});
  EXPECT_EQ(spec.flags, " -cl-mad-enable");
  EXPECT_TRUE(spec.input.contains("#define A 1\n#define B 1 + 2\n#define F(x) x\n")) << spec.input;
  EXPECT_TRUE(spec.plain && spec.complete);
}

TEST(BuildSpec, DistrustsWhatItCannotSee) {
  EXPECT_FALSE(recipe_of("-include a.h").complete);
  EXPECT_FALSE(recipe_of("", {}, "#include NAME").complete);
  EXPECT_FALSE(recipe_of("-cl-std=CLC++").plain);
  EXPECT_FALSE(recipe_of("-Wp,-DX").plain);
}

TEST(BuildSpec, KeysDifferWhereProgramsDo) {
  std::set<std::string> keys = {recipe_of("").key(), recipe_of("-w").key(), recipe_of("-DA").key(),
                                recipe_of("-DA=2").key(), recipe_of("", {}, "y").key()};
  EXPECT_EQ(keys.size(), 5U);
  EXPECT_EQ(recipe_of("-DA=2").key(), recipe_of("", {{"A", "2"}}).key());
}

TEST(BuildSpec, DefinesStayOnTheirLine) {
  for (const char* value : {"1\n#undef X", "1\r2", "1 \\", "1 \\ ", "1 /*", "1 ?\?/"}) {
    EXPECT_REFUSED("cannot define A", recipe_of("", {{"A", value}})) << value;
  }
  for (const char* name : {"", "1A", "A B", "A(\n)", "A(/*"})
    EXPECT_REFUSED("not an identifier", recipe_of("", {{name, "1"}})) << name;
}

TEST(BuildSpec, RefusesUnfinishedFlags) {
  EXPECT_REFUSED("unclosed quote", recipe_of("-DA='1"));
  EXPECT_REFUSED("needs a value", recipe_of("-w -I"));
}

}  // namespace
}  // namespace gocl
