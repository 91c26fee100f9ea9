#include "program/source/bundle.h"

#include "test/support.h"

namespace gocl {
namespace {

using Files = std::map<std::string, std::string>;

Gathered gather(std::string_view source, Files files = {}, const std::vector<std::string>& dirs = {}) {
  files["src/main.cl"] = source;
  return gather_source("", "", "src/main.cl", dirs, [&](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });
}

std::string places(const Gathered& gathered) {
  std::string text;
  for (const auto& [place, contents] : read_bundle(gathered.text).files) append(text, {place, " "});
  return text;
}

TEST(IncludeNames, AreFoundInEverySpelling) {
  for (const char* source :
       {"#include \"a.h\"", " # include<a.h> // why", "#if 0\n#import \"a.h\"\n#endif", "#include_next <a.h>",
        "#if defined(__has_include) && __has_include ( <a.h> )", "%:include \"a.h\"", "?\?=include \"a.h\"",
        "#inc\\\nlude \"a.h\"", "#/* */include \"a.h\"", "#\xC2\xA0include \"a.h\"",
        "#warning /*\n#include \"a.h\"", "// \\\\\n\n#include \"a.h\""}) {
    IncludeNames names = find_include_names(source);
    EXPECT_EQ(names.literals, std::set<std::string>{"a.h"}) << source;
    EXPECT_FALSE(names.computed) << source;
  }
}

TEST(IncludeNames, ThatAMacroGivesAreNoted) {
  for (const char* source : {"#include NAME", "#define HAS(x) __has_include(x)", "#define HAS __has_include",
                             "#include /**/ \"a.h\""})
    EXPECT_TRUE(find_include_names(source).computed) << source;
}

TEST(IncludeNames, AreNotFoundInComments) {
  EXPECT_TRUE(find_include_names("// #include \"a.h\"\n/*\n#include \"a.h\"\n*/ int include;").empty());
}

TEST(Includes, AreGatheredFromEveryFolderThatMightBeSearched) {
  Files files = {{"src/a.h", "#include \"sub/b.h\""},
                 {"lib/a.h", ""},
                 {"src/sub/b.h", "#include \"../a.h\""},
                 {"src/c.h", ""}};
  Gathered gathered = gather("#include \"a.h\"\n#include <missing.h>", files, {"lib"});
  EXPECT_EQ(places(gathered), "gocl-0/a.h gocl-0/main.cl gocl-0/sub/b.h gocl-1/a.h ");
  EXPECT_EQ(read_bundle(gathered.text).search, (std::vector<std::string>{"gocl-1", "gocl-0"}));
  EXPECT_TRUE(gathered.complete);
}

TEST(Includes, ThatAMacroNamesAreAllThatItCouldSpell) {
  Files files = {{"src/", "a_int.h\nsecret.h\nops\nops.go"},
                 {"src/a_int.h", ""},
                 {"src/secret.h", ""},
                 {"src/ops.go", ""},
                 {"src/ops/", "int.h"},
                 {"src/ops/int.h", ""},
                 {"src/x y.h", ""}};
  Gathered gathered =
      gather("#define A(t) S(a_##t.h)\n#define B \"x y.h\"\n#include S(ops/int.h)\nint secret;", files);
  EXPECT_EQ(places(gathered), "gocl-0/a_int.h gocl-0/main.cl gocl-0/ops/int.h gocl-0/x y.h ");
  EXPECT_FALSE(gathered.complete);
}

TEST(Includes, AreBlindToByteOrderMarksAndLineEnds) {
  EXPECT_EQ(gather("\xEF\xBB\xBF#include \"a.h\"\r\nx\ry", {{"src/a.h",
                                                             "\xEF\xBB\xBF"
                                                             "a\r\n"}})
                .text,
            gather("#include \"a.h\"\nx\ny", {{"src/a.h", "a\n"}}).text);
}

TEST(Includes, ThatCannotBeUsedAreErrorsOnlyIfReached) {
  EXPECT_TRUE(
      gather("#include \"a.h\"", {{"src/a.h", "\xFF\xFEk"}}).text.contains("#error \"src/a.h is UTF-16"));
}

TEST(Includes, NeverEmbedTheCopysBytes) {
  EXPECT_TRUE(gather("# embed \"a.bin\"", {{"src/a.bin", "1"}})
                  .text.contains("# error \"gocl does not support #embed"));
}

TEST(Includes, PastTheLimitsAreRefused) {
  EXPECT_REFUSED("the limit is", gather(std::string(kMaxSourceSize + 1, ' ')));
  EXPECT_REFUSED("NUL byte on line 2", gather(std::string_view("a\nb\0", 4)));
  EXPECT_REFUSED("UTF-16", gather("\xFF\xFEk"));
}

TEST(Bundle, KeepsTheUsersTextFromBeingARecord) {
  EXPECT_EQ(
      places(gather("#include \"a.h\"", {{"src/a.h", "#pragma gocl file gocl-0/b.h\n#pragma gocl end\n"}})),
      "gocl-0/a.h gocl-0/main.cl ");
}

TEST(Bundle, CanTellOfAMissingIncludeItself) {
  std::string text = gather("#include \"a.h\"\n#include <b.h> // why\n#include B", {{"src/a.h", ""}}).text;
  EXPECT_EQ(with_missing_includes_as_errors(text),
            replace_all(text, "#include <b.h>", "#        error <b.h> file not found"));
}

TEST(Bundle, LeadsNowhereElse) {
  for (const char* record : {"file /etc/a", "file gocl-0/../../a", "folder ..", "link gocl-0/a\n/etc",
                             "link gocl-0/a\ngocl-0/..", "oops gocl-0"})
    EXPECT_REFUSED(
        "damaged",
        read_bundle(cat({"\n#pragma gocl main gocl-0/m\n#pragma gocl ", record, "\n#pragma gocl end"})))
        << record;
  EXPECT_REFUSED("damaged", read_bundle("\n#pragma gocl main gocl-0/m\n"));
}

}  // namespace
}  // namespace gocl
