// How a group sorts a tile by one digit in local memory. Each warp of 32 work-items takes a contiguous part
// of the tile, 32 keys at a time: first to count their digits, and then to place them. GROUP equals DIGITS.
//
// `counters` has each warp's next place for each digit, and then any masks.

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
INLINE uint take_place(uint digit, local uint* next) {
  local uint* masks = next + WARPS * DIGITS;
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

INLINE void clear_counters(local uint* next) {
  UNROLL for (int d = 0; d < DIGITS; d += WARP) {
    next[d + LOCAL_ID % WARP] = 0;
    if (!NVIDIA) next[WARPS * DIGITS + d + LOCAL_ID % WARP] = 0;
  }
  SYNC_WARP();
}

// Each work-item looks after one digit. This is how many keys have it.
INLINE uint own_count(local const uint* counters) {
  uint count = 0;
  UNROLL for (int w = 0; w < WARPS; w++) count += counters[w * DIGITS + LOCAL_ID];
  return count;
}

// Turns the counts into the warps' first places, and returns the digit's first.
INLINE uint first_places(uint count, local uint* counters, local T* scratch) {
  uint total;
  const uint first = group_scan(count, &total, scratch);
  uint place = first;
  UNROLL for (int w = 0; w < WARPS; w++) {
    count = counters[w * DIGITS + LOCAL_ID];
    counters[w * DIGITS + LOCAL_ID] = place;
    place += count;
  }
  SYNC();
  return first;
}
