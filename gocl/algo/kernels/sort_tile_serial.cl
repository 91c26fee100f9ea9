// The network has each row at a multiple of a power of two, with padding between them.
#define EACH_ROW(at, slot) for (long at = 0, slot = 0; at < tile.size; at += length, slot += 1u << bits)

// Moves the elements of each row to where their ranks went, through `stage`.
#define PERMUTE(type, dst, src)                                                                          \
  do {                                                                                                   \
    typedef type __attribute__((may_alias)) Staged; \
    local Staged* copy = (local Staged*)stage;                                                            \
    for (long i = 0; i < tile.size; i++) copy[i] = ((global const type*)src)[tile.begin + i];            \
    EACH_ROW(at, slot) {                                                                                 \
      global type* to = (global type*)dst + tile.begin + at;                                             \
      for (long i = 0; i < length; i++) to[i] = copy[at + origins[slot + i] - slot];                     \
    }                                                                                                    \
  } while (0)

// The keys of a row are those from `at` in the tile, or with `cuts` a piece of each of the tiles of its row.
#define EACH_PIECE(at)                                                                                \
  for (long piece = 0, from, to; piece < (cuts ? tile.parts : 1) &&                                   \
                                 (from = cuts ? piece * tile_size + (tile.part ? cuts[piece - tile.parts] : 0) \
                                              : tile.part * tile_size + at,                           \
                                 to = cuts ? piece * tile_size + cuts[piece] : from + length, true);  \
       piece++)

#if KEY_FLOATING
INLINE KEY key_of(KEY r) { return r >= ZERO_RANK ? r - ZERO_RANK : (ZERO_RANK - r) | SIGN_BIT; }
#else
#define key_of rank
#endif

// Sorts a tile's rows of `run` keys. With `cuts`, it merges the sorted tiles of each row instead.
KERNEL sort_tile(SORT_PARAMS, uint run, local Vector* stage, local Vector* origin_vectors,
                 global const uint* cuts) {
  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  global const KEY* keys = (global const KEY*)keys_in + tile.row * width;
  local RANK *ranks = (local RANK*)stage, *origins = (local RANK*)origin_vectors;
  const uint length = min(run, tile.size), bits = 32 - clz(length - 1);
  const uint vectors = (((tile.size / length - 1) << bits) + length + BLOCK - 1) / BLOCK * HELD;
  if (cuts) cuts += GROUP_ID * tile.parts;

  for (uint v = tile.size > length ? 0 : length / 16; v < vectors; v++) stage[v] = ~(Vector)(0);
  for (uint v = 0; PAIRED && v < vectors; v++) origin_vectors[v] = LANE_NUMBERS + 16 * v;
  KEY inexact = 0;  // whether any key is NaN or -0, whose bits the rank loses
  EACH_ROW(at, slot) {
    local RANK* next = ranks + slot;
    EACH_PIECE(at) {
      VECTORIZE for (long i = 0; i < to - from; i++) {
        const KEY key = keys[from + i], r = rank(key);
        next[i] = r;
        inexact |= KEY_FLOATING & ((r == 0) | (key == SIGN_BIT));
      }
      next += to - from;
    }
  }

  sort_vectors(stage, origin_vectors, vectors, bits);

#if PAIRED
  if (keys_out) PERMUTE(KEY, keys_out, keys_in);
  if (payloads_in) {
    PERMUTE(PAYLOAD, payloads_out, payloads_in);
  } else {
    EACH_ROW(at, slot) {
      for (long i = 0; i < length; i++) ((global PAYLOAD*)payloads_out)[tile.begin + at + i] = origins[slot + i] - slot;
    }
  }
#else
  EACH_ROW(at, slot) {
    local RANK* sorted = ranks + slot;
    global KEY* out = (global KEY*)keys_out + tile.begin + at;
#if KEY_FLOATING
    if (inexact) {
      uint nans = 0, zeros = 0;
      for (long i = 0; i < length; i++) {
        zeros += sorted[i] < ZERO_RANK;
        sorted[i] = key_of(sorted[i]);
      }
      EACH_PIECE(at) {
        for (long i = from; i < to; i++) {
          const KEY magnitude = keys[i] & ~SIGN_BIT;
          if ((KEY)(magnitude - 1) >= LAST_KEY) sorted[magnitude ? nans++ : zeros++] = keys[i];
        }
      }
      for (long i = 0; i < length; i++) out[i] = sorted[i];
      continue;
    }
#endif
    VECTORIZE for (long i = 0; i < length; i++) out[i] = key_of(sorted[i]);
  }
#endif
}
