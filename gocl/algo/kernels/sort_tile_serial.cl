// The network has each row of a tile at a multiple of a power of two, its slot, with padding between them.
#define EACH_ROW(at, slot) \
  for (long at = tile.begin, slot = 0; at < tile.begin + tile.size; at += length, slot += 1 << bits)

// Moves the elements of each row to where their ranks went, through `stage`.
#define PERMUTE(type, dst, src)                                                                         \
  do {                                                                                                  \
    typedef type __attribute__((may_alias)) Staged;                                                     \
    local Staged* copy = (local Staged*)stage;                                                          \
    VECTORIZE for (long i = 0; i < tile.size; i++) copy[i] = ((global const type*)src)[tile.begin + i]; \
    EACH_ROW(at, slot) {                                                                                \
      ROLLED for (long i = 0; i < length; i++) {                                                        \
        ((global type*)dst)[at + i] = copy[at - tile.begin + origins[slot + i] - slot];                 \
      }                                                                                                 \
    }                                                                                                   \
  } while (0)

// Sorts a tile's rows of `length` keys.
KERNEL sort_tile(SORT_PARAMS, uint length, local Vector* stage, local Vector* origin_vectors) {
  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  global const KEY* keys = keys_in;
  local RANK *ranks = (local RANK*)stage, *origins = (local RANK*)origin_vectors;
  const uint bits = 32 - clz(length - 1);
  const uint vectors = (((tile.size / length - 1) << bits) + length + BLOCK - 1) / BLOCK * HELD;

  ROLLED for (uint v = tile.size > length ? 0 : length / 16; v < vectors; v++) stage[v] = ~(Vector)(0);
  ROLLED for (uint v = 0; PAIRED && v < vectors; v++) origin_vectors[v] = LANE_NUMBERS + 16 * v;
  KEY inexact = 0;
  EACH_ROW(at, slot) {
    VECTORIZE for (long i = 0; i < length; i++) {
      ranks[slot + i] = rank(keys[at + i]);
      inexact |= IS_INEXACT(keys[at + i]);
    }
  }

  sort_vectors(stage, origin_vectors, vectors, bits);

#if PAIRED
  if (keys_out) PERMUTE(KEY, keys_out, keys_in);
  if (payloads_in) {
    PERMUTE(PAYLOAD, payloads_out, payloads_in);
  } else {
    EACH_ROW(at, slot) {
      VECTORIZE for (long i = 0; i < length; i++)((global PAYLOAD*)payloads_out)[at + i] =
          origins[slot + i] - slot;
    }
  }
#else
  EACH_ROW(at, slot) {
    local RANK* sorted = ranks + slot;
    global KEY* out = (global KEY*)keys_out + at;
#if KEY_FLOATING
    if (inexact) {  // NaNs and zeros are taken from the input again, in their order
      uint next_nan = 0, next_zero = 0;
      ROLLED for (long i = 0; i < length; i++) {
        next_zero += sorted[i] < ZERO_RANK;
        sorted[i] = key_of(sorted[i]);
      }
      ROLLED for (long i = at; i < at + length; i++) {
        const KEY magnitude = keys[i] & ~SIGN_BIT;
        if (magnitude > LAST_KEY) sorted[next_nan++] = keys[i];
        if (magnitude == 0) sorted[next_zero++] = keys[i];
      }
      ROLLED for (long i = 0; i < length; i++) out[i] = sorted[i];
      continue;
    }
#endif
    VECTORIZE for (long i = 0; i < length; i++) out[i] = key_of(sorted[i]);
  }
#endif
}
