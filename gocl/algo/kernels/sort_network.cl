// A bitonic sorting network on a CPU's vectors. It has no branch that depends on the keys. With PAIRED, each
// rank has its origin beside it, which decides between equals.
//
// To merge two sorted runs, it compares each element of the first with its mirror image in the second, and
// then elements that are half as far apart each time. The lesser always goes first, so the padding at the end
// never moves, and one vector stands for all of it.

typedef PASTE(RANK, 16) Vector;
typedef struct {
  Vector rank, origin;
} Lanes;

// Each copy of a loop's body adds to the time that the first call takes.
#define ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")

#define HELD 8  // vectors in registers
#define BLOCK_BITS 7
#define BLOCK (16 * HELD)
#define LANE_NUMBERS ((Vector)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define AFTER(a, b) (((a).rank > (b).rank) | (((a).rank == (b).rank) & ((a).origin > (b).origin)))

INLINE Lanes load_lanes(local Vector* ranks, local Vector* origins, long i) {
  Lanes x;
  x.rank = ranks[i];
  x.origin = PAIRED ? origins[i] : (Vector)(0);
  return x;
}

INLINE void store_lanes(Lanes x, local Vector* ranks, local Vector* origins, long i) {
  ranks[i] = x.rank;
  if (PAIRED) origins[i] = x.origin;
}

// Lane i of the result is lane i ^ mask of v.
INLINE Vector exchanged(Vector v, uint mask) {
  if (mask & 1) v = v.s1032547698badcfe;
  if (mask & 2) v = v.s23016745ab89efcd;
  if (mask & 4) v = v.s45670123cdef89ab;
  if (mask & 8) v = v.s89abcdef01234567;
  return v;
}

INLINE Lanes partners(Lanes x, uint mask) {
  x.rank = exchanged(x.rank, mask);
  x.origin = exchanged(x.origin, mask);
  return x;
}

INLINE void order(Lanes* a, Lanes* b) {
  const Lanes x = *a, y = *b;
#if PAIRED
  a->rank = AFTER(x, y) ? y.rank : x.rank;
  b->rank = AFTER(x, y) ? x.rank : y.rank;
  a->origin = AFTER(x, y) ? y.origin : x.origin;
  b->origin = AFTER(x, y) ? x.origin : y.origin;
#else
  a->rank = x.rank < y.rank ? x.rank : y.rank;
  b->rank = x.rank < y.rank ? y.rank : x.rank;
#endif
}

// Sorts each 2^bits lanes of a vector, or all of them.
INLINE Lanes sort_lanes(Lanes x, uint bits) {
  UNROLL for (uint level = 1; level <= 4; level++) {
    if (level > bits) break;
    UNROLL for (uint bit = 4; bit > 0; bit--) {
      if (bit > level) continue;
      const uint distance = 1u << (bit - 1);
      Lanes greater = partners(x, bit == level ? 2 * distance - 1 : distance);
      order(&x, &greater);
      x.rank = (LANE_NUMBERS & distance) == 0 ? x.rank : greater.rank;
      x.origin = (LANE_NUMBERS & distance) == 0 ? x.origin : greater.origin;
    }
  }
  return x;
}

// Orders each of the HELD vectors with the one at `distance`, or with its mirror image in twice that.
INLINE void stage(Lanes* x, uint distance, bool mirrored) {
  UNROLL for (uint pair = 0; pair < HELD / 2; pair++) {
    const uint low = pair + (pair & -distance), high = low ^ (mirrored ? 2 * distance - 1 : distance);
    // The greater ones may stay reversed within their vector, since they are bitonic either way.
    if (mirrored) x[high] = partners(x[high], 15);
    order(x + low, x + high);
  }
}

#define ZIP(a, b) \
  (Vector)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7)

// The stages within vectors. Zipping two puts the elements that were 8 apart in the same lane of each, then
// those that were 4, 2 and 1 apart, and a fifth zip restores the order.
INLINE void last_stages(Lanes* x) {
  UNROLL for (uint zips = 1; zips <= 5; zips++) {
    UNROLL for (uint k = 0; k < HELD; k += 2) {
      const Lanes a = x[k], b = x[k + 1];
      x[k].rank = ZIP(a.rank.lo, b.rank.lo);
      x[k + 1].rank = ZIP(a.rank.hi, b.rank.hi);
      x[k].origin = ZIP(a.origin.lo, b.origin.lo);
      x[k + 1].origin = ZIP(a.origin.hi, b.origin.hi);
    }
    if (zips < 5) stage(x, 1, false);
  }
}

// Up to three stages between the vectors from `begin`: those that leave parts of 2^to elements out of 2^from.
// Unless `whole`, they reach into the padding.
INLINE void sweep(local Vector* ranks, local Vector* origins, long vectors, long begin, uint from, uint to,
                  bool mirrored, bool whole) {
  const long step = 1L << (from - BLOCK_BITS), end = min(begin + step, vectors);
  for (long i = begin, mirror = mirrored ? begin + step - 1 : begin; i < end;
       i++, mirror += mirrored ? -1 : 1) {
    Lanes x[HELD];
    long at[HELD];
    UNROLL for (uint k = 0; k < HELD; k++) {
      at[k] = k * step + (k < HELD / 2 ? i : mirror);
      if (!whole) at[k] = min(at[k], vectors);
      x[k] = load_lanes(ranks, origins, at[k]);
    }
    mirrored ? stage(x, 4, true) : stage(x, 4, false);
    if (from - to > 1) stage(x, 2, false);
    if (from - to > 2) stage(x, 1, false);
    UNROLL for (uint k = 0; k < HELD; k++) store_lanes(x[k], ranks, origins, at[k]);
  }
}

// The stages within a block, for runs of 2^level elements. Up to a block's length, it starts from no order.
INLINE void merge_block(local Vector* ranks, local Vector* origins, long begin, uint level) {
  if (level <= BLOCK_BITS) {
    ROLLED for (long i = begin; i < begin + HELD; i++) {
      store_lanes(sort_lanes(load_lanes(ranks, origins, i), level), ranks, origins, i);
    }
  }
  Lanes x[HELD];
  UNROLL for (uint k = 0; k < HELD; k++) x[k] = load_lanes(ranks, origins, begin + k);
  ROLLED for (uint bits = level > BLOCK_BITS ? level : 5; bits <= level; bits++) {
    UNROLL for (uint bit = BLOCK_BITS; bit > 4; bit--) {
      if (bits == bit) stage(x, 1u << (bit - 5), true);
      if (bits > bit) stage(x, 1u << (bit - 5), false);
    }
    last_stages(x);
  }
  UNROLL for (uint k = 0; k < HELD; k++) store_lanes(x[k], ranks, origins, begin + k);
}

// Merges the two sorted halves of the 2^level elements from vector `begin`, or sorts a block that far.
INLINE void merge(local Vector* ranks, local Vector* origins, long vectors, long begin, long end,
                  uint level) {
  for (; begin < end; begin += HELD) {
    for (uint from = level, to; from > BLOCK_BITS && begin % (2 * HELD) == 0; from = to) {
      to = from - 1 - (from - 1 - BLOCK_BITS) % 3;
      const long span = 1 << (from - 4);
      if (begin & (span - 1)) continue;
      if (!PAIRED && begin + span <= vectors) {
        sweep(ranks, origins, vectors, begin, from, to, from == level, true);
      } else {
        sweep(ranks, origins, vectors, begin, from, to, from == level, false);
      }
    }
    merge_block(ranks, origins, begin, level);
  }
}

// Sorts each 2^bits elements. `vectors` is a multiple of HELD, and there is room for one more. Two runs are
// merged as soon as both are sorted, while they are in the cache.
INLINE void sort_vectors(local Vector* ranks, local Vector* origins, long vectors, uint bits) {
  ranks[vectors] = ~(Vector)(0);
  if (PAIRED) origins[vectors] = ~(Vector)(0);
  for (long end = HELD; end <= vectors; end += HELD) {
    long span = HELD;
    for (uint level = min(bits, (uint)BLOCK_BITS); level <= bits; level++, span *= 2) {
      const long begin = (end - 1) & -span;
      if (end < min(begin + span, vectors)) break;
      if (end > begin + span / 2) merge(ranks, origins, vectors, begin, end, level);
    }
  }
}
