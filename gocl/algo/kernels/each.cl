// Evaluates the input for what it writes.
KERNEL each(TILE_PARAMS VARS) {
  const Tile tile = OWN_TILE;
  for (long r = tile.top + TEAM_ID; r < tile.bottom; r += TEAMS) {
    const Row row = ROW_AT(r);
    for (long x = tile.left + MEMBER_ID; x < tile.right; x += TEAM) VALUE_AT(row, x);
  }
}
