// Passes the counts of digits between running groups, so that a pass of the radix sort is one kernel. As in
// scan_chain.cl, groups take tiles in the order in which they start, and wait only for earlier tiles.
//
// The table, zeroed once for all passes, has each row's totals, then each tile's slot for each digit, and
// then the number of tiles taken. A slot first holds how many of the tile's keys have the digit, and later
// where they end in the output. Its two low bits count how often it was filled, so each pass can reuse it.

#define COUNT 1
#define END 2
#define LOOKS 8  // slots that are read at once

INLINE volatile global uint* slots_in(global uint* table, long width) {
  return table + GROUPS / ((width + TILE - 1) / TILE) * KEY_SIZE * DIGITS;
}

INLINE uint take_tile(volatile global uint* slots, uint pass, local uint* taken) {
  if (LOCAL_ID == 0) *taken = atomic_inc(slots + GROUPS * DIGITS) - pass * (uint)GROUPS;
  SYNC();
  return *taken;
}

INLINE void fill_slot(volatile global uint* slot, uint pass, uint kind, uint value) {
  *slot = value * 4 + (2 * pass + kind) % 4;
}

// Adds up the counts of the `part` tiles before this one in its row, as far as one whose end is known.
INLINE uint look_back(volatile global uint* slot, uint pass, int part) {
  uint start = 0;
  for (int back = 1;;) {
    uint words[LOOKS];
    UNROLL for (int k = 0; k < LOOKS; k++) words[k] = slot[-min(back + k, part) * DIGITS];
    UNROLL for (int k = 0; k < LOOKS; k++) {
      const uint kind = (words[k] - 2 * pass) % 4;
      if (kind == 0) break;
      start += words[k] / 4;
      if (kind == END) return start;
      back++;
    }
  }
}
