// Multiplies a (rows x inner) by b (inner x columns). Each square work-group walks along its rows of a and
// its columns of b one tile at a time, so that a value fetched from global memory is used many times.
kernel void multiply(global const float* a, global const float* b, global float* product, uint rows,
                     uint inner, uint columns, local float* a_tile, local float* b_tile) {
  uint column = get_global_id(0), row = get_global_id(1);
  uint x = get_local_id(0), y = get_local_id(1);
  uint tile = get_local_size(0);
  float sum = 0;
  for (uint start = 0; start < inner; start += tile) {
    a_tile[y * tile + x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
    b_tile[y * tile + x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < tile; k++) {
      sum += a_tile[y * tile + k] * b_tile[k * tile + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns) {
    product[row * columns + column] = sum;
  }
}
