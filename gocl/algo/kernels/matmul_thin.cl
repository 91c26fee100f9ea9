// For products that use each element too few times to be worth copying: those with a vector, and tiny ones.

#if GROUP == 1

INLINE T total(Vector v) {
  Lanes lanes = {v};
  UNROLL for (int gap = WIDTH / 2; gap > 0; gap /= 2) {
    UNROLL for (int e = 0; e < gap; e++) lanes.at[e] += lanes.at[e + gap];
  }
  return lanes.at[0];
}

// Several streams at once draw more from memory than one.
#define STREAMS 4
#define FOR_STREAMS(s) UNROLL for (int s = 0; s < STREAMS; s++)

// add_rows computes a row of the result as a sum of b's rows.
INLINE void add_rows(global T* dst, global const T* a, global const T* b, long4 columns, long4 depth) {
  Vector sums[TILE_COLUMNS / WIDTH];
  const int n = columns.LENGTH;
  for (int j = 0; j < n; j += WIDTH) sums[j / WIDTH] = 0;
  for (long k = 0; k < depth.LENGTH; k += STREAMS) {
    const long count = depth.LENGTH - k;
    T factors[STREAMS];
    FOR_STREAMS(s) factors[s] = s >= count ? 0 : a[(k + s) * depth.IN_A];
    for (int j = 0; j < n; j += WIDTH) {
      Vector sum = sums[j / WIDTH];
      FOR_STREAMS(s) if (s < count) sum += factors[s] * load(b + (k + s) * depth.IN_B + j, 1, n - j);
      sums[j / WIDTH] = sum;
    }
  }
  for (int j = 0; j < n; j += WIDTH)
    store(dst + j * columns.IN_DST, columns.IN_DST, n - j, sums[j / WIDTH], ADD);
}

// dot_columns computes a row of the result as dot products with b's columns, some at a time.
INLINE void dot_columns(global T* dst, global const T* a, global const T* b, long4 columns, long4 depth,
                        int streams) {
  T sums[STREAMS] = {0};
  long k = 0;
  if (depth.LENGTH >= WIDTH && depth.IN_B == 1) {
    Vector lanes[STREAMS] = {0};
    for (; k + WIDTH <= depth.LENGTH; k += WIDTH) {
      const Vector factors = load(a + k * depth.IN_A, depth.IN_A, WIDTH);
      FOR_STREAMS(s) if (s < streams) lanes[s] += factors * VECTOR_AT(b + s * columns.IN_B + k);
    }
    FOR_STREAMS(s) if (s < streams) sums[s] = total(lanes[s]);
  }
  for (; k < depth.LENGTH; k++) {
    const T factor = a[k * depth.IN_A];
    FOR_STREAMS(s) if (s < streams) sums[s] += factor * b[s * columns.IN_B + k * depth.IN_B];
  }
  FOR_STREAMS(s) if (s < streams) dst[s * columns.IN_DST] = ADD ? dst[s * columns.IN_DST] + sums[s] : sums[s];
}

KERNEL matmul(PRODUCT) {
  const Tile tile = TILE_AT(GROUP_ID);
  columns.LENGTH = tile.columns, depth.LENGTH = tile.depth;
  for (long batch = 0; batch < tile.batches; batch++) {
    for (long i = 0; i < tile.rows; i++) {
      const long4 at = tile.place + batch * batch0 + i * rows;
      if (columns.IN_B == 1 && tile.columns >= WIDTH) {
        add_rows(dst + at.IN_DST, a + at.IN_A, b + at.IN_B, columns, depth);
        continue;
      }
      for (long j = 0; j < tile.columns; j += STREAMS) {
        dot_columns(dst + at.IN_DST + j * columns.IN_DST, a + at.IN_A, b + at.IN_B + j * columns.IN_B,
                    columns, depth, min((long)STREAMS, tile.columns - j));
      }
    }
  }
}

#else

#define LANES 8

// A tile is one element, which a team of work-items sums. Its members are gap apart, to follow b's order in
// memory.
KERNEL matmul(PRODUCT, uint team, uint gap) {
  local T sums[GROUP];
  const uint member = LOCAL_ID / gap % team, which = gap == 1 ? LOCAL_ID / team : LOCAL_ID % gap;
  const Tile tile = TILE_AT(GROUP_ID * (GROUP / team) + which);
  const long4 at = tile.place + (long)member * depth, step = (long)team * depth;
  a += at.IN_A, b += at.IN_B;
  int left = tile.batches ? (int)tile.depth - (int)member : 0;
  T sum = 0;
  for (; left > 0; left -= team * LANES) {
    T as[LANES], bs[LANES];
    UNROLL for (int e = 0; e < LANES; e++, a += step.IN_A, b += step.IN_B) {
      const bool within = e * (int)team < left;
      as[e] = within ? *a : 0;
      bs[e] = within ? *b : 0;
    }
    UNROLL for (int e = 0; e < LANES; e++) sum += as[e] * bs[e];
  }
  for (uint active = team / 2; active > 0; active /= 2) {
    if (member >= active && member < 2 * active) sums[LOCAL_ID] = sum;
    SYNC();
    if (member < active) sum += sums[LOCAL_ID + active * gap];
  }
  if (member == 0 && tile.batches) dst[at.IN_DST] = ADD ? dst[at.IN_DST] + sum : sum;
}

#endif
