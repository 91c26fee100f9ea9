// map.cl for a CPU, where the inputs lie across the rows of dst. It computes squares of 16 by 16 in vectors
// along the inputs, and transposes them in registers.
KERNEL map(TILE_PARAMS, global void* dst VARS) {
  const Tile tile = OWN_TILE;
  for (long r = tile.top; r < tile.bottom;) {
    const Row row = ROW_AT(r);
    const int count = min(rows_beside(row, tile.bottom - r, PLANE_HEIGHT), 16L);
    long x = tile.left;
    for (; count == 16 && x + 16 <= tile.right; x += 16) {
      T square[16][16];
      for (int k = 0; k < 16; k++) {
        EACH_LANE(y) square[k][y] = VALUE_AT(below(row, y), x + k);
      }
      Vector16 lines[16];
      UNROLL for (int k = 0; k < 16; k++) lines[k] = vload16(0, square[k]);
      // Each round moves one bit of an element's column into its row.
      UNROLL for (int round = 0; round < 4; round++) {
        Vector16 next[16];
        UNROLL for (int k = 0; k < 8; k++) {
          next[k] = (Vector16)(lines[2 * k].even, lines[2 * k + 1].even);
          next[k + 8] = (Vector16)(lines[2 * k].odd, lines[2 * k + 1].odd);
        }
        UNROLL for (int k = 0; k < 16; k++) lines[k] = next[k];
      }
      UNROLL for (int y = 0; y < 16; y++) store16(dst, TARGET(below(row, y), x), lines[y], rows * width);
    }
    for (int y = 0; y < count; y++) {
      for (long k = x; k < tile.right; k++) STORE(dst, TARGET(below(row, y), k), VALUE_AT(below(row, y), k));
    }
    r += count;
  }
  FINISH_STREAMING();
}
