// A CPU's sample sort of long rows. A row has as many buckets as tiles, a power of two. One kernel chooses
// the ranks at which the buckets begin, the next partitions each tile by them, and the last gathers a
// bucket's piece of each tile and sorts them with a quicksort.

#define OVERSAMPLING 16
#define SAMPLED_DEPTH 48

// The kth of some positions below n that no pattern in the keys is likely to match.
INLINE long sample_at(uint k, long n) { return (k + 1) * 0x9e3779b9u * (ulong)n >> 32; }

// Finds each splitter bit by bit, as the highest rank with few enough samples below it.
KERNEL choose_splitters(global void* splitters, global const void* keys_in, long width, uint parts) {
  global const KEY* keys = keys_in;
  KEY samples[OVERSAMPLING * MAX_PARTS];
  const uint n = OVERSAMPLING * parts;
  ROLLED for (uint k = 0; k < n; k++) samples[k] = rank(keys[GROUP_ID * width + sample_at(k, width)]);
  for (uint p = 1; p < parts; p++) {
    KEY found = 0;
    ROLLED for (KEY bit = SIGN_BIT; bit != 0; bit /= 2) {
      uint below = 0;
      VECTORIZE for (uint k = 0; k < n; k++) below += samples[k] < (found | bit);
      if (below <= p * OVERSAMPLING) found |= bit;
    }
    ((global KEY*)splitters)[GROUP_ID * parts + p] = found;
  }
}

// Reports whether a rank has lost its key's bits.
static bool load_ranks(global KEY* ranks, global const KEY* keys, long n) {
  KEY inexact = 0;
  VECTORIZE for (long i = 0; i < n; i++) {
    const KEY key = keys[i];
    ranks[i] = rank(key);
    inexact |= IS_INEXACT(key);
  }
  return inexact;
}

// Of the output, where the next NaN and the next zero may be.
typedef struct {
  global KEY *nan, *zero;
} Places;

// Copies the NaNs and zeros among some keys over those of the output, so that they keep their bits and order.
static void restore(Places* next, global const KEY* keys, long n) {
#if KEY_FLOATING
  ROLLED for (long i = 0; i < n; i++) {
    const KEY r = rank(keys[i]);
    if (r != 0 && r != ZERO_RANK) continue;
    global KEY** at = r == 0 ? &next->nan : &next->zero;
    ROLLED while (rank(**at) != r)++* at;
    *(*at)++ = keys[i];
  }
#endif
}

INLINE void store_keys(global KEY* ranks, long n) {
  VECTORIZE for (long i = 0; i < n; i++) ranks[i] = key_of(ranks[i]);
}

// `cuts` gets where each bucket's piece of the tile begins in the row, and where the last ends.
KERNEL split_tile(global void* keys_out, global const void* keys_in, long width, uint parts,
                  global const void* splitters, global uint* cuts) {
  const long row = GROUP_ID / parts, part = GROUP_ID % parts;
  const long begin = width * part / parts, n = width * (part + 1) / parts - begin;
  global KEY* out = (global KEY*)keys_out + row * width;
  global const KEY* keys = (global const KEY*)keys_in + row * width + begin;
  cuts += GROUP_ID * (parts + 1);
  cuts[0] = begin;
  cuts[parts] = begin + n;

  const bool inexact = load_ranks(out + begin, keys, n);
  for (uint first = 0; first < parts; first += 2) {
    for (uint span = first ? first & -first : parts; span > 1; span /= 2) {
      const uint from = cuts[first], middle = first + span / 2;
      const KEY pivot = ((global const KEY*)splitters)[row * parts + middle];
      cuts[middle] = from + partition(out + from, cuts[first + span] - from, pivot);
    }
  }
  store_keys(out + begin, n);
  Places next = {out + begin, out + begin};
  if (inexact) restore(&next, keys, n);
}

INLINE KEY sampled_median(global const KEY* ranks, long n) {
  Lanes x = {0};
  UNROLL for (int k = 0; k < 16; k++) x.rank[k] = ranks[sample_at(k, n)];
  return sort_lanes(x, 4).rank.s8;
}

// Sorts up to LEAF ranks, and turns them into keys.
INLINE void sort_leaf(global KEY* ranks, long n, local Vector* stage) {
  const long vectors = (n + BLOCK - 1) / BLOCK * HELD;
  ROLLED for (long v = n / 16; v < vectors; v++) stage[v] = ~(Vector)(0);
  VECTORIZE for (long i = 0; i < n; i++)((local KEY*)stage)[i] = ranks[i];
  sort_vectors(stage, stage, vectors, 32 - clz((uint)n - 1));
  VECTORIZE for (long i = 0; i < n; i++) ranks[i] = key_of(((local KEY*)stage)[i]);
}

// Where samples keep failing, a pivot halves the range of ranks instead, so that no input is slow.
INLINE void quicksort(global KEY* ranks, long n, local Vector* stage) {
  struct {
    uint end, depth;
    KEY low, high;
  } part = {n, 0, 0, LAST_RANK}, later[SAMPLED_DEPTH + 8 * KEY_SIZE];
  for (long begin = 0, waiting = 0;; begin = part.end, part = later[--waiting]) {
    while (part.end - begin > LEAF && part.low < part.high) {
      const KEY pivot = part.depth++ < SAMPLED_DEPTH
                            ? max(sampled_median(ranks + begin, part.end - begin), part.low + 1)
                            : part.high - (part.high - part.low) / 2;
      later[waiting] = part;
      later[waiting++].low = pivot;
      part.end = begin + partition(ranks + begin, part.end - begin, pivot);
      part.high = pivot - 1;
    }
    if (part.low < part.high && part.end - begin > 1) {
      sort_leaf(ranks + begin, part.end - begin, stage);
    } else {
      store_keys(ranks + begin, part.end - begin);
    }
    if (waiting == 0) return;
  }
}

#define EACH_PIECE(cut) \
  for (global const uint* cut = cuts + part; cut < cuts + parts * (parts + 1); cut += parts + 1)

KERNEL sort_bucket(global void* keys_out, global const void* keys_in, long width, uint parts,
                   global const uint* cuts, local Vector* stage) {
  const long row = GROUP_ID / parts, part = GROUP_ID % parts;
  global KEY* out = (global KEY*)keys_out + row * width;
  global const KEY* keys = (global const KEY*)keys_in + row * width;
  cuts += row * parts * (parts + 1);
  EACH_PIECE(cut) out += cut[0] - cut[-part];

  long n = 0;
  bool inexact = false;
  EACH_PIECE(cut) {
    inexact |= load_ranks(out + n, keys + cut[0], cut[1] - cut[0]);
    n += cut[1] - cut[0];
  }
  quicksort(out, n, stage);
  Places next = {out, out};
  if (inexact) EACH_PIECE(cut) restore(&next, keys + cut[0], cut[1] - cut[0]);
}
