/* gocl: run OpenCL kernels from C, C++, Go and any language with an FFI.
 *
 * Conventions
 *  - A call that can fail returns null, or an error that the caller frees with gocl_error_free. On
 *    failure its outputs are untouched.
 *  - Handles are opaque and safe to share between threads. Each is released once, and not while a call
 *    is using it. Releasing cannot fail, takes null, and may happen in any order: children and running
 *    work keep what they need.
 *  - Zero is the default of every field, and a null options pointer means all defaults.
 *  - Strings and structs that a handle returns live as long as the handle. What the caller passes is
 *    copied during the call, except for the contents of slices and pictures, which are borrowed until
 *    the work is done.
 */
#ifndef GOCL_H_
#define GOCL_H_

#include <stdint.h>

/* 10000 * major + 100 * minor + patch. gocl_version gives that of the library. */
#define GOCL_VERSION 200

#if defined(_WIN32)
#define GOCL_API
#else
#define GOCL_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gocl_device gocl_device;
typedef struct gocl_program gocl_program;
typedef struct gocl_kernel gocl_kernel;
typedef struct gocl_memory gocl_memory; /* a buffer, an image or a pipe */
typedef struct gocl_view gocl_view;     /* host memory that the driver holds: a mapping or a pin */
typedef struct gocl_job gocl_job;
typedef struct gocl_queue gocl_queue;
typedef struct gocl_event gocl_event;

GOCL_API uint32_t gocl_version(void);

/* ---- Errors ---- */

enum {
  GOCL_ERROR_INVALID = 1,
  GOCL_ERROR_NO_DEVICE,
  GOCL_ERROR_OUT_OF_MEMORY,
  GOCL_ERROR_DEVICE_LOST,
  GOCL_ERROR_UNSUPPORTED,
  GOCL_ERROR_BUILD,
  GOCL_ERROR_ARGUMENT,
  GOCL_ERROR_CANCELED,
  GOCL_ERROR_DRIVER
};

typedef struct gocl_diagnostic {
  const char* file;
  int32_t line, column;
  const char* severity; /* "error", "warning" or "note" */
  const char* message;
} gocl_diagnostic;

typedef struct gocl_log {
  const char* text;
  const gocl_diagnostic* diagnostics;
  uint32_t diagnostic_count;
} gocl_log;

/* No string is null. */
typedef struct gocl_error {
  int32_t code;
  const char* message;
  gocl_log log;                              /* GOCL_ERROR_BUILD */
  const char *kernel, *param, *wanted, *got; /* GOCL_ERROR_ARGUMENT */
  int32_t index;                             /* of that parameter, from 0 */
  int32_t status;                            /* what the driver returned, such as CL_OUT_OF_RESOURCES, or 0 */
  int32_t command; /* from gocl_do: the first that failed, was cut short or never started, from 0; else -1 */
} gocl_error;

GOCL_API void gocl_error_free(gocl_error* error);

/* ---- Types ---- */

enum {
  GOCL_OPAQUE, /* a struct, a union or void */
  GOCL_CHAR,
  GOCL_UCHAR,
  GOCL_SHORT,
  GOCL_USHORT,
  GOCL_INT,
  GOCL_UINT,
  GOCL_LONG,
  GOCL_ULONG,
  GOCL_HALF,
  GOCL_FLOAT,
  GOCL_DOUBLE
};

typedef struct gocl_field {
  const char* name; /* "_" is padding */
  uint64_t offset;
  uint64_t count; /* elements of an array; 0 for none */
  const struct gocl_type* type;
} gocl_field;

typedef struct gocl_type {
  const char* name;
  uint32_t scalar, lanes;
  uint64_t size, align; /* void has size 0 */
  const gocl_field* fields;
  uint32_t field_count;
} gocl_type;

/* A number (1 lane) or a vector. Null if OpenCL has no such type. */
GOCL_API const gocl_type* gocl_number(uint32_t scalar, uint32_t lanes);

/* Writes the OpenCL C typedef with the layout of `type`. Free it with gocl_free. */
GOCL_API gocl_error* gocl_typedef(const gocl_type* type, const char* name, char** text);
GOCL_API void gocl_free(void* bytes);

/* ---- Devices ---- */

enum { GOCL_CPU = 2, GOCL_GPU = 4, GOCL_ACCELERATOR = 8, GOCL_CUSTOM = 16 };

enum {
  GOCL_HAS_IMAGES = 1,
  GOCL_HAS_DOUBLE = 2,
  GOCL_HAS_HALF = 4,
  GOCL_HAS_SVM = 8,
  GOCL_HAS_PIPES = 16,
  GOCL_HAS_SPIRV = 32,
  GOCL_HAS_LINKER = 64,
  GOCL_HAS_COMPILER = 128,      /* it is available, and builds OpenCL C 1.2 */
  GOCL_HAS_DEVICE_QUEUE = 256,  /* kernels may enqueue kernels */
  GOCL_HAS_PARTIAL_GROUPS = 512 /* from OpenCL C 2.0 on, a group need not divide the grid */
};

typedef struct gocl_device_info {
  int32_t platform, index;
  const char *name, *vendor, *version, *c_version, *driver_version, *platform_name;
  const char* extensions;      /* separated by spaces */
  const char* builtin_kernels; /* separated by semicolons */
  uint32_t type, features, compute_units, clock_mhz, max_sub_devices;
  uint32_t is_default; /* whether opening with no options chooses it */
  uint64_t max_group_size, max_group_dims[3];
  uint64_t global_memory, max_alloc, local_memory, constant_memory;
  uint64_t max_image_2d[2], max_image_3d[3];
} gocl_device_info;

/* The best device that meets every choice made. With no choice, GOCL_DEVICE makes it. */
typedef struct gocl_open_options {
  uint32_t types;    /* a mask */
  const char* name;  /* part of a device's, vendor's or platform's name, in any case */
  uint32_t by_index; /* whether platform and index count */
  int64_t platform, index;
  uint64_t memory_budget; /* bytes; else GOCL_MEMORY, else the device's memory */
  const char* cache_dir;  /* a folder or "off"; else as gocl_cache_dir */
} gocl_open_options;

/* What a query returns: text if `text` is set (free it with gocl_free), else numbers. */
typedef struct gocl_answer {
  char* text;
  uint64_t numbers[16];
  uint32_t count, is_list, is_bool;
} gocl_answer;

/* Fills up to `capacity` entries and gives the number of devices. */
GOCL_API gocl_error* gocl_devices(gocl_device_info* infos, uint32_t capacity, uint32_t* count);
GOCL_API gocl_error* gocl_device_open(const gocl_open_options* options, gocl_device** device);
/* The same with the driver in a worker process, as GOCL_ISOLATE=1 has it for gocl_device_open. If the worker
 * dies, calls fail with GOCL_ERROR_DEVICE_LOST and memory loses its contents, but the device, its programs
 * and its queues go on in a new one. A kernel or a build that runs for `time_limit_ns` is stopped in that
 * way, unless that is 0. There is no SVM, and raw handles are 0. GOCL_ERROR_UNSUPPORTED except on Linux. */
GOCL_API gocl_error* gocl_device_open_isolated(const gocl_open_options* options, int64_t time_limit_ns,
                                               gocl_device** device);
GOCL_API uint32_t gocl_device_is_isolated(gocl_device* device);
/* Turns a kernel's overrun into an error, as GOCL_CHECK=1 does. Call it before the device is used. */
GOCL_API void gocl_device_check(gocl_device* device);
/* Sub-devices of `compute_units` each. `parts` has room for the device's compute_units handles. */
GOCL_API gocl_error* gocl_device_partition(gocl_device* device, int64_t compute_units, gocl_device** parts,
                                           uint32_t* count);
GOCL_API const gocl_device_info* gocl_device_describe(gocl_device* device);
/* Whether kernels run on the host's memory, so that slices need no copy. */
GOCL_API uint32_t gocl_device_shares_memory(gocl_device* device);
/* Any CL_DEVICE_*, CL_DRIVER_* or CL_PLATFORM_* query, by name. */
GOCL_API gocl_error* gocl_device_query(gocl_device* device, const char* name, gocl_answer* answer);
/* Frees pooled memory. */
GOCL_API void gocl_device_flush(gocl_device* device);
GOCL_API void gocl_device_release(gocl_device* device);
/* GOCL_CACHE, else a folder in the user's cache; empty if off. Free it with gocl_free. */
GOCL_API gocl_error* gocl_cache_dir(char** path);

/* ---- Programs and kernels ---- */

enum {
  GOCL_FROM_SOURCE, /* OpenCL C */
  GOCL_FROM_FILE,   /* the path of OpenCL C */
  GOCL_FROM_BINARY, /* what gocl_program_binary gave */
  GOCL_FROM_SPIRV,
  GOCL_FROM_BUILTIN /* names, separated by semicolons */
};

/* Returns whether the file exists, and its bytes, which must last until the next call. Only where a macro
 * names an include, a path that ends in '/' asks for the names in that folder, one on each line. */
typedef uint32_t (*gocl_reader)(uintptr_t state, const char* path, const char** bytes, uint64_t* size);

typedef struct gocl_define {
  const char *name, *value;
} gocl_define;

typedef struct gocl_spec_constant {
  uint32_t id, size;
  uint8_t value[8];
} gocl_spec_constant;

typedef struct gocl_build_options {
  uint32_t from;
  uint32_t compile_only; /* make an object for gocl_link */
  const char* flags;     /* compiler options, quoted as in a shell */
  const gocl_define* defines;
  const char* const* include_dirs;
  const gocl_spec_constant* spec_constants;
  uint32_t define_count, include_dir_count, spec_constant_count;
  gocl_reader reader; /* stands in for the file system */
  uintptr_t reader_state;
} gocl_build_options;

enum {
  GOCL_PARAM_VALUE,
  GOCL_PARAM_GLOBAL,
  GOCL_PARAM_CONSTANT,
  GOCL_PARAM_LOCAL,
  GOCL_PARAM_IMAGE,
  GOCL_PARAM_SAMPLER,
  GOCL_PARAM_PIPE,
  GOCL_PARAM_QUEUE
};

typedef struct gocl_param {
  const char *name, *type_name;
  uint32_t kind, read_only;
  const gocl_type* type; /* of the value or the element, as the device's compiler lays it out */
} gocl_param;

typedef struct gocl_kernel_info {
  const char* name;
  const gocl_param* params;
  uint32_t param_count;
  uint64_t max_group_size, group_multiple, required_group[3], local_memory, private_memory;
} gocl_kernel_info;

typedef struct gocl_program_info {
  const char* source; /* with its defines, and every file that it might include */
  gocl_log log;
  const gocl_kernel_info* kernels;
  uint32_t kernel_count;
  uint32_t reads_files;   /* whether the same call may build something else once a file changes */
  uint32_t has_variables; /* whether it may have program-scope variables, which no other build shares */
} gocl_program_info;

GOCL_API gocl_error* gocl_build(gocl_device* device, const char* input, uint64_t size,
                                const gocl_build_options* options, gocl_program** program);
GOCL_API gocl_error* gocl_link(gocl_device* device, gocl_program* const* objects, uint32_t count,
                               const char* flags, gocl_program** program);
/* Loads a binary that the driver or its maker's tools made. The kernels' parameters come from `declarations`,
 * which is OpenCL C that `options` applies to, or from the driver if that is null. */
GOCL_API gocl_error* gocl_build_native(gocl_device* device, const char* binary, uint64_t size,
                                       const char* declarations, const gocl_build_options* options,
                                       gocl_program** program);
GOCL_API const gocl_program_info* gocl_program_describe(gocl_program* program);
/* The program saved for this device and driver. Free it with gocl_free. */
GOCL_API gocl_error* gocl_program_binary(gocl_program* program, char** bytes, uint64_t* size);
GOCL_API gocl_error* gocl_program_kernel(gocl_program* program, const char* name, gocl_kernel** kernel);
GOCL_API void gocl_program_release(gocl_program* program);
/* Builds source with no options and takes one kernel from it. */
GOCL_API gocl_error* gocl_kernel_build(gocl_device* device, const char* source, const char* name,
                                       gocl_kernel** kernel);
GOCL_API const gocl_kernel_info* gocl_kernel_describe(gocl_kernel* kernel);
GOCL_API void gocl_kernel_release(gocl_kernel* kernel);

/* ---- Memory. All of it starts as zeros. ---- */

enum { GOCL_BUFFER, GOCL_SVM, GOCL_PIPE };
enum { GOCL_IMAGE_2D, GOCL_IMAGE_1D, GOCL_IMAGE_3D, GOCL_IMAGE_1D_ARRAY, GOCL_IMAGE_2D_ARRAY };

/* OpenCL's cl_channel_order and cl_channel_type. Zeros mean RGBA and UNORM_INT8. */
typedef struct gocl_format {
  uint32_t order, type;
} gocl_format;

/* The layers of an array are its last dimension: height in 1D, depth in 2D. */
typedef struct gocl_image_spec {
  uint32_t shape;
  gocl_format format;
  int64_t width, height, depth;
} gocl_image_spec;

/* `kind` is GOCL_BUFFER, GOCL_SVM or GOCL_PIPE. `contents` is null or holds `count` elements. */
GOCL_API gocl_error* gocl_memory_create(gocl_device* device, uint32_t kind, const gocl_type* type,
                                        int64_t count, const void* contents, gocl_memory** memory);
/* Elements [low, high) of a buffer, sharing its storage. */
GOCL_API gocl_error* gocl_memory_slice(gocl_memory* memory, int64_t low, int64_t high, gocl_memory** slice);
/* The bytes of a buffer as elements of another type, sharing its storage. */
GOCL_API gocl_error* gocl_memory_as(gocl_memory* memory, const gocl_type* type, gocl_memory** other);
/* Where kernels see SVM; else 0. */
GOCL_API uint64_t gocl_memory_address(gocl_memory* memory);
GOCL_API void gocl_memory_release(gocl_memory* memory);
GOCL_API gocl_error* gocl_image_create(gocl_device* device, const gocl_image_spec* spec, gocl_memory** image);
/* The image's spec with its defaults filled in. */
GOCL_API const gocl_image_spec* gocl_image_describe(gocl_memory* image);
/* Fills up to `capacity` entries and gives the number of formats. */
GOCL_API gocl_error* gocl_image_formats(gocl_device* device, gocl_format* formats, uint32_t capacity,
                                        uint32_t* count);

/* Shows a buffer to the host until the view is closed. A command that uses those bytes meanwhile fails. */
GOCL_API gocl_error* gocl_memory_map(gocl_memory* memory, void** data, gocl_view** view);
/* Page-locks the caller's memory until the view is closed, so that transfers run at full speed. */
GOCL_API gocl_error* gocl_pin(gocl_device* device, void* data, uint64_t size, gocl_view** view);
/* Frees the view, on failure too. */
GOCL_API gocl_error* gocl_view_close(gocl_view* view);

/* ---- Arguments ---- */

enum {
  GOCL_PIXELS_RGBA,
  GOCL_PIXELS_NRGBA,
  GOCL_PIXELS_RGBA64,
  GOCL_PIXELS_NRGBA64,
  GOCL_PIXELS_GRAY,
  GOCL_PIXELS_GRAY16,
  GOCL_PIXELS_CMYK,
  GOCL_PIXELS_PALETTED,
  GOCL_PIXELS_YCBCR,
  GOCL_PIXELS_ALPHA,
  GOCL_PIXELS_ALPHA16
};

/* Pixels on the host, laid out as in Go's image package. Kernels see RGBA at the layout's depth. Its alpha is
 * straight if an output of the launch is NRGBA or NRGBA64, none is RGBA or RGBA64, and no 2D RGBA image on
 * the device takes part. Else it is premultiplied, and straight outputs are converted back. All but CMYK,
 * PALETTED and YCBCR can be written; grey takes x, and alpha takes w. */
typedef struct gocl_picture {
  uint32_t layout;
  uint32_t width, height;
  int32_t left, top;           /* YCbCr: the origin, which decides the pixels that share a sample */
  uint32_t chroma_x, chroma_y; /* YCbCr: pixels for each chroma sample, 1, 2 or 4 */
  void* pixels;
  uint64_t stride;
  const void* cb; /* with a palette: null, or its entries with straight alpha */
  const void* cr;
  uint64_t chroma_stride;
  const void* palette; /* 256 RGBA entries */
  uint32_t is_copy;    /* a binding drew it from an image of another kind, which writing would not reach */
} gocl_picture;

enum {
  GOCL_ARG_NULL,        /* a null pointer */
  GOCL_ARG_VALUE,       /* `type`, at `data` or else in `value` */
  GOCL_ARG_SLICE,       /* `count` of `type` at `data` */
  GOCL_ARG_LOCAL,       /* `count` of `type` */
  GOCL_ARG_MEMORY,      /* `data` is a gocl_memory */
  GOCL_ARG_PICTURE,     /* `data` is a gocl_picture */
  GOCL_ARG_SAMPLER,     /* `count` is a mask of GOCL_SAMPLE_* */
  GOCL_ARG_DEVICE_QUEUE /* the device's own queue, for a queue_t */
};

enum {
  GOCL_INOUT, /* the caller sees what the kernel wrote */
  GOCL_IN,    /* never changed */
  GOCL_OUT    /* not uploaded; what the kernel skips is its old value or zero */
};

/* The values of OpenCL C's CLK_* constants. */
enum {
  GOCL_SAMPLE_NORMALIZED = 1,
  GOCL_SAMPLE_CLAMP_TO_EDGE = 2,
  GOCL_SAMPLE_CLAMP = 4,
  GOCL_SAMPLE_REPEAT = 6,
  GOCL_SAMPLE_MIRRORED_REPEAT = 8,
  GOCL_SAMPLE_NEAREST = 16,
  GOCL_SAMPLE_LINEAR = 32
};

typedef struct gocl_arg {
  uint32_t kind, access;
  const gocl_type* type;
  void* data;
  int64_t count;
  uint8_t value[8];
} gocl_arg;

/* Any integer becomes the parameter's type if that holds its value. */
GOCL_API gocl_arg gocl_int(int64_t value);
GOCL_API gocl_arg gocl_real(double value);
GOCL_API gocl_arg gocl_value(const gocl_type* type, const void* value);
GOCL_API gocl_arg gocl_inout(uint32_t scalar, void* data, int64_t count);
GOCL_API gocl_arg gocl_in(uint32_t scalar, const void* data, int64_t count);
GOCL_API gocl_arg gocl_out(uint32_t scalar, void* data, int64_t count);
GOCL_API gocl_arg gocl_local(uint32_t scalar, int64_t count);
GOCL_API gocl_arg gocl_mem(gocl_memory* memory);

/* ---- Commands ---- */

enum {
  GOCL_GRID_EXACT,
  GOCL_GRID_SPMD,    /* one work-item for each processing element, whatever the other fields say */
  GOCL_GRID_ROUND_UP /* to whole groups, for a kernel that checks its bounds */
};

typedef struct gocl_grid {
  uint32_t dims; /* 1 to 3 */
  uint32_t spmd; /* a GOCL_GRID_* */
  int64_t size[3], group[3], offset[3];
} gocl_grid;

/* `size` work-items in one dimension. With a `group` of 0 the library chooses. */
GOCL_API gocl_grid gocl_over(int64_t size, int64_t group);

/* Part of one side of a copy, in elements or pixels. With no size it is the whole. */
typedef struct gocl_box {
  int64_t origin[3], size[3];
  int64_t row, plane; /* distances in a slice or buffer; else the box's own */
} gocl_box;

enum {
  GOCL_LAUNCH,    /* kernel, grid, args */
  GOCL_COPY,      /* args and boxes: the destination, then the source */
  GOCL_FILL,      /* args: memory, then a value; boxes[0] */
  GOCL_TO_DEVICE, /* args: memory to migrate */
  GOCL_TO_HOST,
  GOCL_MARKER, /* done when everything before it in its queue is */
  GOCL_BARRIER /* a marker that everything after it waits for */
};

typedef struct gocl_command {
  uint32_t kind, arg_count;
  const gocl_arg* args;
  gocl_kernel* kernel;
  gocl_grid grid;
  gocl_box boxes[2];
} gocl_command;

GOCL_API gocl_command gocl_call(gocl_kernel* kernel, gocl_grid grid, const gocl_arg* args, uint32_t count);

/* Launches a kernel and waits for it. */
GOCL_API gocl_error* gocl_run(gocl_kernel* kernel, gocl_grid grid, const gocl_arg* args, uint32_t count);

/* Checks all the commands, runs them in order and waits. They come after the commands that queues have on
 * the same memory. A null device means that of the first kernel or memory among them. With a non-null `job`
 * it waits only a moment: it sets *job to the unfinished work, or to null if all is done. */
GOCL_API gocl_error* gocl_do(gocl_device* device, const gocl_command* commands, uint32_t count,
                             gocl_job** job);
/* A negative timeout is none. */
GOCL_API gocl_error* gocl_job_wait(gocl_job* job, int64_t timeout_ns, uint32_t* done);
/* Once this returns, nothing more starts and nothing writes to the caller's memory. Waits for the job, on any
 * thread, end with GOCL_ERROR_CANCELED. */
GOCL_API void gocl_job_abandon(gocl_job* job);
/* Abandons it, and waits until the driver has let go of the caller's memory. */
GOCL_API void gocl_job_release(gocl_job* job);

typedef struct gocl_result {
  const gocl_type* type; /* of an element; null for an RGBA picture */
  void* data;
  uint64_t capacity;            /* bytes at `data`, which need not be zeroed */
  uint64_t size, width, height; /* set by the call */
} gocl_result;

/* Launches a kernel whose last parameter is its result, and changes no argument. With a grid of no
 * dimensions the slices or the last picture set it. If the result's size exceeds its capacity, nothing
 * runs. */
GOCL_API gocl_error* gocl_execute(const gocl_command* launch, gocl_result* result);

/* Times the legal work-group sizes on scratch copies of the arguments, for about `budget_ns`, and gives
 * the fastest grid. It stops early, with GOCL_ERROR_CANCELED, once *stop is set. */
GOCL_API gocl_error* gocl_tune(const gocl_command* launch, int64_t budget_ns, const uint32_t* stop,
                               gocl_grid* best);

/* ---- Queues and events ---- */

enum { GOCL_OUT_OF_ORDER = 1, GOCL_PROFILED = 2 };

/* Nanoseconds on the clock of gocl_now. */
typedef struct gocl_timing {
  int64_t queued, start, end;
} gocl_timing;

GOCL_API gocl_error* gocl_queue_create(gocl_device* device, uint32_t flags, gocl_queue** queue);
/* The command runs after the given events, and fails if any of them does. `event` may be null. */
GOCL_API gocl_error* gocl_queue_submit(gocl_queue* queue, const gocl_command* command,
                                       gocl_event* const* after, uint32_t after_count, gocl_event** event);
/* Submitted work goes on. */
GOCL_API void gocl_queue_release(gocl_queue* queue);

/* Returns the event's failure. A negative timeout is none; `done` may then be null. */
GOCL_API gocl_error* gocl_event_wait(gocl_event* event, int64_t timeout_ns, uint32_t* done);
GOCL_API uint32_t gocl_event_is_done(gocl_event* event);
/* Fails the event unless its command has been handed to the driver. */
GOCL_API void gocl_event_cancel(gocl_event* event);
GOCL_API gocl_error* gocl_event_timing(gocl_event* event, gocl_timing* timing);
/* An event that the caller completes. With a queue, it takes a command's place there. */
GOCL_API gocl_error* gocl_event_create(gocl_queue* queue, gocl_event** event);
/* `failure` is a message or null, and `cause` is 0. Only the first call counts. */
GOCL_API void gocl_event_complete(gocl_event* event, const char* failure, uint64_t cause);
GOCL_API void gocl_event_release(gocl_event* event);

/* ---- Raw OpenCL handles, valid while the object is. 0 where there is none. ---- */

GOCL_API uintptr_t gocl_device_raw(gocl_device* device);
GOCL_API uintptr_t gocl_context_raw(gocl_device* device);
GOCL_API uintptr_t gocl_program_raw(gocl_program* program);
GOCL_API uintptr_t gocl_kernel_raw(gocl_kernel* kernel);
/* It first waits for the commands that queues have on the memory. Except for SVM, a cl_mem that the caller
 * retains keeps its contents after the object is released. */
GOCL_API uintptr_t gocl_memory_raw(gocl_memory* memory);
GOCL_API uintptr_t gocl_queue_raw(gocl_queue* queue);
GOCL_API uintptr_t gocl_event_raw(gocl_event* event);

/* ---- Another library's objects. Each is retained while gocl uses it, and the caller keeps its own
 * reference. gocl does not wait for that library's queues. Nothing here works on an isolated device. ---- */

/* A device on a cl_context. `id` is a cl_device_id, or 0 for the context's first. Of the options, only the
 * budget and the cache count. */
GOCL_API gocl_error* gocl_device_from_raw(uintptr_t context, uintptr_t id, const gocl_open_options* options,
                                          gocl_device** device);
/* The first `count` elements of a cl_mem in the device's context. */
GOCL_API gocl_error* gocl_buffer_from_raw(gocl_device* device, uintptr_t mem, const gocl_type* type,
                                          int64_t count, gocl_memory** buffer);
GOCL_API gocl_error* gocl_image_from_raw(gocl_device* device, uintptr_t mem, gocl_memory** image);

/* ---- Seeing inside ---- */

typedef struct gocl_stats {
  int64_t launches, inline_image_launches, cold_launches, bytes_to_device, bytes_to_host;
  int64_t builds, cache_hits, disk_cache_hits, pool_hits, pool_misses;
  int64_t allocated_bytes, pooled_bytes;
  int64_t devices, programs, buffers, images, queues, events; /* alive now */
} gocl_stats;

enum { GOCL_RECORD_SPAN = 1, GOCL_RECORD_INFO = 2, GOCL_RECORD_WARNING = 4 };

typedef struct gocl_record {
  uint32_t kind, track;
  int64_t start, end, bytes;
  char name[64], device[64], detail[160];
} gocl_record;

/* A null device means the whole process. */
GOCL_API void gocl_stats_read(gocl_device* device, gocl_stats* stats);
/* The bytes that launches have copied because a buffer's slice starts off the base alignment. */
GOCL_API int64_t gocl_realigned_bytes(gocl_device* device);
/* Chooses the kinds of record to keep. Records that are not read in time are dropped and counted. */
GOCL_API void gocl_journal_keep(uint32_t kinds);
GOCL_API uint32_t gocl_journal_read(gocl_record* records, uint32_t capacity);
GOCL_API int64_t gocl_now(void);

#ifdef __cplusplus
}
#endif

#endif /* GOCL_H_ */
