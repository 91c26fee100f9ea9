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

// Starts afresh at each multiple of `team`, a power of two.
INLINE T scan_row(local T* row, uint team) {
  T sum = identity();
  UNROLL for (int k = 0; k < ROW; k++) {
    if ((k & (team - 1)) == 0) sum = identity();
    const T next = combine(sum, row[k]);
    row[k] = sum;
    sum = next;
  }
  return sum;
}

// Combines the values of the work-items before this one in its team, in order, and gives that of all in the
// last team in `total`. `scratch` holds GROUP_SCAN_SIZE elements and is free again after the next barrier.
INLINE T team_scan(T value, uint team, T* total, local T* scratch) {
  const uint id = LOCAL_ID;
  local T* rows = scratch + ROWS * (ROW + 1);
  scratch[id + id / ROW] = value;
  SYNC();
  if (id < ROWS) rows[id] = scan_row(scratch + id * (ROW + 1), team);
  SYNC();
  if (id == 0) rows[ROWS] = scan_row(rows, max(team / ROW, 1u));
  SYNC();
  *total = rows[ROWS];
  return combine(rows[id / ROW], scratch[id + id / ROW]);
}

INLINE T group_scan(T value, T* total, local T* scratch) { return team_scan(value, GROUP, total, scratch); }
#endif
