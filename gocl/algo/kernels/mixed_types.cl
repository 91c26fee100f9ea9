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
#define abs(x) gocl_absolute(x)
#define max(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_b, gocl_a))
#define min(a, b) GOCL_CHOOSE(a, b, GOCL_LESS(gocl_a, gocl_b))
#define clamp(x, low, high) min(max(x, low), high)
