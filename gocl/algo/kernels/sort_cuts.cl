// Given a row whose tiles are each sorted, finds how many keys of each will lie before the end of one tile
// once the row is sorted. It finds the rank at that end bit by bit, while narrowing a window in each tile.
KERNEL find_cuts(global const void* keys_in, long width, uint tile_size, global uint* cuts) {
  const Tile tile = tile_at(GROUP_ID, width, tile_size);
  global const KEY* keys = (global const KEY*)keys_in + tile.row * width;
  const uint parts = tile.parts, wanted = tile.part * tile_size + tile.size;
  uint low[MAX_PARTS], middle[MAX_PARTS], high[MAX_PARTS];
  ROLLED for (uint p = 0; p < parts; p++) {
    low[p] = 0;
    high[p] = min(width - p * tile_size, (long)tile_size);
  }

  uint below = 0;
  for (KEY bit = SIGN_BIT, found = 0; bit != 0 && below < wanted; bit /= 2) {
    uint widest = 1, count = 0;
    ROLLED for (uint p = 0; p < parts; p++) {
      middle[p] = low[p];
      widest |= high[p] - low[p];
    }
    // The binary searches take their steps together, so that their waits for memory overlap.
    for (uint step = 1u << (31 - clz(widest)); step > 0; step /= 2) {
      ROLLED for (uint p = 0; p < parts; p++) {
        const uint end = min(middle[p] + step, high[p]);
        const uint before = rank(keys[p * tile_size + max(end, 1u) - 1]) < (found | bit);
        middle[p] += (end - middle[p]) & -before;
      }
    }
    ROLLED for (uint p = 0; p < parts; p++) count += middle[p];
    if (count <= wanted) {
      found |= bit;
      below = count;
    }
    ROLLED for (uint p = 0; p < parts; p++)(count <= wanted ? low : high)[p] = middle[p];
  }

  // The keys that are left in the windows are equal, so the earlier tiles go first.
  ROLLED for (uint p = 0; p < parts; p++) {
    const uint equal = min(high[p] - low[p], wanted - below);
    cuts[GROUP_ID * parts + p] = low[p] + equal;
    below += equal;
  }
}
