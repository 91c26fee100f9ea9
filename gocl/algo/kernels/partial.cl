// A reduction's result so far is a total and, if INDEXED, where in the tile's row that value first occurs.
// INDEXED is 1 for the greatest and -1 for the least. The two are separate variables so that a CPU keeps each
// in vectors.

// Values that are combined before starting afresh. Short runs keep float sums as good as a tree's.
#define RUN 16

#if INDEXED
// Whether b replaces an earlier a. The first NaN stays.
INLINE bool beats(T b, T a) { return !(INDEXED > 0 ? b <= a : b >= a) & (a == a); }

// Takes in a value that comes later. If none ever beats the identity, all equal it, and position 0 is right.
INLINE void add(T* total, uint* at, T value, uint its) {
  const bool wins = beats(value, *total);
  *at = wins ? its : *at;
  *total = wins ? value : *total;
}

// Takes in a result from anywhere in the row.
INLINE void merge(T* total, uint* at, T value, uint its) {
  const bool wins = beats(value, *total) | (!beats(*total, value) & (its < *at));
  *at = wins ? its : *at;
  *total = wins ? value : *total;
}

// dst takes positions. `totals`, unless null, takes their values for the next pass. `earlier` has the
// positions that the last pass gave, and is null in the first.
#define RESULT_PARAMS global void *dst, global T *totals, global const long *earlier
#define STORE_RESULT(row, total, at)                             \
  do {                                                           \
    long position = tile.left + (at);                            \
    if (earlier) position = earlier[FIRST_PLACE(row, position)]; \
    STORE(dst, TARGET(row, tile.piece), position);               \
    if (totals) totals[TARGET(row, tile.piece)] = (total);       \
  } while (0)
#else
INLINE void add(T* total, uint* at, T value, uint its) { *total = combine(*total, value); }
#define merge add
#define RESULT_PARAMS global void* dst
#define STORE_RESULT(row, total, at) STORE(dst, TARGET(row, tile.piece), total)
#endif
