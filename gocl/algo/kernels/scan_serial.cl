#define LANES 8

// A row takes `pieces` tiles, and `carries` holds what comes before each, or is null when there is one. Short
// rows share a tile, with 1 << shift places each.
KERNEL scan(long rows, long width, uint pieces, uint shift, int mode, global T* dst,
            global const T* carries VARS) {
  const long tile = mode == TOTALS ? GROUP_ID : REVERSED_GROUP_ID, piece = tile % pieces;
  const long top = tile / pieces * (ITEMS >> shift), bottom = min(top + (ITEMS >> shift), rows);
  for (long row = top; row < bottom; row++) {
    const long end = row * width + min(piece * ITEMS + ITEMS, width);
    long i = row * width + piece * ITEMS;
    T sum = carries ? carries[tile] : identity();
    if (mode == TOTALS) {
      for (; i < end; i++) sum = combine(sum, VALUE(i));
      dst[tile] = sum;
      return;
    }

#ifdef COMBINE_VECTORS
    typedef PASTE(T, 8) Vector;
    const T e = identity();
    const bool streams = WORTH_STREAMING(dst, rows * width) && i % 16 == 0;
    // Sums within the tile are kept apart from what came before, which would swamp them in floats.
    Vector within = (Vector)(e);
    for (; i + 8 <= end; i += 8) {
      T batch[LANES];
      EACH_LANE(k) batch[k] = VALUE(i + k);
      Vector x = vload8(0, batch);
      x = COMBINE_VECTORS((Vector)(e, x.s0, e, x.s2, e, x.s4, e, x.s6), x);
      x = COMBINE_VECTORS((Vector)(e, e, x.s11, e, e, x.s55), x);
      x = COMBINE_VECTORS((Vector)(e, e, e, e, x.s3333), x);
      const Vector own = mode == EXCLUSIVE ? (Vector)(e, x.s012, x.s3456) : x;
      const Vector sums = COMBINE_VECTORS((Vector)(sum), COMBINE_VECTORS(within, own));
      if (streams) {
        STREAM(Vector, sums, dst + i);
      } else {
        vstore8(sums, 0, dst + i);
      }
      within = COMBINE_VECTORS(within, x.s77777777);
    }
    sum = combine(sum, within.s0);
#endif

    for (; i < end; i++) {
      const T next = combine(sum, VALUE(i));
      dst[i] = mode == EXCLUSIVE ? sum : next;
      sum = next;
    }
  }
  FINISH_STREAMING();
}
