// Platforms, devices, contexts, queues and events, in a worker.
#include "isolate/calls.h"

namespace gocl {
namespace {

cl_int without_throwing(auto wait) try { return wait(); } catch (...) {
  return CL_DEVICE_NOT_AVAILABLE;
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
  api.clCreateContext.proxy = [](const cl_context_properties* properties, cl_uint, const cl_device_id* device,
                                 auto, void*, cl_int* status) {
    auto create = [platform = from_word<void*>(properties[1]), id = *device](RemoteCall& call,
                                                                             cl_int* failure) {
      uint64_t words[] = {CL_CONTEXT_PLATFORM, call.id_of(platform), 0};
      return call.run<uint64_t>(Call::clCreateContext, Input{words, sizeof words}, 1, &id, 0, 0, failure);
    };
    return remade<cl_context>(*device, status, "clCreateContext", create);
  };
  api.clReleaseContext.proxy = release<Call::clReleaseContext>;
  forward<Call::clCreateCommandQueue>(api.clCreateCommandQueue);
  api.clCreateCommandQueueWithProperties.proxy = [](cl_context context, cl_device_id device,
                                                    const cl_bitfield* properties, cl_int* status) {
    return RemoteCall(context).run<cl_command_queue>(Call::clCreateCommandQueueWithProperties, context,
                                                     device, Input{properties, 3 * sizeof *properties},
                                                     status);
  };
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
  // As an entry, it takes its turn where calls are serialised.
  static constexpr Entry<cl_int(CL_API_CALL*)(cl_event, Nanos)> kPoll{
      .proxy = [](cl_event polled, Nanos time) {
        return RemoteCall(polled).run(Call::poll_event, polled, time);
      }};
  return kPoll(event, patience);
}

bool finds_linker(cl_platform_id platform) {
  return is_proxy(platform) ? RemoteCall(platform).run<bool>(Call::finds_linker, platform)
                            : os::finds_linker(platform);
}

Worker* worker_of(const void* handle) {
  return is_proxy(handle) && Remote::of(handle).supervisor == nullptr ? Remote::of(handle).worker.get()
                                                                      : nullptr;
}

}  // namespace gocl
