// A CPU thread computes a tile of up to TILE_COLUMNS columns and any number of rows. It copies a slab of b,
// up to DEPTH deep, to stay in the second-level cache, and then one strip of a after another, to stay in the
// first.

#ifdef __AVX512F__  // 32 registers of a vector each
#define ROWS 12
#define VECTORS 2
#else
#define ROWS 6
#define VECTORS 1
#endif
#define PANEL (VECTORS * WIDTH)    // columns
#define PITCH (DEPTH / WIDTH + 1)  // the spare vector puts a strip's rows in different sets of the cache
#define RUN 4                      // steps that are unrolled

#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(p) __builtin_prefetch((const void*)(size_t)(p), 0, 2)
#else
#define PREFETCH(p)
#endif

// Each round moves one bit of an element's column to its row.
INLINE void transpose(Vector square[WIDTH]) {
  UNROLL for (int bit = 1; bit < WIDTH; bit *= 2) {
    Vector next[WIDTH];
    UNROLL for (int i = 0; i < WIDTH / 2; i++) {
      next[i] = (Vector)(square[2 * i].even, square[2 * i + 1].even);
      next[i + WIDTH / 2] = (Vector)(square[2 * i].odd, square[2 * i + 1].odd);
    }
    UNROLL for (int i = 0; i < WIDTH; i++) square[i] = next[i];
  }
}

// copy reads a matrix in its order in memory, and leaves each line as vectors. The vectors come in panels:
// those of one line are `pitch` after the last line's, and the next panel is `panel_pitch` further.
INLINE void copy(local Vector* to, int pitch, int panel_pitch, global const T* from, int lines,
                 long line_stride, int lanes, long lane_stride) {
#define PLACE(line, v) to[(v) / VECTORS * panel_pitch + (line) * pitch + (v) % VECTORS]
  const uint vectors = (lanes + WIDTH - 1) / WIDTH;
  if (line_stride != 1 || lane_stride == 1) {
    ROLLED for (int line = 0; line < lines; line++, from += line_stride) {
      ROLLED for (uint v = 0; v < vectors; v++) {
        PREFETCH(from + 4 * line_stride + v * WIDTH);
        PLACE(line, v) = load(from + v * WIDTH * lane_stride, lane_stride, lanes - v * WIDTH);
      }
    }
    return;
  }
  ROLLED for (uint v = 0; v < vectors; v++) {
    ROLLED for (int top = 0; top < lines; top += WIDTH) {
      Vector square[WIDTH];
      ROLLED for (int e = 0; e < WIDTH; e++) {
        square[e] = load(from + top + min((int)v * WIDTH + e, lanes - 1) * lane_stride, 1, lines - top);
      }
      transpose(square);
      ROLLED for (int e = 0; e < min(WIDTH, lines - top); e++) PLACE(top + e, v) = square[e];
    }
  }
}

// multiply sets block to a strip times a panel. Unless wanted is null, each step also asks for a line of the
// next strip.
INLINE void multiply(Vector block[ROWS][VECTORS], local const T* strip, local const Vector* panel, int depth,
                     global const T* wanted, long line_stride, long k_stride) {
  Vector sums[ROWS][VECTORS];
  FOR_BLOCK(r, v) sums[r][v] = 0;
#define STEP(k) FOR_BLOCK(r, v) sums[r][v] += strip[r * PITCH * WIDTH + (k)] * panel[(k) * VECTORS + v]
  long k = 0;
  ROLLED while (wanted && k + WIDTH <= depth) {
    global const T* line = wanted + k * k_stride;
    ROLLED for (int e = 0; e < WIDTH; e++, k++, line += line_stride) {
      PREFETCH(line);
      STEP(k);
    }
  }
  ROLLED for (; k + RUN <= depth; k += RUN) UNROLL for (int e = 0; e < RUN; e++) STEP(k + e);
  ROLLED for (; k < depth; k++) STEP(k);
  FOR_BLOCK(r, v) block[r][v] = sums[r][v];
}

INLINE void store_block(global T* dst, int rows, long i_stride, int columns, long j_stride,
                        Vector block[ROWS][VECTORS], bool add) {
  ROLLED for (int v = 0; v * WIDTH < columns; v++, dst += WIDTH * j_stride) {
    const int left = min(WIDTH, columns - v * WIDTH);
    if (i_stride != 1) {
      ROLLED for (int r = 0; r < rows; r++) store(dst + r * i_stride, j_stride, left, block[r][v], add);
      continue;
    }
    ROLLED for (int top = 0; top < rows; top += WIDTH) {
      Vector square[WIDTH];
      UNROLL for (int r = 0; r < WIDTH; r++) square[r] = block[min(top + r, ROWS - 1)][v];
      transpose(square);
      ROLLED for (int j = 0; j < left; j++) {
        PREFETCH(dst + j * j_stride + 3 * ROWS);
        store(dst + top + j * j_stride, 1, rows - top, square[j], add);
      }
    }
  }
}

KERNEL matmul(PRODUCT) {
  local Vector slab[DEPTH * TILE_COLUMNS / WIDTH], strip[ROWS * PITCH];
  const Tile tile = TILE_AT(GROUP_ID);
  const int width = tile.columns;
  const long slabs = (tile.depth + DEPTH - 1) / DEPTH;
  const int step = slabs > 1 ? ((tile.depth + slabs - 1) / slabs + WIDTH - 1) / WIDTH * WIDTH : tile.depth;
  // Sums past an edge are not stored, but what another kernel has left here could be subnormal, which is
  // slow.
  for (int v = min(tile.rows, (long)ROWS) * PITCH; v < ROWS * PITCH; v++) strip[v] = 0;
  for (int v = 0; v < step * VECTORS; v++) slab[(width - 1) / PANEL * step * VECTORS + v] = 0;

  const bool by_rows = depth.IN_A == 1;
  for (long batch = 0; batch < tile.batches; batch++) {
    for (long k = 0; k < tile.depth; k += step) {
      const long4 at = tile.place + batch * batch0 + k * depth;
      const int deep = min((long)step, tile.depth - k);
      copy(slab, VECTORS, step * VECTORS, b + at.IN_B, deep, depth.IN_B, width, columns.IN_B);
      for (long i = 0; i < tile.rows; i += ROWS) {
        const int high = min((long)ROWS, tile.rows - i);
        global const T* from = a + at.IN_A + i * rows.IN_A;
        global const T* next = from + (by_rows ? ROWS : 2 * ROWS - 1) * rows.IN_A;
        copy(strip, PITCH, VECTORS, from, high, rows.IN_A, deep, depth.IN_A);
        for (int j = 0; j < width; j += PANEL) {
          global T* corner = dst + at.IN_DST + i * rows.IN_DST + j * columns.IN_DST;
          if (deep > 32) ROLLED for (int r = 0; r < high; r++) {
              UNROLL for (int v = 0; v < VECTORS; v++) PREFETCH(corner + r * rows.IN_DST + v * WIDTH);
            }
          Vector block[ROWS][VECTORS];
          multiply(block, (local const T*)strip, slab + j / WIDTH * step, deep, j + PANEL < width ? 0 : next,
                   by_rows ? rows.IN_A : depth.IN_A, depth.IN_A);
          store_block(corner, high, rows.IN_DST, min(PANEL, width - j), columns.IN_DST, block, ADD || k > 0);
        }
      }
    }
  }
}
