// The Box-Muller transform. Drivers differ in the last bits of log, sqrt, sin, cos and division, so this uses
// only addition and multiplication, unfused, which all of them round alike.
#pragma OPENCL FP_CONTRACT OFF

#define AS_BITS PASTE(as_, BITS)
#define AS_T PASTE(as_, T)

#if SIZE == 4
#define REAL(x) x##f
#define FRACTION_BITS 23
#define ROOT_GUESS 0x5F375A86u
#define ROOT_STEPS 3
#define TERMS 5
#else
#define REAL(x) x
#define FRACTION_BITS 52
#define ROOT_GUESS 0x5FE6EB50C7B537A9ul
#define ROOT_STEPS 4
#define TERMS 10
#endif

#define FOUR_INVERSES(k) REAL(1.0) / (k), REAL(1.0) / (k + 1), REAL(1.0) / (k + 2), REAL(1.0) / (k + 3)
constant T inverse[] = {
    0, FOUR_INVERSES(1), FOUR_INVERSES(5), FOUR_INVERSES(9), FOUR_INVERSES(13), FOUR_INVERSES(17)};

// Newton's method, from a guess that halves the exponent. Finite for 0. Halving is exact, so it may be fused.
INLINE T inverse_root(T x) {
  T y = AS_T(ROOT_GUESS - (AS_BITS(x) >> 1));
  UNROLL for (int step = 0; step < ROOT_STEPS; step++) {
#pragma OPENCL FP_CONTRACT ON
    const T square = x * y * y;
    y *= REAL(1.5) - REAL(0.5) * square;
  }
  return y;
}

// -log(x) for x in (0, 1]. With x = m / 2^e and m near 1, log(m) is twice atanh((m - 1) / (m + 1)).
INLINE T minus_log(T x) {
  const BITS e = (AS_BITS(REAL(1.4142135623730951)) - AS_BITS(x)) >> FRACTION_BITS;
  const T m = AS_T(AS_BITS(x) + (e << FRACTION_BITS));
  const T root = inverse_root(m + 1), s = (m - 1) * (root * root);
  T series = 0;
  UNROLL for (int k = TERMS - 1; k >= 0; k--) series = series * (s * s) + inverse[2 * k + 1];
  return (T)(int)e * REAL(0.6931471805599453) - 2 * s * series;
}

// Makes two normal numbers from two random integers: a radius and an angle.
INLINE void box_muller(BITS first, BITS second, T* out) {
  const T square = 2 * minus_log(unit_interval(first) + EPSILON);
  const T radius = square * inverse_root(square);
  // The top two bits choose a quarter turn, and the rest an angle within an eighth of a turn from it.
  const uint quarter = second >> (8 * SIZE - 2);
  const T angle = (unit_interval(second << 2) - REAL(0.5)) * REAL(1.5707963267948966);
  T sine = 1, cosine = 1;
  UNROLL for (int k = 2 * (TERMS - 1); k > 0; k -= 2) {
    sine = 1 - angle * angle * (inverse[k] * inverse[k + 1]) * sine;
    cosine = 1 - angle * angle * (inverse[k - 1] * inverse[k]) * cosine;
  }
  sine *= angle;
  const T signed_radius = quarter & 2 ? -radius : radius;
  out[0] = signed_radius * (quarter & 1 ? -sine : cosine);
  out[1] = signed_radius * (quarter & 1 ? cosine : sine);
}
