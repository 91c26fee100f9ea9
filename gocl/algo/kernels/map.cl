// A batch is read whole before it is written, so it vectorises even when dst is also an input. IN_LINE says
// that the elements of dst's rows follow each other.
KERNEL map(TILE_PARAMS, global void* dst VARS) {
  const Tile tile = OWN_TILE;
  for (long r = tile.top + TEAM_ID; r < tile.bottom; r += TEAMS) {
    const Row row = ROW_AT(r);
    long x = tile.left + MEMBER_ID;
    for (; x + (LANES - 1) * TEAM < tile.right; x += LANES * TEAM) {
      T batch[LANES];
      UNROLL for (int k = 0; k < LANES; k++) batch[k] = VALUE_AT(row, x + k * TEAM);
#if LANES == 16 && IN_LINE && STORES_HALF
      vstore_half16(vload16(0, batch), 0, (global half*)dst + TARGET(row, x));
      continue;
#elif LANES == 16 && IN_LINE
      global T* to = (global T*)dst + TARGET(row, x);
      if (WORTH_STREAMING((global T*)dst, rows * width) && (size_t)to % sizeof(batch) == 0) {
        STREAM(PASTE(T, 16), vload16(0, batch), to);
        continue;
      }
#endif
      UNROLL for (int k = 0; k < LANES; k++) STORE(dst, TARGET(row, x + k * TEAM), batch[k]);
    }
    for (; x < tile.right; x += TEAM) STORE(dst, TARGET(row, x), VALUE_AT(row, x));
  }
  FINISH_STREAMING();
}
