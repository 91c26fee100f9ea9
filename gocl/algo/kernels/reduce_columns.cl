#if SIMULATED
#define EACH_ROW(y) _Pragma("clang loop vectorize(disable)") for (int y = 0; y < count; y++)
#else
#define EACH_ROW(y) for (int y = 0; y < count; y++)
#endif

// reduce.cl for a CPU, where the rows lie side by side in memory: its vectors go across up to SPAN of them.
KERNEL reduce(TILE_PARAMS, RESULT_PARAMS VARS) {
  const Tile tile = OWN_TILE;
  for (long r = tile.top; r < tile.bottom;) {
    const Row row = ROW_AT(r);
    const int count = min(rows_beside(row, tile.bottom - r, PLANE_HEIGHT), (long)SPAN);
    T total[SPAN], run[SPAN];
    uint at[SPAN];
    EACH_ROW(y) total[y] = identity(), at[y] = 0;
    for (long x = tile.left; x < tile.right;) {
      const long run_end = INDEXED ? tile.right : min(x + RUN, tile.right);
      EACH_ROW(y) run[y] = identity();
      for (; x < run_end; x++) {
        EACH_ROW(y) add(&run[y], &at[y], VALUE_AT(below(row, y), x), x - tile.left);
      }
      EACH_ROW(y) total[y] = INDEXED ? run[y] : combine(total[y], run[y]);
    }
    EACH_ROW(y) STORE_RESULT(below(row, y), total[y], at[y]);
    r += count;
  }
}
