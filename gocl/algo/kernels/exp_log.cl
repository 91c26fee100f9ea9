// exp and log of a float for CPUs, within 2 ulp. They have no branch or table, so a loop over them runs in
// vectors.

GOCL_FORWARD_VECTORS(exponential, float, float, exp)
GOCL_FORWARD_VECTORS(logarithm, float, float, log)
#if GOCL_DOUBLE
GOCL_FORWARD_ALL(exponential, double, double, exp)
GOCL_FORWARD_ALL(logarithm, double, double, log)
#endif

// log(2) in two parts. The first is short, so that its product with an exponent is exact.
#define GOCL_LOG_2_HIGH 0x1.62ep-1f
#define GOCL_LOG_2_LOW 0x1.0bfbe8p-15f

// With x = n log(2) + r and r small, exp(x) is 2^n times a few terms of Taylor's series.
GOCL_OVERLOAD float gocl_exponential(float x) {
  const bool vanishes = x < -104;  // computing that would be slow, as any underflow is
  x = vanishes ? 0 : x > 89 ? 89 : x;
  // Adding so large a number rounds to an integer, and leaves that in the low bits.
  const float shifted = x * M_LOG2E_F + 0x1.8p23f, n = shifted - 0x1.8p23f;
  const float r = x - n * GOCL_LOG_2_HIGH - n * GOCL_LOG_2_LOW;
  const float series =
      1 + r * (1 + r * (0.5f + r * (1 / 6.f +
                                    r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f + r * (1 / 5040.f)))))));
  // 2^n is applied in halves, since it may itself be out of range.
  const uint twice_biased = as_uint(shifted) - as_uint(0x1.8p23f) + 254, first = twice_biased / 2;
  return vanishes ? 0 : series * as_float(first << 23) * as_float((twice_biased - first) << 23);
}

// With x = (1 + f) 2^e and f small, log(1 + f) is twice atanh(s) for s = f / (2 + f), and 2s is f - sf.
GOCL_OVERLOAD float gocl_logarithm(float x) {
  const bool is_tiny = x < FLT_MIN;
  const uint bits = as_uint(x * (is_tiny ? 0x1p23f : 1));
  const int shift = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
  const float e = shift - (is_tiny ? 23 : 0), f = as_float(bits - ((uint)shift << 23)) - 1;
  const float s = f / (2 + f), z = s * s;
  const float rest = z * (2 / 3.f + z * (2 / 5.f + z * (2 / 7.f + z * (2 / 9.f))));
  const float result = e * GOCL_LOG_2_HIGH + (f - (s * (f - rest) - e * GOCL_LOG_2_LOW));
  return (x > 0) & (x < INFINITY) ? result : x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

#undef exp
#undef log
#define exp(x) gocl_exponential(x)
#define log(x) gocl_logarithm(x)
