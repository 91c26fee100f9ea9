// The value that map.cl stores for each bin: its column of count.cl's table, added up.
static inline ulong add_column(long bin, global const uint* table, long rows, long row_step) {
  ulong sum = 0;
  for (long row = 0; row < rows; row++) sum += table[row * row_step + bin];
  return sum;
}

#define VARS , global const uint *table, long rows, long row_step
#define VALUE(i) add_column(i, table, rows, row_step)
