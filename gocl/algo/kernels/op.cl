// What an operator's expression may use besides a and b. BITS is the unsigned type of T's size.

#if FLOATING
#define HIGHEST ((T)INFINITY)
#define LOWEST (-HIGHEST)
#define BITWISE(a, op, b) PASTE(as_, T)(PASTE(as_, BITS)(a) op PASTE(as_, BITS)(b))
// As Go's min and max: NaN wins, and -0 is less than +0.
INLINE T lesser(T a, T b) { return a == b ? BITWISE(a, |, b) : (a < b) | (a != a) ? a : b; }
INLINE T greater(T a, T b) { return a == b ? BITWISE(a, &, b) : (a > b) | (a != a) ? a : b; }
#else
#define HIGHEST ((T)((BITS) - 1 >> SIGNED))
#define LOWEST ((T)~HIGHEST)
INLINE T lesser(T a, T b) { return a < b ? a : b; }
INLINE T greater(T a, T b) { return a > b ? a : b; }
#endif

INLINE T combine(T a, T b);
INLINE T identity(void);

#if GROUP > 1
// Rows are padded by one so that their scans use different banks of local memory.
#define ROW 16
#define ROWS (GROUP / ROW)
#define GROUP_SCAN_SIZE ((ROWS + 1) * (ROW + 1))

INLINE T scan_row(local T* row) {
  T sum = identity();
  UNROLL for (int k = 0; k < ROW; k++) {
    const T next = combine(sum, row[k]);
    row[k] = sum;
    sum = next;
  }
  return sum;
}

// Combines the values of the work-items before this one, in order, and gives that of all in `total`.
// `scratch` holds GROUP_SCAN_SIZE elements and is free again after the next barrier.
INLINE T group_scan(T value, T* total, local T* scratch) {
  const uint id = LOCAL_ID;
  local T* rows = scratch + ROWS * (ROW + 1);
  scratch[id + id / ROW] = value;
  SYNC();
  if (id < ROWS) rows[id] = scan_row(scratch + id * (ROW + 1));
  SYNC();
  if (id == 0) rows[ROWS] = scan_row(rows);
  SYNC();
  *total = rows[ROWS];
  return combine(rows[id / ROW], scratch[id + id / ROW]);
}
#endif
