#define TILE (GROUP * ITEMS)

// Gathers the low bits of 16 bytes.
INLINE uint pack_flags(uchar16 flags) {
#ifdef __ENDIAN_LITTLE__
  const uint4 nibbles = as_uint4(flags) * 0x01020408u >> 24;
#else
  const uint4 nibbles = as_uint4(flags) * 0x08040201u >> 24;
#endif
  return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

// Copies the items for which VALUE holds. Those of tile t end at dst[ends[t]].
//
// The items stay in registers, in stripes across the group. Only their flags go through local memory, to be
// counted in runs of ITEMS, which is 16.
KERNEL compact(long n, long room, global long* kept, global void* to, global const void* from,
               global const long* ends VARS) {
  local uchar16 flags[GROUP];
  local uint runs[GROUP];  // items kept before the run, above the run's flags
  local T scratch[GROUP_SCAN_SIZE];
  global ITEM* dst = to;
  global const ITEM* src = from;
  const uint id = LOCAL_ID;
  const long tile = REVERSED_GROUP_ID, first = tile * TILE + id;
  const long start = tile > 0 ? ends[tile - 1] : 0, all = ends[GROUPS - 1];
  const uint count = all > room ? 0 : ends[tile] - start;
  if (tile == 0 && id == 0) *kept = all;

  ITEM items[ITEMS];
  local uchar* stripe = (local uchar*)flags + id;
  if (tile * TILE + TILE <= n) {
    bool keep[ITEMS];
    UNROLL for (int k = 0; k < ITEMS; k++) {
      items[k] = src[first + k * GROUP];
      keep[k] = VALUE(first + k * GROUP);
    }
    UNROLL for (int k = 0; k < ITEMS; k++) stripe[k * GROUP] = keep[k];
  } else {
    UNROLL for (int k = 0; k < ITEMS; k++) items[k] = first + k * GROUP < n ? src[first + k * GROUP] : 0;
    for (int j = 0; j < TILE; j += GROUP) stripe[j] = first + j < n && VALUE(first + j);
  }
  SYNC();

  const uint mask = pack_flags(flags[id]);
  T total;
  runs[id] = group_scan(popcount(mask), &total, scratch) << 16 | mask;
  SYNC();

  const uint bit = 1u << id % ITEMS;
  UNROLL for (int k = 0; k < ITEMS; k++) {
    const uint run = runs[k * (GROUP / ITEMS) + id / ITEMS];
    const uint place = (run >> 16) + popcount(run & (bit - 1));
    if ((run & bit) && place < count) dst[start + place] = items[k];
  }
}
