// These keep to words that gocl understands, so that it proves facts about them and takes its fast paths.

kernel void combine(global const uint* a, global const uint* b, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = a[i] * 3 + b[i];
}

// The order of two launches shows in the result.
kernel void advance(global uint* n, uint by) {
  size_t i = get_global_id(0);
  n[i] = n[i] * 3 + by;
}

kernel void keep_odd(global const uint* in, global uint* out) {
  size_t i = get_global_id(0);
  if (in[i] & 1) out[i] = in[i];
}

kernel void write_both(global uint* a, global uint* b) {
  size_t i = get_global_id(0);
  a[i] = ~a[i];
  b[i] = b[i] + 1;
}

kernel void invert_vectors(global uint4* v) {
  size_t i = get_global_id(0);
  v[i] = ~v[i];
}

// It could tell if its launch were split.
kernel void count_down(global uint* out) { out[get_global_id(0)] = get_global_size(0) - get_global_id(0); }

kernel void spin(global const uint* seed, global uint* out, uint rounds) {
  uint x = seed[0] + get_global_id(0);
  for (uint round_number = 0; round_number < rounds; round_number++) x = (x ^ (x >> 7)) * 5 + 1;
  out[get_global_id(0)] = x;
}
