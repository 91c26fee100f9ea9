// The record has four longs, zeroed at first: whether an index was out of range, the number of that range,
// the index, and whether it is negative. Only the first work-item to find one writes it.
static inline __attribute__((always_inline)) bool gocl_within(long index, bool is_negative, long length,
                                                              int range, global void* record) {
  if ((ulong)index < (ulong)length) return true;
  if (atomic_xchg((global uint*)record, 1) == 0) {
    ((global long*)record)[1] = range;
    ((global long*)record)[2] = index;
    ((global long*)record)[3] = is_negative;
  }
  return false;
}

// `element` reads at gocl_k.
#define GOCL_LOOK_UP(index, length, range, element)                            \
  ({                                                                           \
    __auto_type gocl_k = +(index);                                             \
    gocl_within(gocl_k, gocl_k < 0, length, range, gocl_record) ? element : 0; \
  })
