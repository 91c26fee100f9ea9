// A group sorts its tile by the digit in local memory, so that it writes each digit's items in one run. Each
// warp of 32 work-items ranks a contiguous part of the tile, 32 keys at a time. GROUP equals DIGITS.

#define TILE (GROUP * ITEMS)
#define WARP 32
#define WARPS (GROUP / WARP)

#if NVIDIA
#define SYNC_WARP() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

// The mask of the warp's work-items that have this digit, by one vote for each bit.
INLINE uint find_peers(uint digit, local uint* masks) {
  uint peers = ~0u;
  UNROLL for (uint bit = 1; bit < DIGITS; bit *= 2) {
    uint same;
    asm volatile(
        "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
        "  vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
        : "=r"(same)
        : "r"(digit), "r"(bit));
    peers &= same;
  }
  return peers;
}
#else
#define SYNC_WARP() SYNC()

// The same through one zeroed mask for each digit.
INLINE uint find_peers(uint digit, local uint* masks) {
  atomic_or(masks + digit, 1u << LOCAL_ID % WARP);
  SYNC_WARP();
  return masks[digit];
}
#endif

// Takes the digit's next place. Work-items with the same digit get their places in order.
INLINE uint take_place(uint digit, local uint* next, local uint* masks) {
  const uint lane = LOCAL_ID % WARP, peers = find_peers(digit, masks);
  const uint place = next[digit] + popcount(peers & ((1u << lane) - 1));
  SYNC_WARP();
  if (peers >> lane == 1) {
    next[digit] = place + 1;
    if (!NVIDIA) masks[digit] = 0;
  }
  SYNC_WARP();
  return place;
}

// `counters` has each warp's next place for each digit, and then any masks. As an array, it would be too
// large for Mesa.
#if NVIDIA
KERNEL scatter(SCATTER_PARAMS) {
  local uint counters[WARPS * DIGITS];
#else
KERNEL scatter(SCATTER_PARAMS, local uint* counters) {
#endif
  local KEY sorted_keys[TILE];
  local PAYLOAD sorted_payloads[PAIRED ? TILE : 1];
  local PLACE moves[DIGITS];  // from a place in the sorted tile to one in the output
  local T scratch[GROUP_SCAN_SIZE];
  const uint id = LOCAL_ID, warp = id / WARP, lane = id % WARP;
  local uint* next = counters + warp * DIGITS;
  local uint* masks = next + WARPS * DIGITS;
  const long tile = REVERSED_GROUP_ID;
  const PLACE start = starts[id * GROUPS + tile];
  const uint size = min(n - tile * TILE, (long)TILE), first = warp * WARP * ITEMS + lane;

  // The last tile is filled up with keys that sort to its end, where they are left.
  KEY keys[ITEMS];
  PAYLOAD payloads[ITEMS];
  global const KEY* own_keys = (global const KEY*)keys_in + tile * TILE + first;
  global const PAYLOAD* own_payloads = (global const PAYLOAD*)payloads_in + tile * TILE + first;
  const int left = (int)size - (int)first;
  if (size == TILE) {
    UNROLL for (int k = 0; k < ITEMS; k++) keys[k] = own_keys[k * WARP];
  } else {
    UNROLL for (int k = 0; k < ITEMS; k++) keys[k] = k * WARP < left ? own_keys[k * WARP] : LAST_KEY;
  }
  UNROLL for (int k = 0; k < ITEMS; k++) payloads[k] = PAIRED && k * WARP < left ? own_payloads[k * WARP] : 0;

  UNROLL for (int d = 0; d < DIGITS; d += WARP) {
    next[d + lane] = 0;
    if (!NVIDIA) masks[d + lane] = 0;
  }
  SYNC_WARP();
  UNROLL for (int k = 0; k < ITEMS; k++) atomic_inc(&next[digit_of(keys[k], shift)]);
  SYNC();

  // Each work-item turns one digit's counts into the warps' first places.
  uint count = 0, total;
  UNROLL for (int w = 0; w < WARPS; w++) count += counters[w * DIGITS + id];
  uint place = group_scan(count, &total, scratch);
  moves[id] = start - place;
  UNROLL for (int w = 0; w < WARPS; w++) {
    count = counters[w * DIGITS + id];
    counters[w * DIGITS + id] = place;
    place += count;
  }
  SYNC();

#if NVIDIA
  // Hiding `shift` from the compiler has it find the digits again, which is faster than keeping them.
  asm volatile("mov.u32 %0, %0;" : "+r"(shift));
  UNROLL
#endif
  for (int k = 0; k < ITEMS; k++) {
    place = take_place(digit_of(keys[k], shift), next, masks);
    sorted_keys[place] = keys[k];
    if (PAIRED) sorted_payloads[place] = payloads[k];
  }
  SYNC();

  UNROLL for (int k = 0; k < ITEMS; k++) {
    place = k * GROUP + id;
    const KEY key = sorted_keys[place];
    const PLACE target = moves[digit_of(key, shift)] + place;
    if (place < size) {
      ((global KEY*)keys_out)[target] = key;
      if (PAIRED) ((global PAYLOAD*)payloads_out)[target] = sorted_payloads[place];
    }
  }
}
