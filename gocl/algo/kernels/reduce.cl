// Where the member of this work-item's team is in the group.
#define SEAT(member) (BY_COLUMNS ? (member) * TEAMS + TEAM_ID : TEAM_ID * TEAM + (member))

// Has the first `takers` members of each team merge the results of the first `givers`.
#define GATHER_TEAM(takers, givers)                                       \
  team_totals[LOCAL_ID] = total;                                          \
  if (INDEXED) team_at[LOCAL_ID] = at;                                    \
  SYNC();                                                                 \
  if (MEMBER_ID < (takers)) {                                             \
    UNROLL for (int k = (takers); k < (givers); k += (takers)) {          \
      const uint seat = SEAT(MEMBER_ID + k);                              \
      merge(&total, &at, team_totals[seat], INDEXED ? team_at[seat] : 0); \
    }                                                                     \
  }

// Reduces each row of the tile to one value, always in the same order. On a GPU a tile has one row for each
// team.
// No work-item returns early: PoCL then has them all store, whatever the condition after the barriers.
KERNEL reduce(TILE_PARAMS, RESULT_PARAMS VARS) {
#if TEAM > 1
  local T team_totals[GROUP];
  local uint team_at[INDEXED ? GROUP : 1];
#endif
  const Tile tile = OWN_TILE;
  long r = tile.top + TEAM_ID;
  do {
    const Row row = ROW_AT(r);
    const long end = r < tile.bottom ? tile.right : 0, batches_end = end - (LANES - 1) * TEAM;
    long x = tile.left + MEMBER_ID;
    T total = identity();
    uint at = 0;
    if (x < batches_end) {
      T lanes[LANES];
      uint lanes_at[LANES];
      EACH_LANE(k) lanes[k] = identity(), lanes_at[k] = 0;
      while (x < batches_end) {
        const long run_end = INDEXED ? batches_end : min(x + RUN * LANES * TEAM, batches_end);
        T run[LANES];
        EACH_LANE(k) run[k] = identity();
        for (; x < run_end; x += LANES * TEAM) {
          const uint first = x - tile.left;
          EACH_LANE(k) add(&run[k], &lanes_at[k], VALUE_AT(row, x + k * TEAM), first + k * TEAM);
        }
        EACH_LANE(k) lanes[k] = INDEXED ? run[k] : combine(lanes[k], run[k]);
      }
      UNROLL for (int step = 1; step <= 5; step++) {
        const int apart = LANES >> step;
        UNROLL for (int k = 0; k < apart; k++)
            merge(&lanes[k], &lanes_at[k], lanes[k + apart], lanes_at[k + apart]);
      }
      total = lanes[0];
      at = lanes_at[0];
    }
    for (; x < end; x += TEAM) add(&total, &at, VALUE_AT(row, x), x - tile.left);
#if TEAM > 16
    GATHER_TEAM(16, TEAM)
    SYNC();
    GATHER_TEAM(1, 16)
#elif TEAM > 1
    GATHER_TEAM(1, TEAM)
#endif
    if (MEMBER_ID == 0 && r < tile.bottom) STORE_RESULT(row, total, at);
  } while (GROUP == 1 && ++r < tile.bottom);
}
