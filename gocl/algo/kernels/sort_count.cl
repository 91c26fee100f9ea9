#define BATCH 8

// With CHAINED, one reading of the keys counts the digits of all passes.
#define PASSES (CHAINED ? KEY_SIZE : 1)

INLINE void count_key(KEY key, uint shift, local uint* counts) {
  UNROLL for (int pass = 0; pass < PASSES; pass++) {
    local uint* count = counts + pass * DIGITS + digit_of(key, CHAINED ? 8 * pass : shift);
    GROUP == 1 ? ++*count : atomic_inc(count);
  }
}

// Counts a tile's digits at `shift` into its entries, or with CHAINED adds them to its row's totals.
KERNEL count_digits(global const void* keys_in, long width, uint tile_size, uint shift, global uint* table) {
  local uint counts[PASSES * DIGITS];
  for (uint d = LOCAL_ID; d < PASSES * DIGITS; d += GROUP) counts[d] = 0;
  SYNC();

  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  global const KEY* keys = (global const KEY*)keys_in + tile.begin;
  long i = LOCAL_ID;
  for (; i + (BATCH - 1) * GROUP < tile.size; i += BATCH * GROUP) {
    KEY batch[BATCH];
    UNROLL for (int k = 0; k < BATCH; k++) batch[k] = keys[i + k * GROUP];
    UNROLL for (int k = 0; k < BATCH; k++) count_key(batch[k], shift, counts);
  }
  for (; i < tile.size; i += GROUP) count_key(keys[i], shift, counts);
  SYNC();

  for (uint d = LOCAL_ID; d < PASSES * DIGITS; d += GROUP) {
    if (CHAINED) {
      atomic_add(table + tile.row * PASSES * DIGITS + d, counts[d]);
    } else {
      table[entry_of(tile, d)] = counts[d];
    }
  }
}
