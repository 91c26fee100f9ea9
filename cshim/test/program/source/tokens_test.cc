#include "program/source/tokens.h"

#include "test/support.h"

namespace gocl {
namespace {

std::string spaced(std::string_view source) {
  std::string texts;
  for (const Token& token : tokenize(source)) append(texts, {texts.empty() ? "" : " ", token.text});
  return texts;
}

TEST(Tokens, TakeTheLongestMatch) {
  EXPECT_EQ(spaced("a+++b<<=c->d...e##f"), "a ++ + b <<= c -> d ... e ## f");
  EXPECT_EQ(spaced("1.5e-3f+.5-0x1p+2*x1.y"), "1.5e-3f + .5 - 0x1p+2 * x1 . y");
  EXPECT_EQ(spaced("café$1=2"), "café$1 = 2");
}

TEST(Tokens, CommentsAndQuotesHideEachOther) {
  EXPECT_EQ(spaced("a/*\"*/b//'\nc"), "a b c");
  EXPECT_EQ(spaced(R"(a"//\""b'\''c)"), R"(a "//\"" b '\'' c)");
  EXPECT_EQ(spaced("a/*/b*/c"), "a c");
  EXPECT_EQ(spaced("a// goes on \\ \r\nb\nc"), "a c");
}

TEST(Tokens, UnfinishedOnesEndWithTheirLineOrTheSource) {
  EXPECT_EQ(spaced("don't\nb"), "don 't b");
  EXPECT_EQ(spaced("a/*"), "a");
  EXPECT_EQ(spaced("\"\\"), "\"\\");
}

TEST(Tokens, KnowTheirLineAndDirective) {
  std::vector<Token> tokens = tokenize("a /*\n*/ # b\n /**/ #define X \\\n #y\nz");
  std::string marks;
  for (const Token& token : tokens)
    append(marks, {token.line, token.starts_directive ? "#" : token.in_directive ? "d" : "", " "});
  EXPECT_EQ(marks, "1 2 2 3# 3d 3d 4d 4d 5 ");
  EXPECT_EQ(token_at(tokens, directive_end(tokens, 3)).text, "z");
}

TEST(Tokens, SplicesAreJoined) {
  EXPECT_EQ(join_spliced_lines("bar\\\nri\\ \t\r\ner \\n\\"), "barrier \\n\\");
}

TEST(Tokens, BracketsMatchAcrossQuotesAndDirectives) {
  std::vector<Token> tokens = tokenize("( [ ] ')'\n#define X )\n) x (");
  EXPECT_EQ(token_at(tokens, closing_bracket(tokens, 0) + 1).text, "x");
  EXPECT_EQ(closing_bracket(tokens, tokens.size() - 1), tokens.size());
}

}  // namespace
}  // namespace gocl
