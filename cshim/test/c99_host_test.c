/* A program in plain OpenCL lends gocl its context, its memory and a binary. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

#include "c99_check.h"

enum { kCount = 4096, kMostDevices = 16 };

static const char* source =
    "kernel void add(global const int* x, int k, global int* y) {"
    "  y[get_global_id(0)] = x[get_global_id(0)] + k;"
    "}";

static cl_device_id id;
static cl_context context;
static cl_command_queue queue;
static gocl_device* device;
static gocl_kernel* add;
static int32_t numbers[kCount];

static cl_mem new_buffer(cl_mem_flags access) {
  cl_mem mem = clCreateBuffer(context, access | CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
  CHECK(mem != NULL);
  return mem;
}

static gocl_memory* lend(cl_mem mem, int64_t count) {
  gocl_memory* buffer;
  OK(gocl_buffer_from_raw(device, (uintptr_t)mem, gocl_number(GOCL_INT, 1), count, &buffer));
  return buffer;
}

static int32_t element(cl_mem mem, size_t index) {
  int32_t value = -1;
  CHECK(clEnqueueReadBuffer(queue, mem, CL_TRUE, index * 4, 4, &value, 0, NULL, NULL) == CL_SUCCESS);
  return value;
}

static gocl_error* run(gocl_kernel* kernel, gocl_memory* x, int k, gocl_memory* y) {
  gocl_arg args[] = {gocl_mem(x), gocl_int(k), gocl_mem(y)};
  return gocl_run(kernel, gocl_over(16, 0), args, 3);
}

static void runs_on_its_buffers(void) {
  cl_mem x = new_buffer(CL_MEM_READ_ONLY), y = new_buffer(CL_MEM_WRITE_ONLY);
  cl_buffer_region region = {8192, 8192};
  cl_mem half = clCreateSubBuffer(y, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  gocl_memory *in = lend(x, kCount), *out = lend(half, kCount / 2), *aligned, *unaligned;
  clReleaseMemObject(x);
  clReleaseMemObject(half);
  OK(gocl_memory_slice(in, 1024, 1040, &aligned));
  OK(gocl_memory_slice(out, 101, 117, &unaligned));
  OK(run(add, in, 10, out));
  OK(run(add, aligned, 20, unaligned));
  CHECK(element(y, 2047) == 2047 && element(y, 2048 + 15) == 25 && element(y, 2048 + 101) == 1044);
  FAILS(run(add, in, 0, aligned), GOCL_ERROR_ARGUMENT);
  FAILS(run(add, out, 0, out), GOCL_ERROR_ARGUMENT);
  gocl_memory_release(in);
  gocl_memory_release(out);
  gocl_memory_release(aligned);
  gocl_memory_release(unaligned);
  CHECK(element(y, 2048) == 10);
  clReleaseMemObject(y);
}

static void keeps_what_it_retains(void) {
  gocl_memory *lent, *next;
  OK(gocl_memory_create(device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), kCount, numbers, &lent));
  cl_mem mem = (cl_mem)gocl_memory_raw(lent);
  CHECK(clRetainMemObject(mem) == CL_SUCCESS);
  gocl_memory_release(lent);
  OK(gocl_memory_create(device, GOCL_BUFFER, gocl_number(GOCL_INT, 1), kCount, NULL, &next));
  gocl_memory_release(next);
  gocl_device_flush(device);
  CHECK(element(mem, 1) == 1 && element(mem, kCount - 1) == kCount - 1);
  clReleaseMemObject(mem);
}

static void reads_its_image(void) {
  cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 3};
  cl_mem mem = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, numbers, NULL);
  gocl_memory* image;
  OK(gocl_image_from_raw(device, (uintptr_t)mem, &image));
  clReleaseMemObject(mem);
  CHECK(gocl_image_describe(image)->height == 3 &&
        gocl_image_describe(image)->format.type == CL_SIGNED_INT32);
  int32_t pixels[8 * 3 * 4];
  gocl_arg args[] = {gocl_out(GOCL_INT, pixels, sizeof pixels / sizeof *pixels), gocl_mem(image)};
  gocl_command copy = {.kind = GOCL_COPY, .arg_count = 2, .args = args};
  OK(gocl_do(device, &copy, 1, NULL));
  CHECK(memcmp(pixels, numbers, sizeof pixels) == 0);
  gocl_memory_release(image);
}

static void runs_program(gocl_program* program) {
  gocl_kernel* kernel;
  OK(gocl_program_kernel(program, "add", &kernel));
  cl_mem mem = new_buffer(CL_MEM_READ_WRITE);
  gocl_memory* buffer = lend(mem, 16);
  OK(run(kernel, buffer, 5, buffer));
  CHECK(element(mem, 15) == 20);
  clReleaseMemObject(mem);
  gocl_memory_release(buffer);
  gocl_kernel_release(kernel);
  gocl_program_release(program);
}

static void loads_its_binary(void) {
  cl_context alone = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
  cl_program built = clCreateProgramWithSource(alone, 1, &source, NULL, NULL);
  size_t size = 0;
  CHECK(clBuildProgram(built, 1, &id, "", NULL, NULL) == CL_SUCCESS);
  CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) == CL_SUCCESS);
  char* binary = malloc(size);
  CHECK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, (void*)&binary, NULL) == CL_SUCCESS);
  clReleaseProgram(built);
  clReleaseContext(alone);
  gocl_program* program;
  OK(gocl_build_native(device, binary, size, "kernel void add(global const int* x, int k, global int* y);",
                       NULL, &program));
  free(binary);
  runs_program(program);
}

static void saves_a_program(void) {
  gocl_program* program;
  char* saved;
  uint64_t size;
  gocl_build_options options = {.from = GOCL_FROM_BINARY};
  OK(gocl_build(device, source, strlen(source), NULL, &program));
  OK(gocl_program_binary(program, &saved, &size));
  gocl_program_release(program);
  OK(gocl_build(device, saved, size, &options, &program));
  gocl_free(saved);
  runs_program(program);
}

/* The context has every device of the platform, and gocl gets the last. The argument is the platform's index.
 */
int main(int argc, char** argv) {
  cl_platform_id platforms[kMostDevices];
  cl_device_id ids[kMostDevices];
  cl_uint count = 0;
  for (int i = 0; i < kCount; ++i) numbers[i] = i;
  CHECK(clGetPlatformIDs(kMostDevices, platforms, NULL) == CL_SUCCESS);
  cl_platform_id platform = platforms[argc > 1 ? strtol(argv[1], NULL, 10) : 0];
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, kMostDevices, ids, &count) == CL_SUCCESS);
  id = ids[count - 1];
  context = clCreateContext(NULL, count, ids, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, id, 0, NULL);
  OK(gocl_device_from_raw((uintptr_t)context, (uintptr_t)id, NULL, &device));
  CHECK(gocl_context_raw(device) == (uintptr_t)context && gocl_device_raw(device) == (uintptr_t)id);
  OK(gocl_kernel_build(device, source, "add", &add));
  void (*const tests[])(void) = {runs_on_its_buffers, keeps_what_it_retains, reads_its_image,
                                 loads_its_binary, saves_a_program};
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) tests[i]();
  clReleaseCommandQueue(queue);
  clReleaseContext(context);

  int32_t sum = 0;
  gocl_arg args[] = {gocl_in(GOCL_INT, numbers + 2, 1), gocl_int(3), gocl_out(GOCL_INT, &sum, 1)};
  OK(gocl_run(add, gocl_over(1, 0), args, 3));
  CHECK(sum == 5);
  gocl_kernel_release(add);
  gocl_device_release(device);
  printf("c99 host: %zu passed, 0 failed\n", sizeof tests / sizeof *tests);
  return 0;
}
