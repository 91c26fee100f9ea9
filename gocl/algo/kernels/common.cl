// Every program is put together by program.go, which defines:
//   T         the type that the kernel computes with
//   GROUP     work-items in a group: 1 where a group is a CPU thread, else 256
//   LANES     values that a work-item has in flight
//   NVIDIA    whether inline PTX is available
//   SIMULATED whether loops must stay scalar
//   VALUE(i)  the input at index i, computed from the kernel parameters VARS
// No kernel writes through a const parameter or needs more alignment than an element's, and gocl takes that
// on trust. A group works on one tile, a contiguous part of the input. Indices are long, so no length
// overflows.

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define LOCAL_ID (GROUP == 1 ? 0u : (uint)get_local_id(0))
#define GROUP_ID ((long)get_group_id(0))
#define GROUPS ((long)get_num_groups(0))

// A CPU compiler vectorises loops far more reliably than their unrolled form. A GPU needs lanes in registers.
#if GROUP == 1 && !SIMULATED
#define EACH_LANE(k)                                                                               \
  _Pragma("clang loop vectorize_width(LANES) interleave_count(1) unroll(disable)") for (int k = 0; \
                                                                                        k < LANES; k++)
#else
#define EACH_LANE(k) UNROLL for (int k = 0; k < LANES; k++)
#endif

// A second pass that goes backwards starts on what the first left in the cache.
#define REVERSED_GROUP_ID (GROUPS - 1 - GROUP_ID)

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)

// A CPU reads each cache line before it writes to it, unless the store streams past the cache. That
// pays for outputs which would not stay there anyway.
#if GROUP == 1 && defined(__x86_64__) && defined(__clang__)
#define WORTH_STREAMING(p, n) ((n) * sizeof(*(p)) >= (8 << 20) && (size_t)(p) % 128 == 0)
// The empty statements keep the optimiser from merging this store with an ordinary one.
#define STREAM(type, vector, p)                             \
  do {                                                      \
    __asm__ volatile("");                                   \
    __builtin_nontemporal_store(vector, (global type*)(p)); \
    __asm__ volatile("");                                   \
  } while (0)
#define FINISH_STREAMING() __builtin_ia32_sfence()
#else
#define WORTH_STREAMING(p, n) false
#define STREAM(type, vector, p)
#define FINISH_STREAMING()
#endif
