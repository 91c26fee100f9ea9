// A batch is read whole before it is written, so it vectorises even when dst is also an input.
KERNEL map(long n, long tile, global T* dst VARS) {
  const long end = min(GROUP_ID * tile + tile, n);
  long i = GROUP_ID * tile + LOCAL_ID;
  for (; i + (LANES - 1) * GROUP < end; i += LANES * GROUP) {
    T batch[LANES];
    UNROLL for (int k = 0; k < LANES; k++) batch[k] = VALUE(i + k * GROUP);
#if LANES == 16
    if (WORTH_STREAMING(dst, n)) {
      STREAM(PASTE(T, 16), vload16(0, batch), dst + i);
      continue;
    }
#endif
    UNROLL for (int k = 0; k < LANES; k++) dst[i + k * GROUP] = batch[k];
  }
  for (; i < end; i += GROUP) dst[i] = VALUE(i);
  FINISH_STREAMING();
}
