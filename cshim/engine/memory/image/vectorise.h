// For loops in plain C++ that are shaped for the vectoriser, which GCC holds back at -O2.
#pragma once

#if defined(__clang__)
#define GOCL_VECTORISE __attribute__((flatten))
#else
#define GOCL_VECTORISE __attribute__((flatten, optimize("tree-vectorize", "vect-cost-model=dynamic")))
#endif

namespace gocl {

template <auto kLoops>
GOCL_VECTORISE void run_on_any_cpu(auto... args) {
  kLoops(args...);
}

// Not on Windows, where GCC misaligns the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
template <auto kLoops>
GOCL_VECTORISE __attribute__((target("avx2"))) void run_with_avx2(auto... args) {
  kLoops(args...);
}
#endif

// Calls the function, compiled with all that it calls for the best vectors that this CPU has.
template <auto kLoops>
void run_vectorised(auto... args) {
#if defined(__x86_64__) && !defined(_WIN32)
  if (__builtin_cpu_supports("avx2")) return run_with_avx2<kLoops>(args...);
#endif
  run_on_any_cpu<kLoops>(args...);
}

}  // namespace gocl
