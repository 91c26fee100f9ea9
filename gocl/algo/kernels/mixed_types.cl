// OpenCL's min, max and clamp take arguments of one type, and its abs only integers. These take any, and
// convert them as C's operators would. NaN wins, as in Go. Each argument appears once, so nesting them takes
// linear time.

#define GOCL_ABS_OF_INTEGERS(type) \
  GOCL_FORWARD_ALL(absolute, type, u##type, abs) GOCL_FORWARD_ALL(absolute, u##type, u##type, abs)

GOCL_ABS_OF_INTEGERS(char)
GOCL_ABS_OF_INTEGERS(short)
GOCL_ABS_OF_INTEGERS(int)
GOCL_ABS_OF_INTEGERS(long)
GOCL_FORWARD_ALL(absolute, float, float, fabs)
#if GOCL_DOUBLE
GOCL_FORWARD_ALL(absolute, double, double, fabs)
#endif

// C would make a negative number unsigned beside one that is, so there the signs are compared first.
#define GOCL_LESS(a, b) ((__typeof__(a + b))-1 > 0 ? ((a < 0) | (a < b)) & (b >= 0) : a < b)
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
#define abs(x) gocl_absolute(x)
#define max(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_b, gocl_a))
#define min(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_a, gocl_b))
#define clamp(x, low, high) min(max(x, low), high)
