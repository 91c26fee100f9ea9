/* What only Go's binding uses. It is not installed or exported, and changes freely. */
#ifndef GOCL_BINDING_H_
#define GOCL_BINDING_H_

#include "gocl.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An argument that no kernel can take. Its `data` is a string that says why. */
enum { GOCL_ARG_FOREIGN = GOCL_ARG_DEVICE_QUEUE + 1 };

enum {
  GOCL_QUIRK_RUNS_PTX = 1,
  GOCL_QUIRK_WIDENS_TRUE_TO_255 = 2,
  GOCL_QUIRK_LIMITS_LOOPS_AND_LOCAL_MEMORY = 4
};
/* Whether GOCL_ISOLATE is set. */
uint32_t gocl_isolates_all(void);
uint32_t gocl_device_quirks(gocl_device* device);
/* Whether it has work that is expected to take long, or has. */
uint32_t gocl_device_is_busy(gocl_device* device);
/* Asking this does not count as reporting the failure. */
uint32_t gocl_event_has_failed(gocl_event* event);
/* For gocl_memory_create: a buffer with whatever its last user left, for code that writes before it reads. */
enum { GOCL_SCRATCH = 1 << 16 };

/* Another handle to the same device, which is released on its own. Null if there is no memory. */
gocl_device* gocl_device_share(gocl_device* device);

/* Has builds tell `observer`, on any thread, each path on the disk that they look at for a source. */
typedef void (*gocl_path_observer)(const char* path);
void gocl_observe_paths(gocl_path_observer observer);

/* Whether its contents died with a worker. */
uint32_t gocl_memory_is_lost(gocl_memory* memory);
/* Buffers share memory only if they have the same `storage`. */
typedef struct gocl_span {
  uint64_t storage, offset;
} gocl_span;
gocl_span gocl_memory_span(gocl_memory* memory);
/* Whether the device's cache still holds the kernel's program, and building it again would give the same. */
uint32_t gocl_kernel_is_cached(gocl_kernel* kernel);

/* Lets a call return before it is done. It then sets `job`, and its arguments and outputs must last until
 * that is done. One that is not cancelable returns early only if it must wait before it can start. */
typedef struct gocl_pending {
  uint32_t is_cancelable;
  gocl_job* job;
} gocl_pending;

/* Each is the call of gocl.h without "begin_". A null `pending` waits. */
gocl_error* gocl_begin_build(gocl_device* device, const char* input, uint64_t size,
                             const gocl_build_options* options, gocl_program** program,
                             gocl_pending* pending);
gocl_error* gocl_begin_link(gocl_device* device, gocl_program* const* objects, uint32_t count,
                            const char* flags, gocl_program** program, gocl_pending* pending);
gocl_error* gocl_begin_build_native(gocl_device* device, const char* binary, uint64_t size,
                                    const char* declarations, const gocl_build_options* options,
                                    gocl_program** program, gocl_pending* pending);
gocl_error* gocl_begin_memory_map(gocl_memory* memory, void** data, gocl_view** view, gocl_pending* pending);
gocl_error* gocl_begin_tune(const gocl_command* launch, int64_t budget_ns, gocl_grid* best,
                            gocl_pending* pending);
/* Also gives the index of the picture whose bounds the result takes, or -1. */
gocl_error* gocl_execute_like(const gocl_command* launch, gocl_result* result, int32_t* model);

/* Puts a step of the binding's own in the queue. The binding does it once `after` is done, and then completes
 * `step` as it would a user event, but blocking calls wait for what comes behind it. `event` follows both. */
gocl_error* gocl_queue_submit_host_step(gocl_queue* queue, gocl_event* after, gocl_event** step,
                                        gocl_event** event);

/* A job's handle is also that of an event. */
/* Has gocl_next_token return `token` once the event is done. */
gocl_error* gocl_event_watch(gocl_event* event, uint64_t token);
/* The `cause` that gocl_event_complete was given for the failure that has reached the event. */
uint64_t gocl_event_cause(gocl_event* event);
/* Blocks until a watched event is done, or a cause is no longer in use. For one thread in a process. */
uint64_t gocl_next_token(void);

#ifdef __cplusplus
}
#endif

#endif /* GOCL_BINDING_H_ */
