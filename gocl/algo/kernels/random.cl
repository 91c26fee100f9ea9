INLINE void make_block(ulong counter, ulong seed, T* block) {
  uint words[4] = {(uint)counter, (uint)(counter >> 32), 0, 0};
  philox(words, seed);
#if NORMAL
  UNROLL for (int k = 0; k < BLOCK; k += 2) {
    box_muller(element_bits(words, k), element_bits(words, k + 1), block + k);
  }
#elif FLOATING
  UNROLL for (int k = 0; k < BLOCK; k++) block[k] = unit_interval(element_bits(words, k));
#else
  UNROLL for (int k = 0; k < BLOCK; k++) block[k] = (T)element_bits(words, k);
#endif
}

// `tile` is in elements, a multiple of BLOCK.
KERNEL generate(long n, long tile, global T* dst, ulong seed) {
  const long end = min(GROUP_ID * tile + tile, n);
  long counter = GROUP_ID * tile / BLOCK + LOCAL_ID;
  for (; counter < end / BLOCK; counter += GROUP) {
    T block[BLOCK];
    make_block(counter, seed, block);
#if NVIDIA && SIZE == 4
    if ((size_t)dst % 16 == 0) {
      ((global PASTE(T, 4)*)dst)[counter] = (PASTE(T, 4))(block[0], block[1], block[2], block[3]);
      continue;
    }
#endif
    UNROLL for (int k = 0; k < BLOCK; k++) dst[counter * BLOCK + k] = block[k];
  }
  if (counter * BLOCK < end) {
    T block[BLOCK];
    make_block(counter, seed, block);
    UNROLL for (int k = 0; k < BLOCK; k++) {
      if (counter * BLOCK + k < end) dst[counter * BLOCK + k] = block[k];
    }
  }
}
