// Philox gives 16 bytes for each counter: a block of elements, least significant first.
#define BLOCK (16 / SIZE)

INLINE BITS element_bits(const uint* words, int k) {
#if SIZE == 8
  return (ulong)words[2 * k + 1] << 32 | words[2 * k];
#else
  return (BITS)(words[k * SIZE / 4] >> k * SIZE % 4 * 8);
#endif
}

// Floats take as many of the top bits as they hold exactly, as a multiple of EPSILON in [0, 1).
#if FLOATING && SIZE == 4
#define EPSILON 0x1p-24f
INLINE T unit_interval(BITS bits) { return (T)(int)(bits >> 8) * EPSILON; }
#elif FLOATING
#define EPSILON 0x1p-53
INLINE T unit_interval(BITS bits) { return (T)(long)(bits >> 11) * EPSILON; }
#endif
