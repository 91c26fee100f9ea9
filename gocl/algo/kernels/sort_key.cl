// Keys are moved as their bits, in the unsigned type KEY, and ordered by rank(). Each may have a
// PAYLOAD, which is its index in its row where `payloads_in` is null.

#define DIGITS 256
#define SIGN_BIT ((KEY)((KEY)1 << (8 * sizeof(KEY) - 1)))
#define LAST_RANK ((KEY) ~(KEY)0)

#if KEY_FLOATING
#define FRACTION ((KEY)(((KEY)1 << (KEY_SIZE == 2 ? 10 : KEY_SIZE == 4 ? 23 : 52)) - 1))
#define LAST_KEY ((KEY)(SIGN_BIT - 1 - FRACTION))
#define ZERO_RANK ((KEY)(SIGN_BIT + FRACTION))
// As cmp.Compare: NaNs are equal and first, and the zeros are equal. Infinity gets LAST_RANK.
INLINE KEY rank(KEY key) {
#if NVIDIA && KEY_SIZE == 4
  // Half the work: NVIDIA's subtraction gives one zero and one NaN, 0x7fffffff.
  float negated;
  asm("sub.rn.f32 %0, 0f00000000, %1;" : "=f"(negated) : "f"(as_float(key)));
  return (as_uint(negated) ^ (~(as_int(negated) >> 31) & ~SIGN_BIT)) + FRACTION;
#else
  const KEY magnitude = key & ~SIGN_BIT;
  return magnitude > LAST_KEY ? 0 : key == magnitude ? ZERO_RANK + magnitude : ZERO_RANK - magnitude;
#endif
}
// It gives one NaN for them all, and +0 for -0.
INLINE KEY key_of(KEY r) {
  return r >= ZERO_RANK ? r - ZERO_RANK : r == 0 ? LAST_RANK : (ZERO_RANK - r) | SIGN_BIT;
}
#define IS_INEXACT(key) ((rank(key) == 0) | ((key) == SIGN_BIT))
#else
#define LAST_KEY ((KEY)(LAST_RANK >> KEY_SIGNED))
INLINE KEY rank(KEY key) { return KEY_SIGNED ? key ^ SIGN_BIT : key; }
#define key_of rank
#define IS_INEXACT(key) 0
#endif

INLINE uint digit_of(KEY key, uint shift) {
#if NVIDIA && KEY_SIZE == 4
  uint digit;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"(rank(key)), "r"(0x4440 + shift / 8));
  return digit;
#else
  return (rank(key) >> shift) % DIGITS;
#endif
}

// Left alone, a CPU's compiler uses half the width of its vectors.
#if GROUP == 1 && !SIMULATED
#define VECTORIZE _Pragma("clang loop vectorize_width(16) interleave_count(1) unroll(disable)")
#else
#define VECTORIZE
#endif

// Each row of `width` keys is cut into `parts` tiles, of which the last may be short.
typedef struct {
  long row, part, parts, begin;
  uint size;
} Tile;

INLINE Tile tile_at(long index, long width, uint tile_size) {
  Tile tile;
  tile.parts = (width + tile_size - 1) / tile_size;
  tile.row = (uint)index / (uint)tile.parts;
  tile.part = index - tile.row * tile.parts;
  tile.begin = tile.row * width + tile.part * tile_size;
  tile.size = min(width - tile.part * tile_size, (long)tile_size);
  return tile;
}

// Where a table has a tile's count of a digit. In this order its scan says where those keys go.
INLINE long entry_of(Tile tile, uint digit) { return (tile.row * DIGITS + digit) * tile.parts + tile.part; }

// The outputs may be the inputs, except in a pass of the radix sort.
#define SORT_PARAMS                                                             \
  global void *keys_out, global const void *keys_in, global void *payloads_out, \
      global const void *payloads_in, long width, uint tile_size
