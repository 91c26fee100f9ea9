// Sorts by comparing each key with all of its row. Where there are too few keys to give every compute unit a
// tile, that is quicker than any number of passes. A group places `tile_size` keys, which is OWNED.
KERNEL place_keys(SORT_PARAMS) {
  local uint places[OWNED];
  const Tile tile = tile_at(GROUP_ID, width, OWNED);
  const long row = tile.row * width;
  const uint id = LOCAL_ID, first = tile.part * OWNED, length = width;
  global const KEY* keys = (global const KEY*)keys_in + row;
  if (id < OWNED) places[id] = 0;
  SYNC();

  KEY own[OWNED];
  uint before[OWNED];
  UNROLL for (int k = 0; k < OWNED; k++) own[k] = rank(keys[min(first + k, length - 1)]), before[k] = 0;
  _Pragma("unroll 4") for (uint i = id; i < length; i += GROUP) {
    const KEY other = rank(keys[i]);
    UNROLL for (int k = 0; k < OWNED; k++) before[k] +=
        (other < own[k]) | ((other == own[k]) & (i < first + k));
  }
  UNROLL for (int k = 0; k < OWNED; k++) atomic_add(places + k, before[k]);
  SYNC();

  if (id < tile.size) {
    const long to = row + places[id];
    if (keys_out) ((global KEY*)keys_out)[to] = keys[first + id];
    if (payloads_out) {
      ((global PAYLOAD*)payloads_out)[to] =
          payloads_in ? ((global const PAYLOAD*)payloads_in)[tile.begin + id] : first + id;
    }
  }
}
