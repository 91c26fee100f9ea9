// Partitioning in place with AVX2, which AVX-512's compressing moves do not beat. Ranks are written to both
// ends of a gap, and each end keeps its own.

typedef struct {
  global KEY *begin, *end;
} Gap;

INLINE void place_one(Gap* gap, KEY r, KEY pivot) {
  const long below = r < pivot;
  gap->begin[0] = gap->end[-1] = r;
  gap->begin += below;
  gap->end += below - 1;
}

#define WIDTH (32 / KEY_SIZE)
typedef KEY Ranks __attribute__((ext_vector_type(WIDTH), aligned(KEY_SIZE)));

// For each mask of 8 words, the order that puts the chosen ones first, with 4 bits for each.
constant uint orders[256] = {ORDERS};

INLINE void place(Gap* gap, Ranks v, KEY pivot) {
  const uint mask = __builtin_ia32_movmskps256(as_float8(v < pivot));
  const int8 order = as_int8((uint8)(orders[mask]) >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28));
  const long below = __builtin_popcountl(mask) / (8 / WIDTH);
  *(global Ranks*)gap->begin = *(global Ranks*)(gap->end - WIDTH) =
      __builtin_astype(__builtin_ia32_permvarsi256(as_int8(v), order), Ranks);
  gap->begin += below;
  gap->end += below - WIDTH;
}

#define BATCH (HELD * WIDTH)

// Puts the ranks that are below the pivot first, and counts them. It sets a batch aside at each end, and then
// always reads from the end that has less room, so that both have enough.
static long partition(global KEY* ranks, long n, KEY pivot) {
  KEY aside[3 * BATCH];
  const long back = n < 3 * BATCH ? 0 : BATCH, front = back ? BATCH + n % BATCH : n;
  VECTORIZE for (long i = 0; i < front; i++) aside[i] = ranks[i];
  VECTORIZE for (long i = 0; i < back; i++) aside[front + i] = ranks[n - back + i];

  Gap gap = {ranks, ranks + n};
  for (long begin = front, end = n - back; begin < end;) {
    const bool from_front = ranks + begin - gap.begin <= gap.end - (ranks + end);
    global const Ranks* next = (global const Ranks*)(ranks + (from_front ? begin : end - BATCH));
    begin += from_front * BATCH;
    end -= !from_front * BATCH;
    Ranks batch[HELD];
    UNROLL for (int k = 0; k < HELD; k++) batch[k] = next[k];
    UNROLL for (int k = 0; k < HELD; k++) place(&gap, batch[k], pivot);
  }
  long i = 0;
  ROLLED for (; i < n % WIDTH; i++) place_one(&gap, aside[i], pivot);
  ROLLED for (; i < front + back; i += WIDTH) place(&gap, *(Ranks*)(aside + i), pivot);
  return gap.begin - ranks;
}
