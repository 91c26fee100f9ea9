#define BATCH 4

// Copies the items for which VALUE holds. Those of tile t end at dst[ends[t]].
//
// Every item is stored and only the kept ones move `next` on, so there is no branch to mispredict. The
// loops stop at the tile's last kept item, so nothing is stored beyond it.
KERNEL compact(long n, long room, global long* kept, global void* to, global const void* from,
               global const long* ends VARS) {
  global ITEM* dst = to;
  global const ITEM* src = from;
  const long tile = REVERSED_GROUP_ID;
  if (tile == 0) *kept = ends[GROUPS - 1];
  if (ends[GROUPS - 1] > room) return;

  const long end = min(tile * ITEMS + ITEMS, n), stop = ends[tile];
  long i = tile * ITEMS, next = tile > 0 ? ends[tile - 1] : 0;
  for (; next + BATCH <= stop && i + BATCH <= end; i += BATCH) {
    ITEM items[BATCH];
    bool keep[BATCH];
    UNROLL for (int k = 0; k < BATCH; k++) {
      items[k] = src[i + k];
      keep[k] = VALUE(i + k);
    }
    UNROLL for (int k = 0; k < BATCH; k++) {
      dst[next] = items[k];
      next += keep[k];
    }
  }
  for (; next < stop && i < end; i++) {
    const bool keep = VALUE(i);
    dst[next] = src[i];
    next += keep;
  }
}
