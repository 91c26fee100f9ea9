// Keys are moved as their bits, in the unsigned type KEY, and ordered by rank(), a byte at a time.

#define DIGITS 256
#define SIGN_BIT ((KEY)((KEY)1 << (8 * sizeof(KEY) - 1)))

#if KEY_FLOATING
#define FRACTION (((KEY)1 << (sizeof(KEY) == 4 ? 23 : 52)) - 1)
#define LAST_KEY (SIGN_BIT - 1 - FRACTION)
// As cmp.Compare: NaNs are equal and first, and the zeros are equal. Infinity gets the highest rank.
INLINE KEY rank(KEY key) {
  const KEY magnitude = key & ~SIGN_BIT, zero = SIGN_BIT + FRACTION;
  return magnitude > LAST_KEY ? 0 : key == magnitude ? zero + magnitude : zero - magnitude;
}
#else
#define LAST_KEY ((KEY)((KEY) - 1 >> KEY_SIGNED))
INLINE KEY rank(KEY key) { return KEY_SIGNED ? key ^ SIGN_BIT : key; }
#endif

INLINE uint digit_of(KEY key, uint shift) { return (rank(key) >> shift) % DIGITS; }

// What count.cl counts.
#define VARS , global const void *keys, uint shift
#define VALUE(i) digit_of(((global const KEY*)keys)[i], shift)

// A pass moves the keys, and with PAIRED their payloads, keeping the order within each digit. Those of
// tile t with digit d go to starts[d * GROUPS + t].
#define SCATTER_PARAMS                                                                   \
  long n, long tile_size, uint shift, global const PLACE *starts, global void *keys_out, \
      global const void *keys_in, global void *payloads_out, global const void *payloads_in
