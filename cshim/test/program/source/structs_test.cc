#include "program/source/structs.h"

#include "test/support.h"

namespace gocl {
namespace {

// The members of T as "type name[]", or "?" if they are not all understood.
std::string members_of_t(std::string_view source) {
  Declarations declarations(source);
  std::span<const Declared> members = declarations.members(declarations.resolve({"", "T"})[0].type);
  if (members.empty()) return "?";
  std::string text;
  for (const Declared& member : members) {
    Declared resolved = declarations.resolve(member)[0];
    append(text, {resolved.type, resolved.pointers > 0 ? "* " : " ", resolved.name});
    for (uint32_t i = 0; i < resolved.array_dims; ++i) text += "[]";
    text += ";";
  }
  return text;
}

TEST(Structs, NameTheirMembers) {
  EXPECT_EQ(members_of_t("typedef struct { float x, y[2][N]; const int n; } T;"),
            "float x;float y[][];int n;");
  EXPECT_EQ(members_of_t("struct S { global int* p; }; typedef struct S U; typedef U T;"), "int* p;");
  EXPECT_EQ(members_of_t("typedef float Row[4]; typedef struct { Row m[4]; } T;"), "float m[][];");
  EXPECT_EQ(
      members_of_t("typedef struct __attribute__((packed)) S { char c __attribute__((aligned(2))); } T;"),
      "char c;");
  EXPECT_EQ(members_of_t("typedef struct { struct In { int a; } in; } T;"), "struct In in;");
}

TEST(Structs, LeaveTheChoiceOfDefinitionToTheCompiler) {
  Declarations declarations("#if A\ntypedef int T;\n#else\ntypedef float T;\n#endif");
  EXPECT_EQ(declarations.marked_source(),
            "#if A\ntypedef \n#define GOCL_SEEN_14\nint T;\n#else\ntypedef \n#define GOCL_SEEN_57\nfloat "
            "T;\n#endif");
  std::string meanings;
  for (const Declared& meaning : declarations.resolve({"", "T"}))
    append(meanings, {meaning.type, " if ", meaning.condition, "; "});
  EXPECT_EQ(meanings, "float if 1 && defined GOCL_SEEN_57; int if 1 && defined GOCL_SEEN_14; T if 1; ");
}

TEST(Structs, AreUnderstoodWhollyOrNotAtAll) {
  for (const char* source :
       {"typedef struct { int a; union { int b; }; } T;", "typedef struct { int a : 3; } T;",
        "typedef struct { int a; MEMBER(b); } T;", "typedef union { int a; } T;", "typedef struct { int a;",
        "void f() { typedef struct { int a; } T; }", "typedef T U; typedef U T;"}) {
    EXPECT_EQ(members_of_t(source), "?") << source;
  }
}

}  // namespace
}  // namespace gocl
