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

// A row's keys lie in one piece, or with `cuts` in a piece of each tile.
typedef struct {
  long begin, end;
} Piece;

#define EACH_PIECE(p) for (long p = 0; p < (cuts ? tile.parts : 1); p++)

INLINE Piece piece_at(long p, Tile tile, uint tile_size, global const uint* cuts, long at, uint length) {
  Piece piece = {at, at + length};
  if (cuts) {
    const long begin = tile.begin + (p - tile.part) * tile_size;
    piece.begin = begin + (tile.part > 0 ? cuts[(GROUP_ID - 1) * tile.parts + p] : 0);
    piece.end = begin + cuts[GROUP_ID * tile.parts + p];
  }
  return piece;
}

#if KEY_FLOATING
INLINE KEY key_of(KEY r) { return r >= ZERO_RANK ? r - ZERO_RANK : (ZERO_RANK - r) | SIGN_BIT; }
#else
#define key_of rank
#endif

// Sorts a tile's rows of `run` keys. With `cuts`, it sorts the keys that belong in the tile instead.
KERNEL sort_tile(SORT_PARAMS, uint run, local Vector* stage, local Vector* origin_vectors,
                 global const uint* cuts) {
  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  global const KEY* keys = keys_in;
  local RANK *ranks = (local RANK*)stage, *origins = (local RANK*)origin_vectors;
  const uint length = min(run, tile.size), bits = 32 - clz(length - 1);
  const uint vectors = (((tile.size / length - 1) << bits) + length + BLOCK - 1) / BLOCK * HELD;

  ROLLED for (uint v = tile.size > length ? 0 : length / 16; v < vectors; v++) stage[v] = ~(Vector)(0);
  ROLLED for (uint v = 0; PAIRED && v < vectors; v++) origin_vectors[v] = LANE_NUMBERS + 16 * v;
  KEY inexact = 0;  // whether any key is NaN or -0, whose bits the rank loses
  EACH_ROW(at, slot) {
    local RANK* next = ranks + slot;
    EACH_PIECE(p) {
      const Piece piece = piece_at(p, tile, tile_size, cuts, at, length);
      VECTORIZE for (long i = 0; i < piece.end - piece.begin; i++) {
        const KEY key = keys[piece.begin + i], r = rank(key);
        next[i] = r;
        inexact |= KEY_FLOATING & ((r == 0) | (key == SIGN_BIT));
      }
      next += piece.end - piece.begin;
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
      EACH_PIECE(p) {
        const Piece piece = piece_at(p, tile, tile_size, cuts, at, length);
        ROLLED for (long i = piece.begin; i < piece.end; i++) {
          const KEY magnitude = keys[i] & ~SIGN_BIT;
          if (magnitude > LAST_KEY) sorted[next_nan++] = keys[i];
          if (magnitude == 0) sorted[next_zero++] = keys[i];
        }
      }
      ROLLED for (long i = 0; i < length; i++) out[i] = sorted[i];
      continue;
    }
#endif
    VECTORIZE for (long i = 0; i < length; i++) out[i] = key_of(sorted[i]);
  }
#endif
}
