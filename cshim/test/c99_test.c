/* The ABI as a C99 program uses it, through the shared library. */
#include <string.h>

#include "c99_check.h"

static const char source[] =
    "kernel void add(global const int* x, uint k, global int* y) {"
    "  y[get_global_id(0)] = x[get_global_id(0)] + k;"
    "}";

static const int32_t input[4] = {1, 2, 3, 4};
static gocl_device* device;
static gocl_kernel* add;

static int is_input_plus(const int32_t* y, int32_t k) {
  return y[0] == 1 + k && y[1] == 2 + k && y[2] == 3 + k && y[3] == 4 + k;
}

static void lists_devices(void) {
  gocl_device_info first;
  uint32_t count = 0;
  OK(gocl_devices(NULL, 0, &count));
  OK(gocl_devices(&first, 1, &count));
  CHECK(gocl_version() == GOCL_VERSION);
  CHECK(count >= 1 && first.name[0] != '\0' && first.compute_units >= 1);
}

static void runs_on_arrays(void) {
  int32_t y[4] = {0};
  gocl_arg args[] = {gocl_in(GOCL_INT, input, 4), gocl_int(10), gocl_out(GOCL_INT, y, 4)};
  OK(gocl_run(add, gocl_over(4, 0), args, 3));
  CHECK(is_input_plus(y, 10));
}

static void executes_once_the_result_fits(void) {
  int32_t y[4] = {0};
  gocl_grid no_grid = {0};
  gocl_arg args[] = {gocl_in(GOCL_INT, input, 4), gocl_int(20)};
  gocl_command launch = gocl_call(add, no_grid, args, 2);
  gocl_result result = {.type = gocl_number(GOCL_INT, 1), .data = y, .capacity = sizeof y - 1};
  OK(gocl_execute(&launch, &result));
  CHECK(result.size == sizeof y && y[0] == 0);
  result.capacity = sizeof y;
  OK(gocl_execute(&launch, &result));
  CHECK(is_input_plus(y, 20));
  args[0] = gocl_out(GOCL_INT, y, 4);
  gocl_error* error = gocl_execute(&launch, &result);
  CHECK(error != NULL && strstr(error->message, "use gocl_run") != NULL);
  FAILS(error, GOCL_ERROR_ARGUMENT);
}

static void work_outlives_released_handles(void) {
  int32_t y[4] = {0};
  gocl_memory* buffer;
  gocl_queue* queue;
  gocl_event *gate, *added, *read;
  OK(gocl_memory_create(device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), 4, input, &buffer));
  OK(gocl_queue_create(device, GOCL_OUT_OF_ORDER, &queue));
  OK(gocl_event_create(NULL, &gate));
  gocl_arg args[] = {gocl_mem(buffer), gocl_int(30), gocl_mem(buffer)};
  gocl_command launch = gocl_call(add, gocl_over(4, 0), args, 3);
  gocl_arg sides[] = {gocl_out(GOCL_INT, y, 4), gocl_mem(buffer)};
  gocl_command copy = {.kind = GOCL_COPY, .arg_count = 2, .args = sides};
  OK(gocl_queue_submit(queue, &launch, &gate, 1, &added));
  OK(gocl_queue_submit(queue, &copy, &added, 1, &read));
  gocl_queue_release(queue);
  gocl_memory_release(buffer);
  gocl_event_release(added);

  uint32_t done = 1;
  OK(gocl_event_wait(read, 0, &done));
  CHECK(!done);
  gocl_event_complete(gate, NULL, 0);
  OK(gocl_event_wait(read, -1, NULL));
  CHECK(is_input_plus(y, 30));
  gocl_event_release(gate);
  gocl_event_release(read);
}

static void describes_a_bad_argument(void) {
  int32_t y[4];
  gocl_arg args[] = {gocl_in(GOCL_INT, input, 4), gocl_int(-1), gocl_out(GOCL_INT, y, 4)};
  gocl_error* error = gocl_run(add, gocl_over(4, 0), args, 3);
  CHECK(error != NULL && error->index == 1 && !strcmp(error->kernel, "add") && !strcmp(error->param, "k"));
  CHECK(error->log.text != NULL);
  FAILS(error, GOCL_ERROR_ARGUMENT);
}

static void describes_a_bad_source_and_leaves_outputs_alone(void) {
  gocl_kernel* kernel = add;
  gocl_error* error =
      gocl_kernel_build(device, "kernel void f(global int* x) {\n*x = nope;\n}", "f", &kernel);
  CHECK(error != NULL && error->log.diagnostic_count >= 1 && error->log.diagnostics[0].line == 2);
  CHECK(kernel == add && error->kernel != NULL);
  FAILS(error, GOCL_ERROR_BUILD);
}

static void refuses_null(void) {
  gocl_kernel* kernel;
  gocl_memory* memory;
  gocl_arg args[] = {gocl_in(GOCL_INT, NULL, 4), gocl_int(1), gocl_mem(NULL)};
  FAILS(gocl_device_open(NULL, NULL), GOCL_ERROR_INVALID);
  FAILS(gocl_kernel_build(NULL, source, "add", &kernel), GOCL_ERROR_INVALID);
  FAILS(gocl_kernel_build(device, NULL, "add", &kernel), GOCL_ERROR_INVALID);
  FAILS(gocl_memory_create(device, GOCL_BUFFER, NULL, 1, NULL, &memory), GOCL_ERROR_INVALID);
  FAILS(gocl_run(NULL, gocl_over(4, 0), args, 3), GOCL_ERROR_INVALID);
  FAILS(gocl_run(add, gocl_over(4, 0), NULL, 3), GOCL_ERROR_INVALID);
  FAILS(gocl_run(add, gocl_over(4, 0), args, 3), GOCL_ERROR_ARGUMENT);
  gocl_device_release(NULL);
  gocl_program_release(NULL);
  gocl_kernel_release(NULL);
  gocl_memory_release(NULL);
  gocl_queue_release(NULL);
  gocl_event_release(NULL);
  gocl_job_release(NULL);
}

static void kernel_outlives_its_device(void) {
  gocl_device_release(device);
  runs_on_arrays();
  gocl_kernel_release(add);
}

int main(void) {
  void (*const tests[])(void) = {
      lists_devices,
      runs_on_arrays,
      executes_once_the_result_fits,
      work_outlives_released_handles,
      describes_a_bad_argument,
      describes_a_bad_source_and_leaves_outputs_alone,
      refuses_null,
      kernel_outlives_its_device,
  };
  OK(gocl_device_open(NULL, &device));
  OK(gocl_kernel_build(device, source, "add", &add));
  const size_t count = sizeof tests / sizeof *tests;
  for (size_t i = 0; i < count; ++i) tests[i]();
  printf("c99: %zu passed, 0 failed\n", count);
  return 0;
}
