// Writing to 256 places at once thrashes a CPU's caches. So each digit's items gather in a line, which is
// written out when full. An item's place in its line is its place in the output, modulo LINE.
#define LINE (PAIRED || sizeof(KEY) == 8 ? 32 : 64)

// Writes places [from, to) of one line.
#define WRITE_LINE(type, dst, line, from, to)                         \
  if (to - from < LINE) {                                             \
    for (long p = from; p < to; p++) dst[p] = line[p % LINE];         \
  } else if (WORTH_STREAMING(dst, n)) {                               \
    UNROLL for (int k = 0; k < LINE / 16; k++) {                      \
      STREAM(PASTE(type, 16), vload16(k, line), dst + from + 16 * k); \
    }                                                                 \
  } else {                                                            \
    UNROLL for (int k = 0; k < LINE; k++) dst[from + k] = line[k];    \
  }

// Writes the line that holds place `last`, up to that place, but nothing before `start`.
static void flush(long n, long start, long last, global KEY* keys_out, const KEY* keys,
                  global PAYLOAD* payloads_out, const PAYLOAD* payloads) {
  const long from = max(start, last & -(long)LINE), to = last + 1;
  WRITE_LINE(KEY, keys_out, keys, from, to)
  if (PAIRED) {
    WRITE_LINE(PAYLOAD, payloads_out, payloads, from, to)
  }
}

// A pass of the radix sort: moves a tile's keys to the `starts` of their digits, in order.
KERNEL scatter(SORT_PARAMS, uint shift, global const PLACE* starts) {
  KEY keys[DIGITS][LINE] __attribute__((aligned(64)));
  PAYLOAD payloads[DIGITS][PAIRED ? LINE : 1] __attribute__((aligned(64)));
  ulong next[DIGITS];
  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  const long n = GROUPS / tile.parts * width, row = tile.row * width;
  for (int d = 0; d < DIGITS; d++) next[d] = starts[entry_of(tile, d)];

  _Pragma("unroll 4") for (long i = tile.begin; i < tile.begin + tile.size; i++) {
    const KEY key = ((global const KEY*)keys_in)[i];
    const uint d = digit_of(key, shift);
    const ulong place = next[d]++;
    keys[d][place % LINE] = key;
    if (PAIRED) payloads[d][place % LINE] = payloads_in ? ((global const PAYLOAD*)payloads_in)[i] : i - row;
    if (place % LINE == LINE - 1) {
      flush(n, starts[entry_of(tile, d)], place, keys_out, keys[d], payloads_out, payloads[d]);
    }
  }
  for (int d = 0; d < DIGITS; d++) {
    if (next[d] % LINE != 0) {
      flush(n, starts[entry_of(tile, d)], next[d] - 1, keys_out, keys[d], payloads_out, payloads[d]);
    }
  }
  FINISH_STREAMING();
}
