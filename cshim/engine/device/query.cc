#include "device/query.h"

namespace gocl {
namespace {

enum class Reply : uint8_t { kText, kNumber, kList, kBool, kNames };

struct Query {
  const char* name;
  cl_uint code;
  Reply reply;
};

// clang-format off
#define WORDS(name) {"CL_DEVICE_" #name, CL_DEVICE_##name, Reply::kText}
#define NUMBER(name) {"CL_DEVICE_" #name, CL_DEVICE_##name, Reply::kNumber}
#define LIST(name) {"CL_DEVICE_" #name, CL_DEVICE_##name, Reply::kList}
#define FLAG(name) {"CL_DEVICE_" #name, CL_DEVICE_##name, Reply::kBool}
#define NAMES(name) {"CL_DEVICE_" #name, CL_DEVICE_##name, Reply::kNames}
#define OTHER(name, reply) {#name, name, Reply::reply}
constexpr Query kQueries[] = {
    FLAG(IMAGE_SUPPORT), FLAG(ERROR_CORRECTION_SUPPORT), FLAG(ENDIAN_LITTLE), FLAG(AVAILABLE),
    FLAG(COMPILER_AVAILABLE), FLAG(HOST_UNIFIED_MEMORY), FLAG(LINKER_AVAILABLE),
    FLAG(PREFERRED_INTEROP_USER_SYNC), FLAG(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS),
    FLAG(NON_UNIFORM_WORK_GROUP_SUPPORT), FLAG(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
    FLAG(GENERIC_ADDRESS_SPACE_SUPPORT), FLAG(PIPE_SUPPORT), LIST(MAX_WORK_ITEM_SIZES),
    LIST(PARTITION_PROPERTIES), LIST(PARTITION_TYPE), NAMES(EXTENSIONS_WITH_VERSION),
    NAMES(ILS_WITH_VERSION), NAMES(BUILT_IN_KERNELS_WITH_VERSION), NAMES(OPENCL_C_ALL_VERSIONS),
    NAMES(OPENCL_C_FEATURES), NUMBER(TYPE), NUMBER(VENDOR_ID), NUMBER(MAX_COMPUTE_UNITS),
    NUMBER(MAX_WORK_ITEM_DIMENSIONS), NUMBER(MAX_WORK_GROUP_SIZE), NUMBER(PREFERRED_VECTOR_WIDTH_CHAR),
    NUMBER(PREFERRED_VECTOR_WIDTH_SHORT), NUMBER(PREFERRED_VECTOR_WIDTH_INT),
    NUMBER(PREFERRED_VECTOR_WIDTH_LONG), NUMBER(PREFERRED_VECTOR_WIDTH_FLOAT),
    NUMBER(PREFERRED_VECTOR_WIDTH_DOUBLE), NUMBER(MAX_CLOCK_FREQUENCY), NUMBER(ADDRESS_BITS),
    NUMBER(MAX_READ_IMAGE_ARGS), NUMBER(MAX_WRITE_IMAGE_ARGS), NUMBER(MAX_MEM_ALLOC_SIZE),
    NUMBER(IMAGE2D_MAX_WIDTH), NUMBER(IMAGE2D_MAX_HEIGHT), NUMBER(IMAGE3D_MAX_WIDTH),
    NUMBER(IMAGE3D_MAX_HEIGHT), NUMBER(IMAGE3D_MAX_DEPTH), NUMBER(MAX_PARAMETER_SIZE),
    NUMBER(MAX_SAMPLERS), NUMBER(MEM_BASE_ADDR_ALIGN), NUMBER(MIN_DATA_TYPE_ALIGN_SIZE),
    NUMBER(SINGLE_FP_CONFIG), NUMBER(GLOBAL_MEM_CACHE_TYPE), NUMBER(GLOBAL_MEM_CACHELINE_SIZE),
    NUMBER(GLOBAL_MEM_CACHE_SIZE), NUMBER(GLOBAL_MEM_SIZE), NUMBER(MAX_CONSTANT_BUFFER_SIZE),
    NUMBER(MAX_CONSTANT_ARGS), NUMBER(LOCAL_MEM_TYPE), NUMBER(LOCAL_MEM_SIZE),
    NUMBER(PROFILING_TIMER_RESOLUTION), NUMBER(EXECUTION_CAPABILITIES), NUMBER(QUEUE_PROPERTIES),
    NUMBER(QUEUE_ON_HOST_PROPERTIES), NUMBER(PLATFORM), NUMBER(DOUBLE_FP_CONFIG),
    NUMBER(PREFERRED_VECTOR_WIDTH_HALF), NUMBER(NATIVE_VECTOR_WIDTH_CHAR),
    NUMBER(NATIVE_VECTOR_WIDTH_SHORT), NUMBER(NATIVE_VECTOR_WIDTH_INT), NUMBER(NATIVE_VECTOR_WIDTH_LONG),
    NUMBER(NATIVE_VECTOR_WIDTH_FLOAT), NUMBER(NATIVE_VECTOR_WIDTH_DOUBLE),
    NUMBER(NATIVE_VECTOR_WIDTH_HALF), NUMBER(IMAGE_MAX_BUFFER_SIZE), NUMBER(IMAGE_MAX_ARRAY_SIZE),
    NUMBER(PARENT_DEVICE), NUMBER(PARTITION_MAX_SUB_DEVICES), NUMBER(PARTITION_AFFINITY_DOMAIN),
    NUMBER(REFERENCE_COUNT), NUMBER(PRINTF_BUFFER_SIZE), NUMBER(IMAGE_PITCH_ALIGNMENT),
    NUMBER(IMAGE_BASE_ADDRESS_ALIGNMENT), NUMBER(MAX_READ_WRITE_IMAGE_ARGS),
    NUMBER(MAX_GLOBAL_VARIABLE_SIZE), NUMBER(QUEUE_ON_DEVICE_PROPERTIES),
    NUMBER(QUEUE_ON_DEVICE_PREFERRED_SIZE), NUMBER(QUEUE_ON_DEVICE_MAX_SIZE),
    NUMBER(MAX_ON_DEVICE_QUEUES), NUMBER(MAX_ON_DEVICE_EVENTS), NUMBER(SVM_CAPABILITIES),
    NUMBER(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), NUMBER(MAX_PIPE_ARGS),
    NUMBER(PIPE_MAX_ACTIVE_RESERVATIONS), NUMBER(PIPE_MAX_PACKET_SIZE),
    NUMBER(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), NUMBER(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT),
    NUMBER(PREFERRED_LOCAL_ATOMIC_ALIGNMENT), NUMBER(MAX_NUM_SUB_GROUPS), NUMBER(NUMERIC_VERSION),
    NUMBER(ATOMIC_MEMORY_CAPABILITIES), NUMBER(ATOMIC_FENCE_CAPABILITIES),
    NUMBER(PREFERRED_WORK_GROUP_SIZE_MULTIPLE), NUMBER(DEVICE_ENQUEUE_CAPABILITIES), WORDS(NAME),
    WORDS(VENDOR), WORDS(PROFILE), WORDS(VERSION), WORDS(EXTENSIONS), WORDS(OPENCL_C_VERSION),
    WORDS(BUILT_IN_KERNELS), WORDS(IL_VERSION), WORDS(LATEST_CONFORMANCE_VERSION_PASSED),
    OTHER(CL_DRIVER_VERSION, kText), OTHER(CL_PLATFORM_PROFILE, kText), OTHER(CL_PLATFORM_VERSION, kText),
    OTHER(CL_PLATFORM_NAME, kText), OTHER(CL_PLATFORM_VENDOR, kText), OTHER(CL_PLATFORM_EXTENSIONS, kText),
    OTHER(CL_PLATFORM_HOST_TIMER_RESOLUTION, kNumber), OTHER(CL_PLATFORM_NUMERIC_VERSION, kNumber),
    OTHER(CL_PLATFORM_EXTENSIONS_WITH_VERSION, kNames),
    // Extensions, whose constants are in other headers.
    {"CL_DEVICE_HALF_FP_CONFIG", 0x1033, Reply::kNumber},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, Reply::kNumber},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, Reply::kNumber},
    {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002, Reply::kNumber},
    {"CL_DEVICE_WARP_SIZE_NV", 0x4003, Reply::kNumber},
    {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005, Reply::kBool},
    {"CL_DEVICE_BOARD_NAME_AMD", 0x4038, Reply::kText},
    {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, Reply::kNumber},
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, Reply::kList},
};
// clang-format on
#undef WORDS
#undef NUMBER
#undef LIST
#undef FLAG
#undef NAMES
#undef OTHER

Answer decode_answer(const std::string& bytes, Reply reply) {
  Answer answer;
  if (reply == Reply::kText) {
    answer.text = trim(bytes);
  } else if (reply == Reply::kNames) {
    for (size_t at = 0; at + sizeof(cl_name_version) <= bytes.size(); at += sizeof(cl_name_version)) {
      cl_name_version entry{};
      std::memcpy(&entry, &bytes[at], sizeof entry);
      append(answer.text,
             {at == 0 ? "" : ";", std::string_view(entry.name, strnlen(entry.name, sizeof entry.name)), " ",
              CL_VERSION_MAJOR(entry.version), ".", CL_VERSION_MINOR(entry.version), ".",
              CL_VERSION_PATCH(entry.version)});
    }
  } else {
    answer.form = reply == Reply::kList   ? Answer::kList
                  : reply == Reply::kBool ? Answer::kBool
                                          : Answer::kNumber;
    size_t width = std::min(bytes.size(), reply == Reply::kList ? sizeof(size_t) : sizeof(uint64_t));
    for (size_t at = 0; width > 0 && at + width <= bytes.size(); at += width) {
      std::memcpy(&answer.numbers.emplace_back(), &bytes[at], width);
    }
  }
  return answer;
}

}  // namespace

Answer query_hardware(const Hardware& hardware, std::string_view name) {
  for (const Query& query : kQueries) {
    if (name != query.name) continue;
    try {
      return decode_answer(
          name.starts_with("CL_PLATFORM")
              ? read_bytes("clGetPlatformInfo", api.clGetPlatformInfo, hardware.platform, query.code)
              : read_bytes("clGetDeviceInfo", api.clGetDeviceInfo, hardware.id, query.code),
          query.reply);
    } catch (const Error& error) {
      if (error.status > CL_INVALID_VALUE) throw;
      fail(GOCL_ERROR_UNSUPPORTED, {hardware.name, " does not support the query ", name});
    }
  }
  refuse({"unknown query \"", name, "\"; names look like CL_DEVICE_MAX_SAMPLERS"});
}

}  // namespace gocl
