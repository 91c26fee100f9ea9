// What the kernels for dst = a × b share. Besides what common.cl lists, they are given:
//   WIDTH         elements in a vector
//   ADD           whether the product is added to dst
//   OUTER_BATCHES(F)  F(name) for each batch axis but the innermost, which is batch0
// An axis is a long4: its strides in dst, a and b, and its length. A place is one too: an offset into each.
// Whatever lies past an edge is read as zero in both a and b, or is not stored, so it never meets an Inf.

#pragma OPENCL FP_CONTRACT ON

#define ROLLED _Pragma("unroll 1")

#define IN_DST s0
#define IN_A s1
#define IN_B s2
#define LENGTH s3

typedef PASTE(T, WIDTH) Vector;
typedef union {
  Vector whole;
  T at[WIDTH];
} Lanes;

#define AS_PARAM(axis) , long4 axis
#define AS_ARG(axis) , axis
#define BATCH_PARAMS , long4 batch0 OUTER_BATCHES(AS_PARAM)
#define BATCH_ARGS , batch0 OUTER_BATCHES(AS_ARG)

// A tile is part of the result, summed over part of the depth.
typedef struct {
  long4 place;
  long batches, rows, columns, depth;  // batches along the innermost batch axis
} Tile;

// size and counts hold, for batches, rows, columns and depth, a tile's lengths and the number of tiles.
// Each part of the depth has a result of its own, spacing elements after the last.
#define PRODUCT                                                                                              \
  global T *dst, global const T *a, global const T *b, long4 origin, long4 rows, long4 columns, long4 depth, \
      long4 size, long4 counts, long spacing BATCH_PARAMS
#define TILE_AT(index) tile_at(index, origin, rows, columns, depth, size, counts, spacing BATCH_ARGS)

// take removes the last digit, in some base, from an index.
INLINE long take(ulong* index, long base) {
  if (base == 1) return 0;
  const ulong all = *index;
  *index = (all | base) >> 32 ? all / base : (uint)all / (uint)base;
  return all - *index * base;
}

INLINE Tile tile_at(ulong index, long4 origin, long4 rows, long4 columns, long4 depth, long4 size,
                    long4 counts, long spacing BATCH_PARAMS) {
  // Neighbours go along the shorter side, so that the larger operand is fetched once and then found in the
  // cache.
  const bool down = counts.s1 < counts.s2;
  const long near = take(&index, down ? counts.s1 : counts.s2);
  const long far = take(&index, down ? counts.s2 : counts.s1);
  const long i = (down ? near : far) * size.s1, j = (down ? far : near) * size.s2;
  const long part = take(&index, counts.s3), k = part * size.s3;
  const long first = take(&index, counts.s0) * size.s0;
  Tile tile;
  tile.place = origin + first * batch0 + i * rows + j * columns + k * depth;
  tile.place.IN_DST += part * spacing;
#define FOLLOW(axis) tile.place += take(&index, axis.LENGTH) * axis;
  OUTER_BATCHES(FOLLOW)
  tile.batches = index ? 0 : min(size.s0, batch0.LENGTH - first);
  tile.rows = min(size.s1, rows.LENGTH - i);
  tile.columns = min(size.s2, columns.LENGTH - j);
  tile.depth = min(size.s3, depth.LENGTH - k);
  return tile;
}

#if GROUP == 1
// Some drivers cut vload16 and vstore16 into pieces.
typedef struct __attribute__((packed)) {
  Vector whole;
} Unaligned;
#define IS_VECTOR(p, stride, count) ((stride) == 1 && (count) >= WIDTH)
#define VECTOR_AT(p) (((global Unaligned*)(p))->whole)
#define FOR_FIRST(e, count) ROLLED for (int e = 0; e < min(count, WIDTH); e++)
#else
// A GPU moves a vector in one step only if it is aligned.
#define IS_VECTOR(p, stride, count) ((stride) == 1 && (count) >= WIDTH && (size_t)(p) % sizeof(Vector) == 0)
#define VECTOR_AT(p) (*(global Vector*)(p))
#define FOR_FIRST(e, count) UNROLL for (int e = 0; e < WIDTH; e++) if (e < count)
#endif

// AVX-512 moves part of a vector in one step, and touches no memory beyond that part.
#if GROUP == 1 && defined(__AVX512F__)
#define MASK(count) ((1u << ((count) < 0 ? 0 : (count) > WIDTH ? WIDTH : (count))) - 1)
#if SIZE == 4
#define MASKED(verb) __builtin_ia32_##verb##ups512_mask
#else
#define MASKED(verb) __builtin_ia32_##verb##upd512_mask
#endif
#endif

// gather reads the first count elements of a vector.
INLINE Vector gather(global const T* p, long stride, int count) {
  Lanes v;
  v.whole = 0;  // an initialiser would be constant memory, which makes Mesa print a warning
  FOR_FIRST(e, count) v.at[e] = p[e * stride];
  return v.whole;
}

INLINE Vector load(global const T* p, long stride, int count) {
#ifdef MASKED
  if (stride == 1) return MASKED(load)((const T*)(size_t)p, (Vector)0, MASK(count));
#endif
  return IS_VECTOR(p, stride, count) ? VECTOR_AT(p) : gather(p, stride, count);
}

// scatter writes the first count elements of a vector, or adds them to what is there.
INLINE void scatter(global T* p, long stride, int count, Vector sums, bool add) {
  const Lanes v = {sums};
  FOR_FIRST(e, count) p[e * stride] = add ? p[e * stride] + v.at[e] : v.at[e];
}

INLINE void store(global T* p, long stride, int count, Vector sums, bool add) {
#ifdef MASKED
  if (stride == 1) {
    MASKED(store)((T*)(size_t)p, add ? load(p, 1, count) + sums : sums, MASK(count));
    return;
  }
#endif
  if (IS_VECTOR(p, stride, count)) {
    VECTOR_AT(p) = add ? VECTOR_AT(p) + sums : sums;
  } else {
    scatter(p, stride, count, sums, add);
  }
}

// A work-item keeps a block of ROWS by VECTORS sums in registers. Each step adds a column of a times a row of
// b.
#define FOR_BLOCK(r, v) UNROLL for (int r = 0; r < ROWS; r++) UNROLL for (int v = 0; v < VECTORS; v++)
