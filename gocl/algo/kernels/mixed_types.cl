// OpenCL's min, max and clamp take arguments of one type, and its abs only integers. These take any, and
// convert them as C's operators would. NaN wins, as in Go. Each argument appears once, so nesting them takes
// linear time.

#define GOCL_ABS(in, out, function) \
  static inline __attribute__((overloadable, always_inline)) out gocl_abs(in x) { return function(x); }
#define GOCL_ABS_OF_VECTORS(in, out, function) \
  GOCL_ABS(in, out, function)                  \
  GOCL_ABS(in##2, out##2, function)            \
  GOCL_ABS(in##3, out##3, function)            \
  GOCL_ABS(in##4, out##4, function)            \
  GOCL_ABS(in##8, out##8, function)            \
  GOCL_ABS(in##16, out##16, function)
#define GOCL_ABS_OF_INTEGERS(type) \
  GOCL_ABS_OF_VECTORS(type, u##type, abs) GOCL_ABS_OF_VECTORS(u##type, u##type, abs)

GOCL_ABS_OF_INTEGERS(char)
GOCL_ABS_OF_INTEGERS(short)
GOCL_ABS_OF_INTEGERS(int)
GOCL_ABS_OF_INTEGERS(long)
GOCL_ABS_OF_VECTORS(float, float, fabs)
#if GOCL_DOUBLE
GOCL_ABS_OF_VECTORS(double, double, fabs)
#endif

// The signs are compared first, since C would make a negative number unsigned beside one that is.
#define GOCL_LESS(a, b) (((a < 0) & (b >= 0)) | ((a < b) & ((a < 0) | (b >= 0))))
#define GOCL_CHOOSE(a, b, is_first)                    \
  ({                                                   \
    __auto_type gocl_a = +(a);                         \
    __auto_type gocl_b = +(b);                         \
    (is_first) | (gocl_a != gocl_a) ? gocl_a : gocl_b; \
  })

#undef abs
#undef clamp
#undef max
#undef min
#define abs(x) gocl_abs(x)
#define max(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_b, gocl_a))
#define min(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_a, gocl_b))
#define clamp(x, low, high) min(max(x, low), high)
