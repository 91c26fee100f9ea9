// A batch is read whole before it is written, so it vectorises even when dst is also an input.
KERNEL map(TILE_PARAMS, global void* dst VARS) {
  const Tile tile = OWN_TILE;
  for (long r = tile.top + TEAM_ID; r < tile.bottom; r += TEAMS) {
    const Row row = ROW_AT(r);
    long x = tile.left + MEMBER_ID;
#if LANES > 1
    for (; x + (LANES - 1) * TEAM < tile.right; x += LANES * TEAM) {
      T batch[LANES];
      EACH_LANE(k) batch[k] = VALUE_AT(row, x + k * TEAM);
#if GROUP == 1
      store16(dst, TARGET(row, x), vload16(0, batch), rows * width);
#else
      UNROLL for (int k = 0; k < LANES; k++) STORE(dst, TARGET(row, x + k * TEAM), batch[k]);
#endif
    }
#endif
    for (; x < tile.right; x += TEAM) STORE(dst, TARGET(row, x), VALUE_AT(row, x));
  }
  FINISH_STREAMING();
}
