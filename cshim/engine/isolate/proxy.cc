// The OpenCL calls on proxies. Each takes its arguments only in the forms in which the engine passes them.
#include "isolate/remote.h"

namespace gocl {
namespace {

// Counts and sizes in a worker's answers decide what the host allocates.
constexpr size_t kMostListed = 4096, kLargestAnswer = size_t{1} << 30;

void check_answer(Worker& worker, size_t size, size_t most) {
  if (size <= most) return;
  worker.kill("was stopped for a corrupt answer");
  worker.wait_until_ended();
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

cl_int program_info(cl_program program, cl_uint name, size_t size, void* value, size_t* needed) {
  thread_local size_t binary_size = 0;  // the last that this thread was told, and so has made room for
  Output output = name == CL_PROGRAM_BINARIES ? Output{*static_cast<char**>(value), binary_size, true}
                                              : Output{value, size};
  cl_int status = get_info<Call::clGetProgramInfo>(program, size, output, needed, program, name);
  if (name == CL_PROGRAM_BINARY_SIZES)
    check_answer(*Remote::of(program).worker, binary_size = load_bytes<size_t>(value), kLargestAnswer);
  return status;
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

cl_int without_throwing(auto wait) try { return wait(); } catch (...) {
  return CL_DEVICE_NOT_AVAILABLE;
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

// Proxies for what `list` lists, each of which is found again by its position.
template <class Handle>
cl_int list_handles(Supervisor& supervisor, cl_uint capacity, Handle* handles, cl_uint* count, auto list) {
  auto list_in = [capacity, list](const std::shared_ptr<Worker>& worker, std::vector<uint64_t>& ids) {
    RemoteCall call(worker);
    cl_uint found = 0;
    ids.resize(capacity);
    cl_int status = list(call, Output{capacity > 0 ? ids.data() : nullptr, capacity * sizeof(uint64_t)},
                         Output{&found, sizeof found});
    check_answer(*worker, status == CL_SUCCESS ? found : 0, kMostListed);
    return std::pair(status, found);
  };
  std::shared_ptr<Worker> worker = supervisor.worker();
  std::vector<uint64_t> ids;
  auto [status, found] = list_in(worker, ids);
  if (count != nullptr) *count = found;
  for (cl_uint i = 0; status == CL_SUCCESS && i < std::min(capacity, found); ++i) {
    std::shared_ptr<Remote> remote(new Remote{.worker = worker, .id = ids[i], .supervisor = &supervisor});
    remote->make = [list_in, i](const std::shared_ptr<Worker>& next) {
      std::vector<uint64_t> again;
      if (list_in(next, again).first == CL_SUCCESS && again[i] != 0) return again[i];
      fail(GOCL_ERROR_DEVICE_LOST, {"a new worker process does not find the device"});
    };
    handles[i] = remote->handle<Handle>();
    supervisor.keep(std::move(remote));
  }
  return status;
}

void install_device_calls() {
  api.clGetPlatformInfo.proxy = info_of<Call::clGetPlatformInfo>;
  api.clGetDeviceInfo.proxy = info_of<Call::clGetDeviceInfo>;
  api.clGetDeviceIDs.proxy = [](cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                cl_device_id* ids, cl_uint* count) {
    return list_handles(*Remote::of(platform).supervisor, capacity, ids, count,
                        [=](RemoteCall& call, Output list, Output found) {
                          return call.run(Call::clGetDeviceIDs, platform, type, capacity, list, found);
                        });
  };
  api.clCreateSubDevices.proxy = [](cl_device_id whole, const cl_device_partition_property* how,
                                    cl_uint capacity, cl_device_id* ids, cl_uint* count) {
    return list_handles(
        *Remote::of(whole).supervisor, capacity, ids, count,
        [=, equally = std::array{how[0], how[1], how[2]}](RemoteCall& call, Output list, Output found) {
          return call.run(Call::clCreateSubDevices, whole, Input{&equally, sizeof equally}, capacity, list,
                          found);
        });
  };
  api.clReleaseDevice.proxy = [](cl_device_id) { return CL_SUCCESS; };
  api.clCreateContext.proxy = [](const cl_context_properties* properties, cl_uint, const cl_device_id* device,
                                 auto, void*, cl_int* status) {
    auto create = [platform = from_word<void*>(properties[1]), id = *device](RemoteCall& call,
                                                                             cl_int* failure) {
      uint64_t words[] = {CL_CONTEXT_PLATFORM, call.id_of(platform), 0}, own = call.id_of(id);
      return call.run<uint64_t>(Call::clCreateContext, Input{words, sizeof words}, 1, Input{&own, sizeof own},
                                0, 0, failure);
    };
    return remade<cl_context>(*device, status, "clCreateContext", create);
  };
  api.clReleaseContext.proxy = release<Call::clReleaseContext>;
  forward<Call::clCreateCommandQueue>(api.clCreateCommandQueue);
  api.clReleaseCommandQueue.proxy = release<Call::clReleaseCommandQueue>;
  api.clFlush.proxy = [](cl_command_queue) { return CL_SUCCESS; };  // the worker flushes each command
  forward<Call::clEnqueueMarkerWithWaitList>(api.clEnqueueMarkerWithWaitList);
  api.clFinish.proxy = [](cl_command_queue queue) {
    return without_throwing([&] { return RemoteCall(queue).run(Call::clFinish, queue); });
  };
  api.clWaitForEvents.proxy = [](cl_uint, const cl_event* event) {
    return without_throwing([&] {
      return RemoteCall(*event).run(Call::clWaitForEvents, 1,
                                    Input{&Remote::of(*event).id, sizeof(uint64_t)});
    });
  };
  api.clGetEventProfilingInfo.proxy = info_of<Call::clGetEventProfilingInfo>;
  api.clSetEventCallback.proxy = [](auto...) { return CL_INVALID_OPERATION; };
  api.clRetainEvent.proxy = [](cl_event event) { return ++Remote::of(event).references, CL_SUCCESS; };
  api.clReleaseEvent.proxy = release<Call::clReleaseEvent>;
}

// A blocking transfer may be of memory that is not shared.
template <Call Which, class Bytes, class Pointer>
cl_int transfer_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                       Pointer bytes, cl_uint, const cl_event*, cl_event* event) {
  RemoteCall call(queue);
  return blocks ? call.run(Which, queue, mem, blocks, offset, size, Bytes{bytes, size}, 0, 0, event)
                : call.run(Which, queue, mem, blocks, offset, size, bytes, 0, 0, event);
}

void install_memory_calls() {
  api.clCreateBuffer.proxy = [](cl_context context, cl_mem_flags flags, size_t size, void* bytes,
                                cl_int* status) {
    RemoteCall call(context);
    return (flags & CL_MEM_COPY_HOST_PTR) != 0
               ? call.run<cl_mem>(Call::clCreateBuffer, context, flags, size, Input{bytes, size}, status)
               : call.run<cl_mem>(Call::clCreateBuffer, context, flags, size, bytes, status);
  };
  api.clCreateSubBuffer.proxy = [](cl_mem whole, cl_mem_flags flags, cl_uint type, const void* region,
                                   cl_int* status) {
    return RemoteCall(whole).run<cl_mem>(Call::clCreateSubBuffer, whole, flags, type,
                                         Input{region, sizeof(cl_buffer_region)}, status);
  };
  api.clCreateImage.proxy = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                               const cl_image_desc* shape, void* pixels, cl_int* status) {
    return RemoteCall(context).run<cl_mem>(Call::clCreateImage, context, flags, Input{format, sizeof *format},
                                           Input{shape, sizeof *shape}, pixels, status);
  };
  api.clCreatePipe.proxy = [](cl_context context, cl_mem_flags flags, cl_uint size, cl_uint count, auto,
                              cl_int* status) {
    return RemoteCall(context).run<cl_mem>(Call::clCreatePipe, context, flags, size, count, 0, status);
  };
  api.clGetSupportedImageFormats.proxy = [](cl_context context, cl_mem_flags flags, cl_uint type,
                                            cl_uint capacity, cl_image_format* formats, cl_uint* count) {
    RemoteCall call(context);
    cl_int status = call.run(Call::clGetSupportedImageFormats, context, flags, type, capacity,
                             Output{formats, capacity * sizeof *formats}, Output{count, sizeof *count});
    check_answer(*call.worker, count != nullptr ? *count : 0, kMostListed);
    return status;
  };
  api.clReleaseMemObject.proxy = release<Call::clReleaseMemObject>;
  api.clCreateSampler.proxy = [](cl_context context, cl_bool normalized, cl_uint address, cl_uint filter,
                                 cl_int* status) {
    return remade<cl_sampler>(context, status, "clCreateSampler", [=](RemoteCall& call, cl_int* failure) {
      return call.run<uint64_t>(Call::clCreateSampler, context, normalized, address, filter, failure);
    });
  };
  api.clReleaseSampler.proxy = release<Call::clReleaseSampler>;

  api.clEnqueueReadBuffer.proxy = transfer_buffer<Call::clEnqueueReadBuffer, Output>;
  api.clEnqueueWriteBuffer.proxy = transfer_buffer<Call::clEnqueueWriteBuffer, Input>;
#define GOCL_FORWARD(name) forward<Call::name>(api.name)
  GOCL_FORWARD(clEnqueueCopyBuffer), GOCL_FORWARD(clEnqueueCopyBufferRect), GOCL_FORWARD(clEnqueueCopyImage);
  GOCL_FORWARD(clEnqueueReadBufferRect), GOCL_FORWARD(clEnqueueWriteBufferRect);
  GOCL_FORWARD(clEnqueueReadImage), GOCL_FORWARD(clEnqueueWriteImage);
  GOCL_FORWARD(clEnqueueCopyImageToBuffer), GOCL_FORWARD(clEnqueueCopyBufferToImage);
#undef GOCL_FORWARD
  api.clEnqueueFillBuffer.proxy = [](cl_command_queue queue, cl_mem mem, const void* pattern, size_t size,
                                     auto... rest) {
    return RemoteCall(queue).run(Call::clEnqueueFillBuffer, queue, mem, Input{pattern, size}, size, rest...);
  };
  api.clEnqueueFillImage.proxy = [](cl_command_queue queue, cl_mem mem, const void* color, auto... rest) {
    return RemoteCall(queue).run(Call::clEnqueueFillImage, queue, mem, Input{color, sizeof(cl_int4)},
                                 rest...);
  };
  api.clEnqueueMigrateMemObjects.proxy = [](cl_command_queue queue, cl_uint, const cl_mem* mem,
                                            auto... rest) {
    RemoteCall call(queue);
    uint64_t id = call.id_of(*mem);
    return call.run(Call::clEnqueueMigrateMemObjects, queue, 1, Input{&id, sizeof id}, rest...);
  };
  // A mapping's address is the worker's, and of use only to end it.
  api.clEnqueueMapBuffer.proxy = [](cl_command_queue queue, auto... rest) {
    return RemoteCall(queue).run<void*>(Call::clEnqueueMapBuffer, queue, rest...);
  };
  api.clEnqueueUnmapMemObject.proxy = [](cl_command_queue queue, cl_mem mem, void* start, auto... rest) {
    return RemoteCall(queue).run(Call::clEnqueueUnmapMemObject, queue, mem, to_word(start), rest...);
  };
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t* offset,
                      const size_t* size, const size_t* group, cl_uint, const cl_event*, cl_event* event) {
  RemoteCall call(queue);
  auto& unsent = Remote::of(kernel).unsent;
  for (const auto& [index, argument] : unsent) {
    call.add(Call::clSetKernelArg, kernel, index, argument.size,
             Input{argument.is_null ? nullptr : argument.bytes.data(), argument.size});
  }
  size_t bytes = dims * sizeof(size_t);
  cl_int status = call.run(Call::clEnqueueNDRangeKernel, queue, kernel, dims, Input{offset, bytes},
                           Input{size, bytes}, Input{group, bytes}, 0, 0, event);
  if (status == CL_SUCCESS) unsent.clear();
  return status;
}

// A struct goes at once, since its caller tries other sizes if it is refused.
cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (value != nullptr && size > sizeof(uint64_t)) {
    Remote::of(kernel).unsent.erase(index);
    return RemoteCall(kernel).run(Call::clSetKernelArg, kernel, index, size, Input{value, size});
  }
  Remote::of(kernel).unsent[index] = {
      value != nullptr ? std::string(static_cast<const char*>(value), size) : "", size, value == nullptr};
  return CL_SUCCESS;
}

// A program has one device, that of its context, so no call names it.
void install_program_calls() {
  api.clCreateProgramWithSource.proxy = [](cl_context context, cl_uint, const char** text, auto,
                                           cl_int* status) {
    return RemoteCall(context).run<cl_program>(Call::clCreateProgramWithSource, context, 1,
                                               Input{*text, std::strlen(*text), true}, 0, status);
  };
  api.clCreateProgramWithBinary.proxy = [](cl_context context, cl_uint, const cl_device_id* device,
                                           const size_t* size, const unsigned char** bytes, cl_int*,
                                           cl_int* status) {
    RemoteCall call(context);
    uint64_t id = call.id_of(*device);
    return call.run<cl_program>(Call::clCreateProgramWithBinary, context, 1, Input{&id, sizeof id},
                                Input{size, sizeof *size}, Input{*bytes, *size, true}, 0, status);
  };
  api.clCreateProgramWithBuiltInKernels.proxy = [](cl_context context, cl_uint, const cl_device_id* device,
                                                   const char* names, cl_int* status) {
    RemoteCall call(context);
    uint64_t id = call.id_of(*device);
    return call.run<cl_program>(Call::clCreateProgramWithBuiltInKernels, context, 1, Input{&id, sizeof id},
                                names, status);
  };
  api.clCreateProgramWithIL.proxy = [](cl_context context, const void* module, size_t size, cl_int* status) {
    return RemoteCall(context).run<cl_program>(Call::clCreateProgramWithIL, context, Input{module, size},
                                               size, status);
  };
  api.clSetProgramSpecializationConstant.proxy = [](cl_program program, cl_uint id, size_t size,
                                                    const void* value) {
    return RemoteCall(program).run(Call::clSetProgramSpecializationConstant, program, id, size,
                                   Input{value, size});
  };
  api.clBuildProgram.proxy = [](cl_program program, cl_uint, const cl_device_id* device, const char* flags,
                                auto...) {
    RemoteCall call(program);
    uint64_t id = call.id_of(*device);
    return call.run(Call::clBuildProgram, program, 1, Input{&id, sizeof id}, flags, 0, 0);
  };
  api.clCompileProgram.proxy = [](cl_program program, cl_uint, const cl_device_id* device, const char* flags,
                                  auto...) {
    RemoteCall call(program);
    uint64_t id = call.id_of(*device);
    return call.run(Call::clCompileProgram, program, 1, Input{&id, sizeof id}, flags, 0, 0, 0, 0, 0);
  };
  api.clLinkProgram.proxy = [](cl_context context, cl_uint, const cl_device_id* device, const char* flags,
                               cl_uint count, const cl_program* objects, auto, void*, cl_int* status) {
    RemoteCall call(context);
    uint64_t id = call.id_of(*device);
    std::vector<uint64_t> ids(count);
    for (cl_uint i = 0; i < count; ++i) ids[i] = call.id_of(objects[i]);
    return call.run<cl_program>(Call::clLinkProgram, context, 1, Input{&id, sizeof id}, flags, count,
                                Input{ids.data(), count * sizeof id}, 0, 0, status);
  };
  api.clGetProgramInfo.proxy = program_info;
  api.clGetProgramBuildInfo.proxy = info_of_part<Call::clGetProgramBuildInfo>;
  api.clReleaseProgram.proxy = release<Call::clReleaseProgram>;
  forward<Call::clCreateKernel>(api.clCreateKernel);
  api.clGetKernelInfo.proxy = info_of<Call::clGetKernelInfo>;
  api.clGetKernelArgInfo.proxy = info_of_part<Call::clGetKernelArgInfo>;
  api.clGetKernelWorkGroupInfo.proxy = info_of_part<Call::clGetKernelWorkGroupInfo>;
  api.clSetKernelArg.proxy = set_argument;
  api.clEnqueueNDRangeKernel.proxy = enqueue_kernel;
  api.clReleaseKernel.proxy = release<Call::clReleaseKernel>;
}

}  // namespace

cl_int list_isolated_platforms(Supervisor& supervisor, cl_uint capacity, cl_platform_id* platforms,
                               cl_uint* count) {
  static std::once_flag installed;
  std::call_once(installed, [] { install_device_calls(), install_memory_calls(), install_program_calls(); });
  char failure[1024];
  size_t size = 0;
  RemoteCall first(supervisor.worker());
  try {
    size = first.run<size_t>(Call::explain_start, Output{failure, sizeof failure}, sizeof failure);
  } catch (const Error& error) {
    fail(GOCL_ERROR_UNSUPPORTED, {"this program cannot start itself as a worker: ", error.message});
  }
  if (size > 0) fail(GOCL_ERROR_NO_DEVICE, {std::string_view(failure, std::min(size, sizeof failure))});
  return list_handles(supervisor, capacity, platforms, count,
                      [=](RemoteCall& call, Output list, Output found) {
                        return call.run(Call::clGetPlatformIDs, capacity, list, found);
                      });
}

cl_int poll_in_worker(cl_event event, Nanos patience) {
  return RemoteCall(event).run(Call::poll_event, event, patience);
}

bool finds_linker(cl_platform_id platform) {
  return is_proxy(platform) ? RemoteCall(platform).run<bool>(Call::finds_linker, platform)
                            : os::finds_linker(platform);
}

Worker* worker_of(const void* handle) {
  return is_proxy(handle) && Remote::of(handle).supervisor == nullptr ? Remote::of(handle).worker.get()
                                                                      : nullptr;
}

void set_object_argument(cl_kernel kernel, cl_uint index, void* object) {
  if (is_proxy(object)) object = from_word<void*>(Remote::of(object).id_in(Remote::of(kernel).worker));
  GOCL_CALL(clSetKernelArg, kernel, index, sizeof object, static_cast<void*>(&object));
}

}  // namespace gocl
