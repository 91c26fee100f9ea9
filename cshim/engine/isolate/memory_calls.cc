// Buffers, images, samplers and transfers, in a worker.
#include "isolate/calls.h"

namespace gocl {
namespace {

// A blocking transfer may be of memory that is not shared.
template <Call Which, class Bytes, class Pointer>
cl_int transfer_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                       Pointer bytes, cl_uint, const cl_event*, cl_event* event) {
  RemoteCall call(queue);
  return blocks ? call.run(Which, queue, mem, blocks, offset, size, Bytes{bytes, size}, 0, 0, event)
                : call.run(Which, queue, mem, blocks, offset, size, bytes, 0, 0, event);
}

}  // namespace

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

}  // namespace gocl
