//go:build ignore

// Runs 12 work-items in groups of 3 from C, first blocking and then through a queue. After `make install`:
//
//   cc main.c $(pkg-config --cflags --libs gocl) -o groups && ./groups
#include <gocl.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int kItems = 12;
constexpr int kGroupSize = 3;

static const char* const kSource =
    "kernel void label(int step, global int* labels) {\n"
    "  labels[get_global_id(0)] = step + step * get_group_id(0);\n"
    "}";

static void check(gocl_error* error) {
  if (error) {
    (void)fprintf(stderr, "%s\n", error->message);
    gocl_error_free(error);
    exit(EXIT_FAILURE);
  }
}

static void print(const int32_t* labels) {
  for (int i = 0; i < kItems; i++) printf("%d%c", labels[i], i + 1 < kItems ? ' ' : '\n');
}

static void run_blocking(gocl_kernel* kernel) {
  int32_t labels[kItems];
  gocl_arg args[] = {gocl_int(5), gocl_out(GOCL_INT, labels, kItems)};
  check(gocl_run(kernel, gocl_over(kItems, kGroupSize), args, 2));
  print(labels);
}

static void run_queued(gocl_device* device, gocl_kernel* kernel) {
  int32_t labels[kItems];
  gocl_arg args[] = {gocl_int(5), gocl_out(GOCL_INT, labels, kItems)};
  gocl_command call = gocl_call(kernel, gocl_over(kItems, kGroupSize), args, 2);
  gocl_queue* queue = nullptr;
  gocl_event* done = nullptr;
  check(gocl_queue_create(device, 0, &queue));
  check(gocl_queue_submit(queue, &call, nullptr, 0, &done));
  // The host is free for other work here, but `labels` is the device's until the event is done.
  check(gocl_event_wait(done, -1, nullptr));
  print(labels);
  gocl_event_release(done);
  gocl_queue_release(queue);
}

int main() {
  gocl_device* device = nullptr;
  gocl_kernel* kernel = nullptr;
  check(gocl_device_open(nullptr, &device));
  check(gocl_kernel_build(device, kSource, "label", &kernel));
  run_blocking(kernel);
  run_queued(device, kernel);
  gocl_kernel_release(kernel);
  gocl_device_release(device);
  return 0;
}
