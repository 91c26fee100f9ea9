// A key's standing is its rank from the top: NaN has the least, and then the largest number. A row is cut
// into chunks of 2^bits keys. Only the first step reads keys; the others, with `raw` false, read standings.

INLINE KEY standing(KEY key, uint raw) { return raw ? rank(KEY_FLOATING ? key ^ SIGN_BIT : ~key) : key; }

// A work-item's position among rows of some length, which it then keeps up without dividing.
typedef struct {
  long row, column;
} Position;

INLINE Position position_of(long index, long length) {
  Position p;
  p.row = index / length;
  p.column = index - p.row * length;
  return p;
}

// Runs over the indices below n that are this work-item's: RUN of them in a row on a CPU, else one.
#define EACH_INDEX(i, p, first, n, length)      \
  Position p = position_of(first, length);      \
  for (long i = first; i < min(first + RUN, n); \
       i++, p.column++, p.row += p.column == length, p.column = p.column == length ? 0 : p.column)

// Finds the best standing in each of n chunks. On a GPU, 2^lane_bits work-items share a chunk.
KERNEL summarize(long n, long width, uint bits, uint raw, global void* bests, global const void* keys_in,
                 uint lane_bits) {
  const uint lanes = GROUP == 1 ? 1 : 1u << lane_bits, lane = LOCAL_ID % lanes;
  const long first = ((GROUP_ID * GROUP + LOCAL_ID) >> lane_bits) * RUN, chunks = ((width - 1) >> bits) + 1;
  KEY best = LAST_RANK;
  EACH_INDEX(chunk, p, first, n, chunks) {
    global const KEY* keys = (global const KEY*)keys_in + p.row * width + (p.column << bits);
    const uint size = min(width - (p.column << bits), 1L << bits);
#if GROUP == 1
    best = LAST_RANK;
    VECTORIZE for (long i = 0; i < size; i++) {
      const KEY own = standing(keys[i], raw);
      best = own < best ? own : best;
    }
    ((global KEY*)bests)[chunk] = best;
#else
    // Reading the last key again does no harm.
    for (uint i = lane; i < size; i += 8 * lanes) {
      KEY batch[8];
      UNROLL for (int k = 0; k < 8; k++) batch[k] = keys[min(i + k * lanes, size - 1)];
      UNROLL for (int k = 0; k < 8; k++) best = min(best, standing(batch[k], raw));
    }
#endif
  }
#if GROUP > 1
  local KEY partial[GROUP];
  partial[LOCAL_ID] = best;
  SYNC();
  if (lane == 0 && first < n) {
    for (uint k = 1; k < lanes; k++) best = min(best, partial[LOCAL_ID + k]);
    ((global KEY*)bests)[first] = best;
  }
#endif
}

// Where a candidate is in its row, given the row's k `chosen` chunks. If that is null, every key is one.
INLINE long column_of(long row, long candidate, global const PLACE* chosen, long k, uint bits) {
  if (!chosen) return candidate;
  return ((long)chosen[row * k + (candidate >> bits)] << bits) + (candidate & ((1 << bits) - 1));
}

// Writes the standings of n candidates, `length` to a row. Those past the row's end come last.
KERNEL collect(long n, long width, uint bits, uint raw, global void* standings, global const void* keys_in,
               global const PLACE* chosen, long k, long length) {
  const long first = (GROUP_ID * GROUP + LOCAL_ID) * RUN;
  EACH_INDEX(i, p, first, n, length) {
    const long column = column_of(p.row, p.column, chosen, k, bits);
    KEY own = LAST_RANK;
    if (column < width) own = standing(((global const KEY*)keys_in)[p.row * width + column], raw);
    ((global KEY*)standings)[i] = own;
  }
}

// Writes the columns of the first k candidates in each row's `order`, n in all: with `raw` as longs and with
// their keys, else as PLACEs.
KERNEL pick(long n, long width, uint bits, uint raw, global void* columns, global const void* keys_in,
            global const PLACE* chosen, long k, long length, global const PLACE* order,
            global void* keys_out) {
  const long first = (GROUP_ID * GROUP + LOCAL_ID) * RUN;
  EACH_INDEX(i, p, first, n, k) {
    const long column = column_of(p.row, order[p.row * length + p.column], chosen, k, bits);
    if (raw) {
      ((global long*)columns)[i] = column;
      ((global KEY*)keys_out)[i] = ((global const KEY*)keys_in)[p.row * width + column];
    } else {
      ((global PLACE*)columns)[i] = column;
    }
  }
}
