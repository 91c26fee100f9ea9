#include "source_includes.h"

#include <map>

#include "source_tokens.h"
#include "support.h"

namespace gocl {
namespace {

using Files = std::map<std::string, std::string>;

Expansion expand(std::string_view source, const Files& files = {},
                 const std::vector<std::string>& dirs = {}) {
  return expand_includes(source, "src/main.cl", dirs, [&](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });
}

// Each token outside directives, as "token@file:line" where a compiler would place it.
std::string places(const Expansion& expansion) {
  std::vector<Token> tokens = tokenize(expansion.text);
  std::string text;
  std::string_view file;
  int64_t shift = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].starts_directive && tokens[i + 1] == "line") {
      shift = std::stoll(std::string(tokens[i + 2].text)) - tokens[i].line - 1;
      file = tokens[i + 3].text.substr(1, tokens[i + 3].text.size() - 2);
    }
    if (!tokens[i].in_directive) append(text, {tokens[i].text, "@", file, ":", tokens[i].line + shift, " "});
  }
  return text;
}

TEST(Includes, KeepFilesAndLines) {
  Files files = {{"src/my dir/a.h", "\n#include \\\n\"../b.h\" // why\na"}, {"src/b.h", "b"}};
  EXPECT_EQ(places(expand("x\n#include \"my dir/a.h\"\n\ny", files)),
            "x@src/main.cl:1 b@src/b.h:1 a@src/my dir/a.h:4 y@src/main.cl:4 ");
}

TEST(Includes, SearchBesideTheFileFirstOnlyIfQuoted) {
  Files files = {{"src/a.h", "near"}, {"lib/a.h", "far"}};
  EXPECT_EQ(places(expand("#include \"a.h\"\n#include <a.h>", files, {"lib"})),
            "near@src/a.h:1 far@lib/a.h:1 ");
}

TEST(Includes, AreBlindToByteOrderMarksAndLineEnds) {
  EXPECT_EQ(expand("\xEF\xBB\xBF#include \"a.h\"\r\nx\ry", {{"src/a.h",
                                                             "\xEF\xBB\xBF"
                                                             "a\r\n"}})
                .text,
            expand("#include \"a.h\"\nx\ny", {{"src/a.h", "a\n"}}).text);
}

TEST(Includes, InCommentsAreNotRead) {
  EXPECT_FALSE(expand("// #include \"a.h\"\n/*\n#include \"a.h\"\n*/").reads_files);
}

TEST(Includes, ThatAreGuardedAppearOnce) {
  for (const char* header :
       {"#pragma once\n\na\n#include \"a.h\"", "#ifndef A\n#define A\na\n#include \"a.h\"\n#endif"}) {
    EXPECT_EQ(places(expand("#include \"a.h\"\n#include \"./a.h\"", {{"src/a.h", header}})), "a@src/a.h:3 ");
  }
}

TEST(Includes, AppearAgainUnlessCertainToHaveBeenSeen) {
  Files files = {{"src/a.h", "#ifndef A\n#define A\na\n#endif"}};
  for (const char* source : {"#if X\n#include \"a.h\"\n#endif\n#include \"a.h\"",
                             "#include \"a.h\"\n#undef A\n#include \"a.h\""}) {
    EXPECT_EQ(places(expand(source, files)), "a@src/a.h:3 a@src/a.h:3 ");
  }
}

TEST(Includes, ThatFailAreErrorsOnlyIfReached) {
  EXPECT_TRUE(contains(expand("#include \"a.h\"").text, "#error \"include file not found: a.h\""));
  EXPECT_TRUE(
      contains(expand("#include \"a.h\"", {{"src/a.h", "#include \"a.h\""}}).text, "#error \"include cycle"));
  EXPECT_FALSE(expand("#include NAME").complete);
}

TEST(Includes, PathsStayText) {
  Expansion expansion = expand_includes("", "a\"\nx\\", {}, nullptr);
  EXPECT_EQ(tokenize(expansion.text).size(), 4U) << expansion.text;
}

TEST(Includes, PastTheLimitsAreRefused) {
  Files deep, doubling = {{"src/40", std::string(1 << 20, ' ')}};
  for (int i = 0; i < 100; ++i) {
    std::string next = cat({"#include \"", i + 1, "\"\n"});
    deep[cat({"src/", i})] = next;
    doubling.try_emplace(cat({"src/", i}), next + next);
  }
  EXPECT_REFUSED("nest more than 64", expand("#include \"0\"", deep));
  EXPECT_REFUSED("with its includes is over", expand("#include \"0\"", doubling));
  EXPECT_REFUSED("the limit is", expand(std::string(kMaxSourceSize + 1, ' ')));
  EXPECT_REFUSED("NUL byte on line 2", expand(std::string_view("a\nb\0", 4)));
  EXPECT_REFUSED("UTF-16", expand("\xFF\xFEk"));
}

}  // namespace
}  // namespace gocl
