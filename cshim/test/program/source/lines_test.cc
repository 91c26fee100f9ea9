#include "program/source/tokens.h"

#include "test/support.h"

namespace gocl {
namespace {

constexpr std::string_view kTwoFiles = "#line 1 \"a.cl\"\nx /* ? */\nw\n#line 2 \"b.h\"\n  y\nz \\\n";

TEST(Lines, FollowDirectivesThatTheCompilerIgnored) {
  auto text_of = [](const std::string& name) { return name == "<kernel>" ? kTwoFiles : ""; };
  EXPECT_EQ(
      apply_line_directives("<kernel>:2:1: error: x\nIn file included from <kernel>:6:\nc.h:5:1: z", text_of),
      "a.cl:1:1: error: x\nIn file included from b.h:3:\nc.h:5:1: z");
}

TEST(Lines, OfEachFileStandAtTheirNumbersInOneComment) {
  EXPECT_EQ(comment_by_line_number(kTwoFiles), "/*x /* ? * /\na.cl: w  |  b.h: y\nz \\.\n*/\n");
}

TEST(Lines, PathsStayText) { EXPECT_EQ(line_directive("a\"\nx\\"), "#line 1 \"a\\\" x\\\\\"\n"); }

}  // namespace
}  // namespace gocl
