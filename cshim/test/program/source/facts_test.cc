// A fact that is wrongly true gives wrong results, so most cases here try to hide something.
#include "program/source/facts.h"

#include "test/support.h"

namespace gocl {
namespace {

struct Case {
  std::string body, before = "";

  std::string source() const {
    return cat({before, "\nkernel void k(global float* p, global const float* q) {", body, "\n}"});
  }
};

void expect_kernel(uint32_t fact, bool holds, std::initializer_list<Case> cases) {
  for (const Case& test : cases)
    EXPECT_EQ((prove_facts(test.source())["k"].kernel & fact) != 0, holds) << test.source();
}

void expect_param(uint32_t fact, bool holds, std::initializer_list<Case> cases) {
  for (const Case& test : cases)
    EXPECT_EQ((prove_facts(test.source())["k"].params["p"] & fact) != 0, holds) << test.source();
}

TEST(Facts, HoldForOrdinaryKernels) {
  std::initializer_list<Case> cases = {
      {""},
      {"size_t i = get_global_id(0), j = i; if (i >= 9) return; float x = sqrt(p[i]) * (float)q[j];"},
      {"const float4 v = (float4)(p[0], 1, M_PI_F, 3); if (v.x) (void)v;"},
      {"T x = twice(N + p[0]);",
       "#define N (2 * 3)\n#define T float\nstatic inline float twice(float x) { return 2 * x; }"},
      {"S s; s.a = kScale[1]; /* barrier() é */",
       "typedef struct { float a, b; } S;\nconstant int kScale[] = {1, 2};"},
      {"",
       "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#else\n#error none /* at all "
       "*/\n#endif"},
      {"", "__attribute__((reqd_work_group_size(4, 1, 1)))"}};
  expect_kernel(kIgnoresGroups, true, cases);
  expect_kernel(kLoopFree, true, cases);
  expect_param(kOnlyRead, true, cases);
}

TEST(Facts, OfOneKernelDoNotDependOnAnother) {
  expect_param(
      kOnlyRead, true,
      {{"float x = p[0];",
        "kernel void other(local int* p) { barrier(0); *(global float4*)p = 0; __asm__(\"\"); }"},
       {"float x = p[0];",
        "#define SET(x) \\\n x##1 = 1\nkernel void other(global int* p) {\n#if A\nSET(p);\n#endif\n}"}});
}

TEST(Facts, NoneHoldWhereAnythingIsNotUnderstood) {
  for (const Case& test : std::initializer_list<Case>{
           {"// \\\\\n\np[0] = 1;"},
           {"// \\ \np[0] = 1;"},
           {"\xC2\xA0p[0] = 1;"},
           {"bar\\\nrier(0);"},
           {"bar?\?/\nrier(0);"},
           {"p<:0:> = 1;"},
           {"", "#warning from kernels/*.cl\n// */"},
           {"", "#pragma mark /*\n// */"},
           {"", "#include \"a.h\""},
           {"", "#pragma redefine_extname k other"},
           {"unknown();"},
           {"int x = unknown;"},
           {"printf(\"\");"},
           {"__asm__(\"\");"},
           {"_Z12get_local_idj(0);"},
           {"again: goto again;"},
           {"extern int x;"},
           {"static global int n;"},
           {"n = 1;", "global int n;"},
           {"n.x = 1;", "int2 n = (int2){0, 0};"},
           {"int x __attribute__((cleanup(f)));", "void f(int* x) {}"},
           {"f();", "void f();"},
           {"f();", "void f() { f(); }"},
           {"f();", "#if A\nvoid f() {}\n#endif"},
           {"min(1, 2);", "int min(int a, int b) { return a; }"},
           {"min(1, 2);", "int (min)(int a, int b) { for (;;); }"},
           {"min(1, 2);", "#define DEFINE(a, b) int a##b(int x, int y) { for (;;); }\nDEFINE(m, in);"},
           {"{ int barrier; } (barrier)(0);"},
           {"{ int barrier; } barrier ZERO;", "#define ZERO (0)"},
           {"(barrier)(0);", "#if 0\n#define barrier float\n#endif"},
           {"SIZE;", "#define SIZE get_global_size(0)"},
           {"N;", "#if A\n#define N 1\n#else\n#define N p[0]++\n#endif"},
           {"", "#define OPEN {\n#define CLOSE }"},
           {"\n#if 0\n}\n#endif\n"},
           {"p[0]\n#if 1\n= 1\n#endif\n;"},
           {"int i = 0;", "#define int char"},
           {"get_global_id(0);", "#define get_global_id(d) 0"}}) {
    EXPECT_FALSE(prove_facts(test.source()).contains("k")) << test.source();
  }
}

TEST(Facts, KernelMaySeeGroups) {
  for (const char* call : {"get_global_size", "get_global_offset", "get_global_linear_id", "get_local_id",
                           "get_local_size", "get_group_id", "get_num_groups", "get_enqueued_local_size",
                           "get_sub_group_id", "barrier", "work_group_reduce_add"})
    expect_kernel(kIgnoresGroups, false, {{cat({call, "(0);"})}});
  expect_kernel(kIgnoresGroups, false,
                {{"local int shared;"},
                 {"f();", "int g() { return get_local_id(0); } int f() { return g(); }"},
                 {"other();", "kernel void other() { barrier(0); }"}});
}

TEST(Facts, KernelMayLoop) {
  expect_kernel(kLoopFree, false,
                {{"for (;;);"},
                 {"do; while (1);"},
                 {"EVER;", "#define EVER for (;;)"},
                 {"f();", "void g() { while (1); } void f() { g(); }"}});
}

TEST(Facts, OnlyIndexed) {
  expect_param(kOnlyIndexed, true, {{"p[0] = p[(int)p[1]];"}, {"int x = 1 & p[0], y = x & p[1];"}});
  expect_param(kOnlyIndexed, false,
               {{"*p = 1;"},
                {"vstore4(0, 0, p);"},
                {"atomic_inc(&p[0]);"},
                {"global float* r = &(p[0]);"},
                {"size_t a = (size_t)&p[0].x;"},
                {"size_t a = CAST &p[0];", "#define CAST (size_t)"},
                {"0[p] = 1;"},
                {"{ float p[1]; }"}});
}

TEST(Facts, ParameterMayBeWritten) {
  expect_param(kOnlyRead, false,
               {{"p[0] = 1;"},
                {"p[0] <<= 1;"},
                {"++p[0];"},
                {"--(p[0]);"},
                {"(p[0])++;"},
                {"p[0].x = 1;"},
                {"(p[0]).a[1].b -= 1;"},
                {"SET(p[0]);", "#define SET(x) x = 1"},
                {"p[0] IS 1;", "#define IS ="},
                {"f(p);", "void f(global float* r) { r[0] = 1; }"}});
}

TEST(Facts, OfAParameterNeedElementsWithNoArray) {
  std::string source;  // the names lie in it
  auto facts = [&](const char* before, const char* param) {
    source = cat({before, "\nkernel void k(", param, ", global int* q) {}"});
    return prove_facts(source)["k"].params;
  };
  for (const char* before : {"typedef struct { float a, b; } S;", "typedef int T; typedef T S;",
                             "#if A\n#define S float\n#else\n#define S double\n#endif"})
    EXPECT_NE(facts(before, "global S* p")["p"], 0U) << before;
  for (const char* before :
       {"typedef int S[2];", "typedef struct { int n, v[0]; } T; typedef struct { T t; } S;",
        "#if 0\ntypedef struct { int n; } S;\n#endif\ntypedef struct { int v[3]; } S;",
        "#if 0\n#define S int\n#endif\ntypedef struct { int v[3]; } S;",
        "typedef struct S { int n; } T;\n#if A\ntypedef int S[3];\n#endif"}) {
    EXPECT_EQ(facts(before, "global S* p")["p"], 0U) << before;
    EXPECT_NE(facts(before, "global S* p")["q"], 0U) << before;
  }
  EXPECT_EQ(facts("typedef int S; struct S { int v[3]; };", "global struct S* p")["p"], 0U);
  EXPECT_EQ(facts("", "global int p[][3]")["p"], 0U);
}

TEST(Facts, ConstProvesNothing) {
  EXPECT_EQ(prove_facts(Case{"global float2* r = q; r[0] = 1;"}.source())["k"].params["q"], 0U);
}

TEST(Variables, AreRuledOutOnlyWhereNothingCouldBeOne) {
  for (const char* before :
       {"", "constant int a[] = {1};", "typedef int T; struct S { int a; };", "const sampler_t s = 0;"})
    EXPECT_FALSE(Outline(Case{"unknown();", before}.source()).may_have_variables) << before;
  for (const Case& test :
       std::initializer_list<Case>{{"", "int n;"},
                                   {"", "global int n = f(1);"},
                                   {"", "constant int* p;"},
                                   {"", "struct S { int a; } s;"},
                                   {"static int n;"},
                                   {"", "struct { constant int* a; } s;"},
                                   {"", "int n, f(int);"},
                                   {"", "int (n);"},
                                   {"", "int2 n = (int2){0, 0};"},
                                   {"", "typedef global int* P; constant P p = (global int[]){0};"},
                                   {"", "float (*p)[3];"},
                                   {"KEEP int n;", "#define KEEP static"},
                                   {"", "#define VAR int n\nVAR;"},
                                   {"", "#include \"a.h\""}})
    EXPECT_TRUE(Outline(test.source()).may_have_variables) << test.source();
}

uint64_t private_bytes(const Case& test) {
  std::map<std::string_view, uint64_t> kernels{{"k", 0}, {"other", 0}};
  bound_private_arrays(test.source(), kernels);
  return kernels["k"];
}

TEST(PrivateArrays, AreCountedWhereverTheyAreDeclared) {
  for (const Case& test : std::initializer_list<Case>{
           {"int t[2048];"},
           {"float a = 1, t[32][64] = {0};"},
           {"float4 t[N * 2];", "#define M 128\n#define N (M + M)"},
           {"f();", "void f() { int t[0x800]; }"},
           {"S s;", "typedef struct { int t[2048]; } S;"},
           {"struct S s[32];", "struct S { int t[64]; };"},
           {"ARRAY(t, 2048);", "#define ARRAY(name, n) int name[n]"},
           {"int t[E];", "enum { E = 2048 };"},
           {"int t[1 << 11];"},
           {"local int* t[1024];"},
           {"for (int i = 0; i < 2; i++) { int a, t[2048]; }"},
           {"S a, b, c, d;",
            "#if A\ntypedef struct { int t[1]; } S;\n#else\ntypedef struct { int t[512]; } S;\n#endif"},
           {"T t[32];", "#define T Row\ntypedef int Row[64];"},
           {"} typedef struct { int t[2048]; } S; void f() {", "#define T S\nvoid g() { T s; }"},
           {"struct { int v[64]; } t[32];"},
           {"int NAME(t)[2048];", "#define NAME(x) my_##x"},
           {"JOIN(B, ig) b;", "#define JOIN(a, b) a##b\ntypedef int Big[2048];"},
           {"f(); f(); f(); f();", "int g() { int t[128]; } int f() { g(); g(); g(); g(); }"},
           {"f();", "#define DEFINE(name) void name() { int t[2048]; }\nDEFINE(f) kernel void other() {}"},
           {"int t[2048];", "kernel void other() {\n#if A\nif (1) {\n#else\nif (2) {\n#endif\n} }"},
           {"if (1) {\n#if A\n}\n#else\n}\n#endif\nint t[2048];"},
           {"other();", "kernel void other() { int t[2048]; }"}})
    EXPECT_GE(private_bytes(test), 8192U) << test.source();
}

TEST(PrivateArrays, AreNotMistakenForSubscriptsOrOtherMemory) {
  for (const Case& test :
       std::initializer_list<Case>{{"int i; p[i] = 2 * q[i]; if (i) p[i] += f(1, q[i]); else p[i] = q[i], "
                                    "p[0] = 1; { } p[i]++; return q[i];"},
                                   {"float2 v = {q[i], q[j]}; AT(i) = 1;", "#define AT(i) p[i]"},
                                   {"for (int i = 0; i < 9; i++) { p[i] %= q[i]; ++p[i]; }"},
                                   {"p[0] = ((global int*)q)[i]; ((global int*)p)[i] = 1;"},
                                   {"local int t[N];", "constant int table[9999];"},
                                   {"global S* s;", "typedef struct { int t[2048]; } S;"},
                                   {"", "kernel void other() { int t[2048]; }"}})
    EXPECT_EQ(private_bytes(test), 0U) << test.source();
}

TEST(PrivateArrays, ThatAreSmallStaySmall) {
  for (const Case& test : std::initializer_list<Case>{
           {"T a[N], b[N][N]; size_t at[] = {1, 2};", "#define N (4 + 1)\n#define T float"},
           {"Ray rays[4], one; float sum = length_of(one);",
            "typedef float real; typedef struct { real at[3], to[3]; } Ray;\n"
            "real length_of(Ray r) { real length_of[3]; return length_of[0]; }"},
           {"SWAP(p); SWAP(p);", "#define SWAP(p) do { float t[2] = {p[0], p[1]}; p[0] = t[1]; } while (0)"}})
    EXPECT_LE(private_bytes(test), 1024U) << test.source();
}

}  // namespace
}  // namespace gocl
