// In rows up to this length, counting the keys that come before each is less work than the passes.
#define SHORT_ROW 64

// Loads all of a work-item's elements before it uses any, so that it waits for memory once.
#define STAGE(type, src, convert)                                                                \
  do {                                                                                           \
    type own[ITEMS];                                                                             \
    global const type* from = (global const type*)src + begin + id;                              \
    UNROLL for (int k = 0; k < ITEMS; k++) own[k] = k * GROUP + id < size ? from[k * GROUP] : 0; \
    UNROLL for (int k = 0; k < ITEMS; k++) {                                                     \
      if (k * GROUP + id < size) ((local type*)stage)[k * GROUP + id] = convert(own[k]);         \
    }                                                                                            \
  } while (0)

#define EACH_PLACE(i) _Pragma("unroll 2") for (uint i = id; i < size; i += GROUP)

// Sorts whole rows of `width` that fit in a tile. It sorts their ranks and origins in local memory, with a
// pass for each byte and one more that puts each back in its row. Then it moves the keys and payloads,
// through `stage`. Either output may be null.
KERNEL sort_tile(SORT_PARAMS, long n, local ulong* stage, local ushort* origins, local uint* counters) {
  local T scratch[GROUP_SCAN_SIZE];
  local KEY* ranks = (local KEY*)stage;
  const long begin = GROUP_ID * tile_size;
  const uint id = LOCAL_ID, size = min(n - begin, (long)tile_size), length = width;
  const uint items = (size + GROUP - 1) / GROUP, first = id / WARP * WARP * items + id % WARP;
  local uint* next = counters + id / WARP * DIGITS;

  STAGE(KEY, keys_in, rank);
  const uint last = (items - 1) * GROUP + id;
  if (last >= size) ranks[last] = LAST_RANK;
  SYNC();
  if (length <= SHORT_ROW) {
    for (uint i = id; i < size; i += GROUP) {
      const uint row = i - i % length;
      const KEY own = ranks[i];
      uint place = row;
      for (uint other = row; other < row + length; other++) {
        place += other < i ? ranks[other] <= own : ranks[other] < own;
      }
      origins[place] = i;
    }
  } else {
    for (uint i = id; i <= last; i += GROUP) origins[i] = i;
  }
  SYNC();

  const uint passes = length <= SHORT_ROW ? 0 : KEY_SIZE + (size > length);
  for (uint pass = 0; pass < passes; pass++) {
    if (pass == KEY_SIZE) {
      for (uint k = 0; k < items; k++) ranks[first + k * WARP] = origins[first + k * WARP] / length;
    }
    KEY own_ranks[ITEMS];
    uint own_origins[ITEMS];
    UNROLL for (int k = 0; k < ITEMS; k++) {
      own_ranks[k] = k < items ? ranks[first + k * WARP] : 0;
      own_origins[k] = k < items ? origins[first + k * WARP] : 0;
    }
    clear_counters(next);
    UNROLL for (int k = 0; k < ITEMS; k++) {
      if (k < items) atomic_inc(&next[own_ranks[k] % DIGITS]);
    }
    SYNC();
    first_places(own_count(counters), counters, scratch);
#if NVIDIA
    UNROLL for (int k = 0; k < ITEMS; k++) {
      if (k == items) break;
#else
    for (int k = 0; k < items; k++) {
#endif
      const uint place = take_place(own_ranks[k] % DIGITS, next);
      ranks[place] = own_ranks[k] / DIGITS;
      origins[place] = own_origins[k];
    }
    SYNC();
  }

  if (keys_out) STAGE(KEY, keys_in, );
  SYNC();
  if (keys_out) {
    EACH_PLACE(i) { ((global KEY*)keys_out)[begin + i] = ranks[origins[i]]; }
  }
  SYNC();
  if (payloads_in) STAGE(PAYLOAD, payloads_in, );
  SYNC();
  if (payloads_in) {
    EACH_PLACE(i) { ((global PAYLOAD*)payloads_out)[begin + i] = ((local PAYLOAD*)stage)[origins[i]]; }
  } else if (payloads_out) {
    EACH_PLACE(i) { ((global PAYLOAD*)payloads_out)[begin + i] = origins[i] % length; }
  }
}
