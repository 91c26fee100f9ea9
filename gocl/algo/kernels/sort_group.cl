// A pass of the radix sort. A group sorts its tile by the digit in local memory, so that it writes each
// digit's keys in one run. `table` has the starts of the runs, or with CHAINED is that of sort_chain.cl.
#if NVIDIA
KERNEL scatter(SORT_PARAMS, uint shift, global PLACE* table, uint pass) {
  local uint counters[WARPS * DIGITS];
#else
// As an array, `counters` would be too large for Mesa.
KERNEL scatter(SORT_PARAMS, uint shift, global PLACE* table, local uint* counters) {
#endif
  local KEY sorted_keys[TILE];
  local PAYLOAD sorted_payloads[PAIRED ? TILE : 1];
  local PLACE moves[DIGITS];  // from a place in the sorted tile to one in the output
  local T scratch[GROUP_SCAN_SIZE];
  const uint id = LOCAL_ID, first = id / WARP * WARP * ITEMS + id % WARP;
  local uint* next = counters + id / WARP * DIGITS;
#if CHAINED
  local uint taken;
  volatile global uint* slot = slots_in(table, width);
  const uint index = take_tile(slot, pass, &taken);
  const Tile tile = tile_at(index, width, TILE);
  slot += (long)index * DIGITS + id;
  uint start = 0;
#else
  const Tile tile = tile_at(REVERSED_GROUP_ID, width, TILE);
  const PLACE start = table[entry_of(tile, id)];
#endif

  // A short tile is filled up with keys that sort to its end, where they are left.
  KEY keys[ITEMS];
  PAYLOAD payloads[ITEMS];
  global const KEY* own_keys = (global const KEY*)keys_in + tile.begin + first;
  const int left = (int)tile.size - (int)first;
  if (tile.size == TILE) {
    UNROLL for (int k = 0; k < ITEMS; k++) keys[k] = own_keys[k * WARP];
  } else {
    UNROLL for (int k = 0; k < ITEMS; k++) keys[k] = k * WARP < left ? own_keys[k * WARP] : LAST_KEY;
  }
  if (PAIRED && payloads_in) {
    global const PAYLOAD* own_payloads = (global const PAYLOAD*)payloads_in + tile.begin + first;
    UNROLL for (int k = 0; k < ITEMS; k++) payloads[k] = k * WARP < left ? own_payloads[k * WARP] : 0;
  } else {
    UNROLL for (int k = 0; k < ITEMS; k++) payloads[k] = tile.part * TILE + first + k * WARP;
  }

  clear_counters(next);
  UNROLL for (int k = 0; k < ITEMS; k++) atomic_inc(&next[digit_of(keys[k], shift)]);
  SYNC();
  const uint count = own_count(counters);
#if CHAINED
  if (tile.part == 0) {
    uint total;
    start = tile.begin + group_scan(table[(tile.row * KEY_SIZE + shift / 8) * DIGITS + id], &total, scratch);
    SYNC();
  }
  fill_slot(slot, pass, tile.part == 0 ? END : COUNT, start + count);
#endif
  const uint first_place = first_places(count, counters, scratch);

#if NVIDIA
  UNROLL
#endif
  for (int k = 0; k < ITEMS; k++) {
    const uint place = take_place(digit_of(keys[k], shift), next);
    sorted_keys[place] = keys[k];
    if (PAIRED) sorted_payloads[place] = payloads[k];
  }
#if CHAINED
  if (tile.part > 0) {
    start = look_back(slot, pass, tile.part);
    fill_slot(slot, pass, END, start + count);
  }
#endif
  moves[id] = start - first_place;
  SYNC();

  UNROLL for (int k = 0; k < ITEMS; k++) {
    const uint place = k * GROUP + id;
    const KEY key = sorted_keys[place];
    const PLACE target = moves[digit_of(key, shift)] + place;
    if (place < tile.size) {
      ((global KEY*)keys_out)[target] = key;
      if (PAIRED) ((global PAYLOAD*)payloads_out)[target] = sorted_payloads[place];
    }
  }
}
