#include "base/error.h"

namespace gocl {
namespace {

// The names of statuses -1 to -19 and -30 to -71, in order.
constexpr std::string_view kRuntimeStatuses =
    "DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE "
    "OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP "
    "IMAGE_FORMAT_MISMATCH IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE "
    "MISALIGNED_SUB_BUFFER_OFFSET EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE "
    "LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE";
constexpr std::string_view kInvalidStatuses =
    "VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT "
    "IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE "
    "KERNEL_NAME KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION "
    "WORK_GROUP_SIZE WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE "
    "MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS "
    "DEVICE_PARTITION_COUNT PIPE_SIZE DEVICE_QUEUE SPEC_ID";

std::string status_name(cl_int status) {
  if (status <= -1 && status >= -19) return cat({"CL_", split(kRuntimeStatuses, ' ')[-1 - status]});
  if (status <= -30 && status >= -71) return cat({"CL_INVALID_", split(kInvalidStatuses, ' ')[-30 - status]});
  return cat({"status ", status});
}

}  // namespace

[[gnu::noinline]] void fail(int code, Pieces message) { throw Error{code, cat(message)}; }

[[gnu::noinline]] void fail_call(cl_int status, const char* call) {
  bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  bool lacks_support = status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_COMPILER_NOT_AVAILABLE;
  int code = lacks_support ? GOCL_ERROR_UNSUPPORTED : GOCL_ERROR_DRIVER;
  if (lacks_memory) code = GOCL_ERROR_OUT_OF_MEMORY;
  throw Error{.code = code, .message = cat({call, " failed: ", status_name(status)}), .status = status};
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {GOCL_ERROR_OUT_OF_MEMORY, "out of memory"};
  } catch (const std::exception& error) {
    return {GOCL_ERROR_DRIVER, error.what()};
  } catch (...) {
    return {GOCL_ERROR_DRIVER, "the driver threw an exception"};
  }
}

uint64_t checked_product(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > INT64_MAX / 2)
    fail(GOCL_ERROR_OUT_OF_MEMORY, {"the size ", a, " x ", b, " is too large for any device"});
  return product;
}

}  // namespace gocl
