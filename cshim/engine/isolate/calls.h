// What the OpenCL calls on proxies have in common. Each takes its arguments only in the forms in which the
// engine passes them.
#pragma once

#include "isolate/remote.h"

namespace gocl {

// These fill in the proxy side of `api`.
void install_memory_calls();
void install_program_calls();

// Counts and sizes in a worker's answers decide what the host allocates.
inline constexpr size_t kMostListed = 4096, kLargestAnswer = size_t{1} << 30;

inline void check_answer(Worker& worker, size_t size, size_t most) {
  if (size <= most) return;
  worker.stop();
  worker.fail_as_ended();
}

// For a call whose every argument RemoteCall knows by its type.
template <Call Which, class Result, class First, class... Args>
void forward(Entry<Result(CL_API_CALL*)(First, Args...)>& entry) {
  entry.proxy = [](First first, Args... args) {
    return RemoteCall(first).run<Result>(Which, first, args...);
  };
}

template <Call Which>
cl_int get_info(const void* object, size_t size, Output value, size_t* needed, auto... subject) {
  RemoteCall call(object);
  size_t answer = 0;
  cl_int status = call.run(Which, subject..., size, value, Output{&answer, sizeof answer});
  check_answer(*call.worker, status == CL_SUCCESS ? answer : 0, kLargestAnswer);
  if (needed != nullptr) *needed = answer;
  return status;
}

template <Call Which, class Object>
cl_int info_of(Object object, cl_uint name, size_t size, void* value, size_t* needed) {
  return get_info<Which>(object, size, {value, size}, needed, object, name);
}

template <Call Which, class Object, class Part>
cl_int info_of_part(Object object, Part part, cl_uint name, size_t size, void* value, size_t* needed) {
  return get_info<Which>(object, size, {value, size}, needed, object, part, name);
}

template <Call Which, class Handle>
cl_int release(Handle handle) {
  Remote& remote = Remote::of(handle);
  if (--remote.references > 0) return CL_SUCCESS;
  std::unique_ptr<Remote> owned(&remote);
  try {
    if (!remote.worker || remote.worker->has_ended()) return CL_SUCCESS;
    if (Which != Call::clReleaseEvent) return RemoteCall(remote.worker).run(Which, remote.id);
    remote.worker->release_later(remote.id);
  } catch (...) {  // NOLINT(bugprone-empty-catch): it has gone with its worker
  }
  return CL_SUCCESS;
}

// A proxy for what `create` makes, in whichever worker it is next used.
template <class Handle>
Handle remade(const void* parent, cl_int* status, const char* name, auto create) {
  auto remote = std::make_unique<Remote>();
  remote->supervisor = Remote::of(parent).supervisor;
  remote->make = [name, create](const std::shared_ptr<Worker>& worker) {
    cl_int failure = CL_SUCCESS;
    RemoteCall call(worker);
    uint64_t id = create(call, &failure);
    check(failure, name);
    return id;
  };
  remote->id_in(remote->supervisor->worker());
  *status = CL_SUCCESS;
  return remote.release()->handle<Handle>();
}

}  // namespace gocl
