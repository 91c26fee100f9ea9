// For kernels that go through rows. value.go defines:
//   ROW_AXES              the number of axes that number the rows
//   ROW_AT(r)             the initial value of a Row
//   PLANE_HEIGHT          the length of the last of those axes
//   VALUE_AT(row, x)      the input
//   TARGET(row, x)        where its result goes
//   FIRST_PLACE(row, x)   where the first array has it
// and tiling.go:
//   TEAM                  work-items that share a row
//   BY_COLUMNS            whether neighbouring work-items are in different teams
//   STORED, STORES_HALF   the type of the results

#if ROW_AXES == 0
typedef int Row;
#else
typedef struct {
  long at[ROW_AXES];
} Row;
#endif

#define TEAMS (GROUP / TEAM)
#define TEAM_ID (BY_COLUMNS ? LOCAL_ID % TEAMS : LOCAL_ID / TEAM)
#define MEMBER_ID (BY_COLUMNS ? LOCAL_ID / TEAMS : LOCAL_ID % TEAM)

// The group's part of the rows. It is the `piece`th along them.
typedef struct {
  long top, bottom, left, right, piece;
} Tile;

#define TILE_PARAMS long rows, long width, long tile_rows, long tile_width, int backwards
#define OWN_TILE own_tile(rows, width, tile_rows, tile_width, backwards)

INLINE Tile own_tile(TILE_PARAMS) {
  uint band = 0, piece = backwards ? REVERSED_GROUP_ID : GROUP_ID;
  if (ROW_AXES > 0) {
    const uint pieces = width <= tile_width ? 1 : (ulong)(width + tile_width - 1) / tile_width;
    band = piece / pieces;
    piece -= band * pieces;
  }
  const long top = band * tile_rows, left = piece * tile_width;
  const Tile tile = {top, ROW_AXES > 0 ? min(top + tile_rows, rows) : 1, left, min(left + tile_width, width),
                     piece};
  return tile;
}

#if STORES_HALF
#define STORE(dst, place, value) vstore_half((value) * 1.0f, place, (global half*)(dst))
#else
#define STORE(dst, place, value) (((global STORED*)(dst))[place] = (value))
#endif

#if GROUP == 1
typedef PASTE(T, 16) Vector16;

// Stores 16 neighbours, of `all` that the kernel writes.
INLINE void store16(global void* dst, long place, Vector16 values, long all) {
#if STORES_HALF
  vstore_half16(convert_float16(values), 0, (global half*)dst + place);
#else
  global T* to = (global T*)dst + place;
  if (WORTH_STREAMING((global T*)dst, all) && (size_t)to % sizeof(values) == 0) {
    STREAM(Vector16, values, to);
  } else {
    vstore16(values, 0, to);
  }
#endif
}
#endif

#if ROW_AXES > 0
INLINE Row below(Row row, long y) {
  row.at[ROW_AXES - 1] += y;
  return row;
}

// How many of the next `most` rows can be reached through `below`.
INLINE long rows_beside(Row row, long most, long height) { return min(most, height - row.at[ROW_AXES - 1]); }
#endif
