// Writes FIRST, FIRST + 1, ... into numbers. The work-items share the slots between them, so any grid will
// do.
kernel void count(global int* numbers, uint n) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    numbers[i] = FIRST + i;
  }
}
