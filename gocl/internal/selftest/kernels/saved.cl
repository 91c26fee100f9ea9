// A binary does not tell this layout, so it has to be saved too.
typedef struct {
  uchar factor;
  uint term;
} Line;

kernel void apply(global uint* n, Line line) {
  n[get_global_id(0)] = n[get_global_id(0)] * line.factor + line.term;
}
