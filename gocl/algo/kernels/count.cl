#if GROUP == 1
#define INCREMENT(p) (++*(p))
#else
#define INCREMENT(p) atomic_inc(p)
#endif

#define BATCH 8

// Counts the tile's VALUEs, which are below `bins`, into one of the `rows` rows of a table. Groups that share
// a row add to it. With IN_LOCAL they count in `own` first; without, the table is zeroed and bin_step is 1.
KERNEL count(long n, long tile, uint bins, local uint* own, global uint* table, long rows, long row_step,
             long bin_step VARS) {
  global uint* row = table + (uint)GROUP_ID % (uint)rows * row_step;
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
    if (rows == GROUPS) {
      row[bin * bin_step] = own[bin];
    } else {
      atomic_add(row + bin * bin_step, own[bin]);
    }
  }
#endif
}
