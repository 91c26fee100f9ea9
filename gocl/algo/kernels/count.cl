#if GROUP == 1
#define INCREMENT(p) (++*(p))
#else
#define INCREMENT(p) atomic_inc(p)
#endif

#define BATCH 8

// Counts the tile's VALUEs, which are below `bins`, into one of the `rows` rows of a table. Groups that share
// a row add to it, and need it zeroed. With IN_LOCAL they count in `own` first; without, it is always zeroed.
//
// With FINISHES there is one row, and after it the number of groups that are done. The last of them moves the
// counts to dst, and leaves the table zeroed for the next launch.
KERNEL count(long n, long tile, uint bins, local uint* own, global uint* table, uint rows,
             global void* dst VARS) {
  global uint* row = table + (long)((uint)GROUP_ID % rows) * bins;
#if IN_LOCAL
  local uint* counts = own;
  for (uint bin = LOCAL_ID; bin < bins; bin += GROUP) own[bin] = 0;
  SYNC();
#else
  global uint* counts = row;
#endif

  const long end = min(GROUP_ID * tile + tile, n);
  long i = GROUP_ID * tile + LOCAL_ID;
  for (; i + (BATCH - 1) * GROUP < end; i += BATCH * GROUP) {
    uint batch[BATCH];
    UNROLL for (int k = 0; k < BATCH; k++) batch[k] = VALUE(i + k * GROUP);
    UNROLL for (int k = 0; k < BATCH; k++) INCREMENT(counts + batch[k]);
  }
  for (; i < end; i += GROUP) INCREMENT(counts + VALUE(i));

#if IN_LOCAL
  SYNC();
  for (uint bin = LOCAL_ID; bin < bins; bin += GROUP) {
    if (GROUP == 1) {
      row[bin] = own[bin];
    } else {
      atomic_add(row + bin, own[bin]);
    }
  }
#endif
#if FINISHES
  asm volatile("membar.gl;" ::: "memory");
  SYNC();
  if (LOCAL_ID == 0) own[0] = atomic_inc(table + bins);
  SYNC();
  if (own[0] + 1 != GROUPS) return;
  asm volatile("membar.gl;" ::: "memory");
  for (uint bin = LOCAL_ID; bin <= bins; bin += GROUP) {
    const uint total = ((volatile global uint*)table)[bin];
    table[bin] = 0;
    if (bin + 1 < bins) ((global STORED*)dst)[bin] = total;
  }
#endif
}
