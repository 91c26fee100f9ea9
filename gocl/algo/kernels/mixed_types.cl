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

// The type for both: their own if they agree, else that of a vector among them, else that of their sum. A
// long stands in for a uint there, which could not hold a negative int. No type holds both a ulong and a
// negative number, but the `wide` one holds the result.
#define GOCL_SCALAR(x) __builtin_choose_expr(vec_step(x) == 1, x, 0)
#define GOCL_SUM(a, b) (GOCL_SCALAR(a) + GOCL_SCALAR(b))
#define GOCL_IS_UNSIGNED(x) ((__typeof__(__builtin_choose_expr(__builtin_classify_type(x) == 1, x, 0)))-1 > 0)
#define GOCL_WIDENED(x, wide) \
  __builtin_choose_expr(GOCL_IS_UNSIGNED(x), __builtin_choose_expr(sizeof(x) == 8, wide, 0L), x)
#define GOCL_COMMON(a, b, wide)                                                         \
  __typeof__(__builtin_choose_expr(                                                     \
      __builtin_types_compatible_p(__typeof__(a), __typeof__(b)) || vec_step(a) > 1, a, \
      __builtin_choose_expr(vec_step(b) > 1, b, GOCL_WIDENED(GOCL_SUM(a, b), wide))))
#define GOCL_WRAPPED(from, to) (vec_step(to) == 1 && (GOCL_SCALAR(from) < 0) != (GOCL_SCALAR(to) < 0))

// The commas drop an argument's address space, and leave a narrow integer narrow.
#define GOCL_CHOOSE(a, order, b, wide)                                     \
  ({                                                                       \
    __auto_type gocl_a = ((void)0, (a));                                   \
    __auto_type gocl_b = ((void)0, (b));                                   \
    GOCL_COMMON(gocl_a, gocl_b, wide) gocl_x = gocl_a, gocl_y = gocl_b;    \
    if (GOCL_WRAPPED(gocl_a, gocl_x))                                      \
      gocl_x = gocl_y;                                                     \
    else if (GOCL_WRAPPED(gocl_b, gocl_y))                                 \
      gocl_y = gocl_x;                                                     \
    gocl_x = (gocl_x order gocl_y) | (gocl_x != gocl_x) ? gocl_x : gocl_y; \
  })

#undef abs
#undef clamp
#undef max
#undef min
#define abs(x) gocl_absolute(x)
#define max(a, b) GOCL_CHOOSE(a, >, b, 0UL)
#define min(a, b) GOCL_CHOOSE(a, <, b, 0L)
#define clamp(x, low, high) min(max(x, low), high)
