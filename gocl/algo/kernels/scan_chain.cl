// Passes totals between running groups, so that a scan reads its input once. Groups take tiles in the
// order in which they start and wait only for earlier tiles, which is safe where a group that has started
// keeps running.
//
// Each row has its own slots, and slot 0 of the first counts the tiles taken. A row's tile t fills slot t + 1
// with its total, or, at the end of a stretch of GROUP tiles, with the total of everything so far. So a tile
// needs at most GROUP slots, one for each work-item, and combines them in an order that timing cannot change.

// A slot is one or two words, each 32 bits of the value and a flag, which makes fences needless.
#define WORDS ((int)(sizeof(T) + 3) / 4)
#define FILLED (1UL << 32)

typedef union {
  uint words[2];
  T value;
} Pieces;

INLINE void fill_slot(volatile global ulong* slots, long slot, T value) {
  Pieces pieces = {{0, 0}};
  pieces.value = value;
  UNROLL for (int k = 0; k < WORDS; k++) slots[slot * WORDS + k] = FILLED | pieces.words[k];
}

INLINE T await_slot(volatile global ulong* slots, long slot) {
  Pieces pieces;
  UNROLL for (int k = 0; k < WORDS; k++) {
    ulong word;
    do {
      word = slots[slot * WORDS + k];
    } while (word == 0);
    pieces.words[k] = (uint)word;
  }
  return pieces.value;
}

INLINE long take_tile(global ulong* slots, local uint* taken) {
  if (LOCAL_ID == 0) *taken = atomic_inc((global uint*)slots);
  SYNC();
  return *taken;
}

// Makes this tile's total known and returns that of all the tiles before it.
INLINE T exchange_totals(global ulong* slots, long tile, T total, local T* scratch) {
  const uint id = LOCAL_ID, place = tile % GROUP;
  if (id == 0 && place != GROUP - 1) fill_slot(slots, tile + 1, total);
  const long slot = tile - place + id;
  T carry = id <= place && slot > 0 ? await_slot(slots, slot) : identity();
  SYNC();
  group_scan(carry, &carry, scratch);
  if (id == 0 && place == GROUP - 1) fill_slot(slots, tile + 1, combine(carry, total));
  return carry;
}
