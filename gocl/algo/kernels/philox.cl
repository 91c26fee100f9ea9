// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
// Turns a counter of four words into four random ones.
static inline __attribute__((always_inline)) void philox(uint* words, ulong seed) {
  uint key0 = (uint)seed, key1 = (uint)(seed >> 32);
  _Pragma("unroll") for (int step = 0; step < 10; step++) {
    const ulong product0 = (ulong)0xD2511F53u * words[0], product1 = (ulong)0xCD9E8D57u * words[2];
    words[0] = (uint)(product1 >> 32) ^ words[1] ^ key0;
    words[1] = (uint)product1;
    words[2] = (uint)(product0 >> 32) ^ words[3] ^ key1;
    words[3] = (uint)product0;
    key0 += 0x9E3779B9u;
    key1 += 0xBB67AE85u;
  }
}
