// Values that a lane combines before it starts afresh. Short runs keep float sums as good as a tree's.
#define RUN 16

// A CPU compiler vectorises loops far more reliably than their unrolled form. A GPU needs lanes in registers.
#if GROUP == 1 && !SIMULATED
#define EACH_LANE(k)                                                                                       \
  _Pragma("clang loop vectorize_width(32) interleave_count(1) unroll(disable)") for (int k = 0; k < LANES; \
                                                                                     k++)
#else
#define EACH_LANE(k) UNROLL for (int k = 0; k < LANES; k++)
#endif

// Reduces each tile to one value, always in the same order.
KERNEL reduce(long n, long tile, global T* totals VARS) {
  const long end = min(GROUP_ID * tile + tile, n);
  const long batches_end = end - (LANES - 1) * GROUP;
  long i = GROUP_ID * tile + LOCAL_ID;
  T lanes[LANES];
  EACH_LANE(k) lanes[k] = identity();
  while (i < batches_end) {
    const long run_end = min(i + RUN * LANES * GROUP, batches_end);
    T run[LANES];
    EACH_LANE(k) run[k] = identity();
    for (; i < run_end; i += LANES * GROUP) {
      EACH_LANE(k) run[k] = combine(run[k], VALUE(i + k * GROUP));
    }
    EACH_LANE(k) lanes[k] = combine(lanes[k], run[k]);
  }
  T total = identity();
  for (; i < end; i += GROUP) total = combine(total, VALUE(i));

  for (int k = 0; k < LANES; k++) total = combine(total, lanes[k]);
#if GROUP > 1
  local T scratch[GROUP_SCAN_SIZE];
  group_scan(total, &total, scratch);
#endif
  if (LOCAL_ID == 0) totals[GROUP_ID] = total;
}
