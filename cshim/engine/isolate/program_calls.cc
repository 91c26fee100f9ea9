// Programs, kernels and launches, in a worker.
#include "isolate/calls.h"

namespace gocl {
namespace {

cl_int program_info(cl_program program, cl_uint name, size_t size, void* value, size_t* needed) {
  thread_local size_t binary_size = 0;  // the last that this thread was told, and so has made room for
  Output output = name == CL_PROGRAM_BINARIES ? Output{*static_cast<char**>(value), binary_size, true}
                                              : Output{value, size};
  cl_int status = get_info<Call::clGetProgramInfo>(program, size, output, needed, program, name);
  if (name == CL_PROGRAM_BINARY_SIZES && value == nullptr)
    check_answer(*Remote::of(program).worker, *needed, sizeof binary_size);
  if (name == CL_PROGRAM_BINARY_SIZES && size == sizeof binary_size)
    check_answer(*Remote::of(program).worker, binary_size = load_bytes<size_t>(value), kLargestAnswer);
  return status;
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

}  // namespace

void install_program_calls() {
  api.clCreateProgramWithSource.proxy = [](cl_context context, cl_uint, const char** text, auto,
                                           cl_int* status) {
    return RemoteCall(context).run<cl_program>(Call::clCreateProgramWithSource, context, 1,
                                               Input{*text, std::strlen(*text), true}, 0, status);
  };
  api.clCreateProgramWithBinary.proxy = [](cl_context context, cl_uint, const cl_device_id* device,
                                           const size_t* size, const unsigned char** bytes, cl_int*,
                                           cl_int* status) {
    return RemoteCall(context).run<cl_program>(Call::clCreateProgramWithBinary, context, 1, device,
                                               Input{size, sizeof *size}, Input{*bytes, *size, true}, 0,
                                               status);
  };
  api.clCreateProgramWithBuiltInKernels.proxy = [](cl_context context, cl_uint, const cl_device_id* device,
                                                   const char* names, cl_int* status) {
    return RemoteCall(context).run<cl_program>(Call::clCreateProgramWithBuiltInKernels, context, 1, device,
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
    return RemoteCall(program).run(Call::clBuildProgram, program, 1, device, flags, 0, 0);
  };
  api.clCompileProgram.proxy = [](cl_program program, cl_uint, const cl_device_id* device, const char* flags,
                                  auto...) {
    return RemoteCall(program).run(Call::clCompileProgram, program, 1, device, flags, 0, 0, 0, 0, 0);
  };
  api.clLinkProgram.proxy = [](cl_context context, cl_uint, const cl_device_id* device, const char* flags,
                               cl_uint count, const cl_program* objects, auto, void*, cl_int* status) {
    RemoteCall call(context);
    std::vector<uint64_t> ids(count);
    for (cl_uint i = 0; i < count; ++i) ids[i] = call.id_of(objects[i]);
    return call.run<cl_program>(Call::clLinkProgram, context, 1, device, flags, count,
                                Input{ids.data(), count * sizeof(uint64_t)}, 0, 0, status);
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

void set_object_argument(cl_kernel kernel, cl_uint index, void* object) {
  if (is_proxy(object)) object = from_word<void*>(Remote::of(object).id_in(Remote::of(kernel).worker));
  GOCL_CALL(clSetKernelArg, kernel, index, sizeof object, static_cast<void*>(&object));
}

}  // namespace gocl
