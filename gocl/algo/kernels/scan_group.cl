#define TILE (GROUP * ITEMS)
// Spreads the work-items' runs over the banks of local memory.
#define PADDED(j) ((j) + (j) / 32)

// Global memory is read and written in stripes across the group. In between, each work-item scans a run
// of ITEMS in local memory. `links` joins the tiles and is null when there is one: the slots of
// scan_chain.cl, or else what comes before each tile.
//
// A row takes `pieces` tiles. If it is short, several rows are SHARED by a tile, with 1 << shift places each.
KERNEL scan(long rows, long width, uint pieces, uint shift, int mode, global T* dst,
            global LINK* links VARS) {
  local T items[PADDED(TILE)];
  local T scratch[GROUP_SCAN_SIZE];
  const uint id = LOCAL_ID;
#if NVIDIA
  local uint taken;
  const long tile = links ? take_tile(links, &taken) : GROUP_ID;
#else
  const long tile = mode == TOTALS ? GROUP_ID : REVERSED_GROUP_ID;
#endif
#if SHARED
  const long row = tile * (TILE >> shift), piece = 0, first = row * width;
  const uint mask = (1u << shift) - 1, team = (mask + 1) / ITEMS;
  const bool whole = false;
#define HOLDS(j) (row + ((id + (j)) >> shift) < rows && ((id + (j)) & mask) < width)
#define INDEX(j) (first + (((id + (j)) >> shift) * (uint)width + ((id + (j)) & mask)))
#else
  const long row = (uint)tile / pieces, piece = tile - row * pieces, first = row * width + piece * TILE + id;
  const uint team = GROUP, size = row < rows ? min(width - piece * TILE, (long)TILE) : 0;
  const bool whole = size == TILE;
#define HOLDS(j) (id + (j) < size)
#define INDEX(j) (first + (j))
#endif
  local T* stripe = items + PADDED(id);
  local T* run = items + PADDED(id * ITEMS);

  if (whole) {
    T own[ITEMS];
    UNROLL for (int k = 0; k < ITEMS; k++) own[k] = VALUE(first + k * GROUP);
    UNROLL for (int k = 0; k < ITEMS; k++) stripe[PADDED(k * GROUP)] = own[k];
  } else {
    _Pragma("unroll 4") for (int j = 0; j < TILE; j += GROUP) {
      stripe[PADDED(j)] = HOLDS(j) ? VALUE(INDEX(j)) : identity();
    }
  }
  SYNC();

  T sum = identity(), total;
  UNROLL for (int k = 0; k < ITEMS; k++) sum = combine(sum, run[k]);
  sum = team_scan(sum, team, &total, scratch);
#if NVIDIA
  const T carry =
      links ? exchange_totals(links + row * (pieces + 1) * WORDS, piece, total, scratch) : identity();
#else
  // Mesa 22.3 compiles the same choice, written with ?:, to a stray store when T is char.
  T carry = identity();
  if (links) carry = links[tile];
#endif
  UNROLL for (int k = 0; k < ITEMS; k++) {
    const T next = combine(sum, run[k]);
    run[k] = combine(carry, mode == EXCLUSIVE ? sum : next);
    sum = next;
  }
  SYNC();

  if (mode == TOTALS) {
    if (id == 0) dst[tile] = total;
  } else if (whole) {
    UNROLL for (int k = 0; k < ITEMS; k++) dst[first + k * GROUP] = stripe[PADDED(k * GROUP)];
  } else {
    _Pragma("unroll 4") for (int j = 0; j < TILE; j += GROUP) {
      if (HOLDS(j)) dst[INDEX(j)] = stripe[PADDED(j)];
    }
  }
}
