// A fact that is wrongly true gives wrong results, so most cases here try to hide something.
#include "source_facts.h"

#include "support.h"

namespace gocl {
namespace {

struct Case {
  std::string_view body, before = "";
};

Facts facts_of(const Case& test) {
  std::string source =
      cat({test.before, "\nkernel void k(global float* p, global const float* q) {", test.body, "\n}"});
  return SourceFacts(source).of_kernel("k", {"p", "q"});
}

void expect_kernel(uint32_t fact, bool holds, std::initializer_list<Case> cases) {
  for (const Case& test : cases)
    EXPECT_EQ((facts_of(test).kernel & fact) != 0, holds) << test.before << " | " << test.body;
}

void expect_param(uint32_t fact, bool holds, std::initializer_list<Case> cases) {
  for (const Case& test : cases)
    EXPECT_EQ((facts_of(test).params[0] & fact) != 0, holds) << test.before << " | " << test.body;
}

TEST(Facts, KernelIgnoresGroups) {
  expect_kernel(kIgnoresGroups, true,
                {{"p[get_global_id(0)] = 1;"},
                 {"/* barrier() */ printf(\"get_local_id\");"},
                 {"p[0] = twice(N);", "#define N 3\nfloat twice(float x) { return 2 * x; }"},
                 {"p[0] = 1;", "kernel void other(local int* x) { barrier(0); }"}});
}

TEST(Facts, KernelMaySeeGroups) {
  for (const char* call :
       {"get_global_size", "get_global_offset", "get_global_linear_id", "get_local_id", "get_local_size",
        "get_group_id", "get_num_groups", "get_enqueued_local_size", "get_sub_group_id", "barrier",
        "work_group_reduce_add", "async_work_group_copy", "_Z12get_local_idj", "__builtin_foo"}) {
    expect_kernel(kIgnoresGroups, false, {{cat({call, "(0);"})}});
  }
  expect_kernel(kIgnoresGroups, false,
                {{"local int shared;"},
                 {"__asm__(\"\");"},
                 {"bar\\\nrier(0);"},
                 {"bar?\?/\nrier(0);"},
                 {"helper();", "int helper() { return get_local_id(0); }"},
                 {"other();", "kernel void other() { barrier(0); }"},
                 {"SIZE;", "#define SIZE get_global_size(0)"},
                 {"JOIN(get_glo, bal_size)(0);", "#define JOIN(a, b) a##b"},
                 {"JOIN(get_glo, bal_size)(0);", "#define JOIN(a, b) a %:%: b"},
                 {"hidden();", "#include HEADER"},
                 {"CLOSE; barrier(0); OPEN", "#define OPEN {\n#define CLOSE }"},
                 {"\n#if 0\n}\n#endif\nbarrier(0);"}});
}

TEST(Facts, LoopFree) {
  expect_kernel(kLoopFree, true, {{"if (q[0]) p[0] = 1; // for"}});
  expect_kernel(
      kLoopFree, false,
      {{"for (;;);"}, {"do; while (1);"}, {"again: goto again;"}, {"EVER;", "#define EVER for (;;)"}});
}

TEST(Facts, KeepsConst) {
  expect_kernel(kKeepsConst, true, {{"p[0] = *(global const int*)q;"}});
  expect_kernel(kKeepsConst, false,
                {{"*(global float*)q = 1;"},
                 {"*(float __global* const)q = 1;"},
                 {"*(P)q = 1;", "typedef global float* P;"},
                 {"*(G float*)q = 1;", "#define G global"}});
}

TEST(Facts, OnlyIndexed) {
  expect_param(kOnlyIndexed, true,
               {{"p[0] = p[(int)p[1]];"}, {"int x = 1 & p[0];"}, {"p[N] = 1;", "#define N (2 * 3)"}});
  expect_param(kOnlyIndexed, false,
               {{"*p = 1;"},
                {"f(p);"},
                {"f(&p[0]);"},
                {"f(&(p[0]));"},
                {"f((global int*)&p[0].x);"},
                {"0[p] = 1;"},
                {"f(AT p[0]);", "#define AT &"},
                {"SET;", "#define SET *p = 1"}});
}

TEST(Facts, OnlyRead) {
  expect_param(kOnlyRead, true, {{"float x = p[0]; x += p[1] == 2;"}, {""}});
  expect_param(kOnlyRead, false,
               {{"p[0] = 1;"},
                {"p[0] <<= 1;"},
                {"++p[0];"},
                {"--(p[0]);"},
                {"(p[0])++;"},
                {"p[0].x = 1;"},
                {"p[0].a[1].b -= 1;"},
                {"SET(p[0]);", "#define SET(x) x = 1"},
                {"p[0] IS 1;", "#define IS ="},
                {"p[0]\n#if 1\n= 1\n#endif\n;"}});
}

TEST(Facts, Filled) {
  expect_param(
      kFilled, true,
      {{"p[get_global_id(0)] = q[0];"}, {"const size_t i = get_global_id(0); if (q[i]) {} p[i] = q[i];"}});
  expect_param(kFilled, false,
               {{"if (q[0]) p[get_global_id(0)] = 1;"},
                {"if (q[0]) {} else p[get_global_id(0)] = 1;"},
                {"if (q[0]) { p[get_global_id(0)] = 1; }"},
                {"for (; q[0]; p[get_global_id(0)] = 1);"},
                {"if (q[0]) return; p[get_global_id(0)] = 1;"},
                {"p[get_global_id(0)] = ({ return; 1; });"},
                {"p[get_global_id(0)] += 1;"},
                {"p[get_global_id(0)] = p[0];"},
                {"p[get_global_id(0)].x = 1;"},
                {"p[get_global_id(1)] = 1;"},
                {"p[get_global_id(0) / 2] = 1;"},
                {"uchar i = get_global_id(0); p[i] = 1;"},
                {"int i = get_global_id(0); i /= 2; p[i] = 1;"},
                {"int i = get_global_id(0); halve(&i); p[i] = 1;"},
                {"{ int i = get_global_id(0); } p[i] = 1;", "constant int i = 0;"},
                {"int i = get_global_id(0); p[i] = 1;", "#define int char"},
                {"p[get_global_id(0)] = 1;", "#define get_global_id(d) 0"}});
}

}  // namespace
}  // namespace gocl
