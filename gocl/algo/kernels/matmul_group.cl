// A group of ITEMS work-items computes a tile of TILE_ROWS by TILE_COLUMNS, from slabs of a and b that are
// DEPTH deep. It fetches the next slabs into registers while it multiplies those in local memory.
// A_ALONG_K and B_ALONG_K say whether an operand's neighbours in memory lie along the depth.

#define DOWN (TILE_ROWS / ROWS)
#define ACROSS (ITEMS / DOWN)
#define VECTORS (TILE_COLUMNS / WIDTH / ACROSS)

// A slab is DEPTH lines of a tile's side. The spare vector puts the lines in different banks.
#define PITCH(side) ((side) / WIDTH + 1)
#define SHARE(side) ((side * DEPTH / WIDTH + ITEMS - 1) / ITEMS)  // vectors that a work-item copies

// A Reader is a work-item's part in copying one operand's slabs. x runs along the tile's side.
typedef struct {
  global const T* next;
  long x_stride, k_stride;
  int x, k, x_step, k_step;  // its first vector, and the way to its next
  int x_left;
  bool whole;  // all the group's vectors are aligned and within the side
} Reader;

INLINE Reader reader(global const T* p, long x_stride, long k_stride, int length, int side, bool along_k) {
  const uint line = (along_k ? DEPTH : side) / WIDTH;
  const uint within = LOCAL_ID % line * WIDTH, lines = LOCAL_ID / line;
  Reader r;
  r.x_stride = x_stride, r.k_stride = k_stride;
  r.x = along_k ? lines : within, r.x_step = along_k ? ITEMS / line : 0;
  r.k = along_k ? within : lines, r.k_step = along_k ? 0 : ITEMS / line;
  r.next = p + r.x * x_stride + r.k * k_stride;
  r.x_left = length - r.x;
  r.whole = length == side && IS_VECTOR(p, along_k ? k_stride : x_stride, WIDTH) &&
            (along_k ? x_stride : k_stride) % WIDTH == 0;
  return r;
}

#define HAS_SHARE(side) (side * DEPTH / WIDTH >= ITEMS || LOCAL_ID < side * DEPTH / WIDTH)
#define FOR_SHARE(i, side) UNROLL for (int i = 0; i < SHARE(side); i++) if (HAS_SHARE(side))

INLINE void fetch(Vector* share, Reader* r, int k_left, int side, bool along_k) {
  const long step = r->x_step * r->x_stride + r->k_step * r->k_stride;
  if (r->whole && k_left >= DEPTH) {
    FOR_SHARE(i, side) share[i] = VECTOR_AT(r->next + i * step);
  } else {
    FOR_SHARE(i, side) {
      const int xs = r->x_left - i * r->x_step, ks = k_left - r->k - i * r->k_step;
      share[i] = along_k ? gather(r->next + i * step, r->k_stride, xs > 0 ? ks : 0)
                         : gather(r->next + i * step, r->x_stride, ks > 0 ? xs : 0);
    }
  }
  r->next += DEPTH * r->k_stride;
}

INLINE void stash(local Vector* slab, const Vector* share, const Reader* r, int side, bool along_k) {
  FOR_SHARE(i, side) {
    const uint x = r->x + i * r->x_step, k = r->k + i * r->k_step;
    const Lanes v = {share[i]};
    if (along_k) {
      UNROLL for (int e = 0; e < WIDTH; e++)((local T*)slab)[(k + e) * PITCH(side) * WIDTH + x] = v.at[e];
    } else {
      slab[k * PITCH(side) + x / WIDTH] = v.whole;
    }
  }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void matmul(PRODUCT) {
  local Vector a_slabs[2][DEPTH * PITCH(TILE_ROWS)], b_slabs[2][DEPTH * PITCH(TILE_COLUMNS)];
  const Tile tile = TILE_AT(GROUP_ID);
  Reader a_reader = reader(a + tile.place.IN_A, rows.IN_A, depth.IN_A, tile.rows, TILE_ROWS, A_ALONG_K);
  Reader b_reader =
      reader(b + tile.place.IN_B, columns.IN_B, depth.IN_B, tile.columns, TILE_COLUMNS, B_ALONG_K);
  // Neighbours make a patch of the tile, so that together they read few different vectors.
  const uint patch = ACROSS < 8 ? ACROSS : 8, x = LOCAL_ID % patch + LOCAL_ID / (patch * DOWN) * patch;
  const uint y = LOCAL_ID / patch % DOWN;

  Vector a_share[SHARE(TILE_ROWS)], b_share[SHARE(TILE_COLUMNS)], sums[ROWS][VECTORS], row[2][VECTORS];
  Lanes column[2][ROWS / WIDTH];
  int left = tile.depth;
  uint turn = 0;
#define FETCH()                                          \
  fetch(a_share, &a_reader, left, TILE_ROWS, A_ALONG_K); \
  fetch(b_share, &b_reader, left, TILE_COLUMNS, B_ALONG_K)
#define STASH()                                                   \
  stash(a_slabs[turn], a_share, &a_reader, TILE_ROWS, A_ALONG_K); \
  stash(b_slabs[turn], b_share, &b_reader, TILE_COLUMNS, B_ALONG_K)
#define READ(k)                                                            \
  UNROLL for (int r = 0; r < ROWS / WIDTH; r++) column[(k) % 2][r].whole = \
      a_slabs[turn][(k) * PITCH(TILE_ROWS) + r * DOWN + y];                \
  UNROLL for (int v = 0; v < VECTORS; v++) row[(k) % 2][v] =               \
      b_slabs[turn][(k) * PITCH(TILE_COLUMNS) + v * ACROSS + x]
#define MULTIPLY(k) FOR_BLOCK(r, v) sums[r][v] += column[(k) % 2][r / WIDTH].at[r % WIDTH] * row[(k) % 2][v]

  FOR_BLOCK(r, v) sums[r][v] = 0;
  FETCH();
  STASH();
  SYNC();
  READ(0);
  do {
    left -= DEPTH;
    if (left > 0) {
      FETCH();
    }
    UNROLL for (int k = 0; k < DEPTH - 1; k++) {
      READ(k + 1);
      MULTIPLY(k);
    }
    turn ^= 1;
    STASH();
    SYNC();
    READ(0);
    MULTIPLY(DEPTH - 1);
  } while (left > 0);

  dst += tile.place.IN_DST + y * WIDTH * rows.IN_DST + x * WIDTH * columns.IN_DST;
  const int rows_left = tile.rows - y * WIDTH, columns_left = tile.columns - x * WIDTH;
  const bool whole = !ADD && IS_VECTOR(dst, columns.IN_DST, columns_left - (VECTORS - 1) * ACROSS * WIDTH) &&
                     rows.IN_DST % WIDTH == 0;
  UNROLL for (int r = 0; r < ROWS; r++) {
    const int i = r / WIDTH * DOWN * WIDTH + r % WIDTH;
    if (i >= rows_left) return;
    global T* line = dst + i * rows.IN_DST;
    if (whole) {
      UNROLL for (int v = 0; v < VECTORS; v++) VECTOR_AT(line + v * ACROSS * WIDTH) = sums[r][v];
      continue;
    }
    UNROLL for (int v = 0; v < VECTORS; v++) {
      const int j = v * ACROSS * WIDTH;
      scatter(line + j * columns.IN_DST, columns.IN_DST, columns_left - j, sums[r][v], ADD);
    }
  }
}
