#include "device/list.h"

namespace gocl {
namespace {

using Query = std::pair<std::string_view, cl_uint>;

// The queries, by the form of their answers. Extensions' constants are in other headers, hence the numbers.
// clang-format off
#define CL(name) {"CL_" #name, CL_##name}
#define DEV(name) CL(DEVICE_##name)
#define WIDTHS(type) DEV(PREFERRED_VECTOR_WIDTH_##type), DEV(NATIVE_VECTOR_WIDTH_##type)
constexpr Query kBools[] = {DEV(IMAGE_SUPPORT), DEV(ERROR_CORRECTION_SUPPORT), DEV(ENDIAN_LITTLE),
    DEV(AVAILABLE), DEV(COMPILER_AVAILABLE), DEV(HOST_UNIFIED_MEMORY), DEV(LINKER_AVAILABLE),
    DEV(PREFERRED_INTEROP_USER_SYNC), DEV(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS),
    DEV(NON_UNIFORM_WORK_GROUP_SUPPORT), DEV(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
    DEV(GENERIC_ADDRESS_SPACE_SUPPORT), DEV(PIPE_SUPPORT), {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005}};
constexpr Query kLists[] = {DEV(MAX_WORK_ITEM_SIZES), DEV(PARTITION_PROPERTIES), DEV(PARTITION_TYPE),
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108}};
constexpr Query kNameLists[] = {DEV(EXTENSIONS_WITH_VERSION), DEV(ILS_WITH_VERSION),
    DEV(BUILT_IN_KERNELS_WITH_VERSION), DEV(OPENCL_C_ALL_VERSIONS), DEV(OPENCL_C_FEATURES),
    CL(PLATFORM_EXTENSIONS_WITH_VERSION)};
constexpr Query kTexts[] = {DEV(NAME), DEV(VENDOR), DEV(PROFILE), DEV(VERSION), DEV(EXTENSIONS),
    DEV(OPENCL_C_VERSION), DEV(BUILT_IN_KERNELS), DEV(IL_VERSION), DEV(LATEST_CONFORMANCE_VERSION_PASSED),
    CL(DRIVER_VERSION), CL(PLATFORM_PROFILE), CL(PLATFORM_VERSION), CL(PLATFORM_NAME), CL(PLATFORM_VENDOR),
    CL(PLATFORM_EXTENSIONS), {"CL_DEVICE_BOARD_NAME_AMD", 0x4038}};
constexpr Query kNumbers[] = {DEV(TYPE), DEV(VENDOR_ID), DEV(MAX_COMPUTE_UNITS),
    DEV(MAX_WORK_ITEM_DIMENSIONS), DEV(MAX_WORK_GROUP_SIZE), WIDTHS(CHAR), WIDTHS(SHORT), WIDTHS(INT),
    WIDTHS(LONG), WIDTHS(HALF), WIDTHS(FLOAT), WIDTHS(DOUBLE), DEV(MAX_CLOCK_FREQUENCY), DEV(ADDRESS_BITS),
    DEV(MAX_READ_IMAGE_ARGS), DEV(MAX_WRITE_IMAGE_ARGS), DEV(MAX_MEM_ALLOC_SIZE), DEV(IMAGE2D_MAX_WIDTH),
    DEV(IMAGE2D_MAX_HEIGHT), DEV(IMAGE3D_MAX_WIDTH), DEV(IMAGE3D_MAX_HEIGHT), DEV(IMAGE3D_MAX_DEPTH),
    DEV(MAX_PARAMETER_SIZE), DEV(MAX_SAMPLERS), DEV(MEM_BASE_ADDR_ALIGN), DEV(MIN_DATA_TYPE_ALIGN_SIZE),
    DEV(SINGLE_FP_CONFIG), DEV(GLOBAL_MEM_CACHE_TYPE), DEV(GLOBAL_MEM_CACHELINE_SIZE),
    DEV(GLOBAL_MEM_CACHE_SIZE), DEV(GLOBAL_MEM_SIZE), DEV(MAX_CONSTANT_BUFFER_SIZE), DEV(MAX_CONSTANT_ARGS),
    DEV(LOCAL_MEM_TYPE), DEV(LOCAL_MEM_SIZE), DEV(PROFILING_TIMER_RESOLUTION), DEV(EXECUTION_CAPABILITIES),
    DEV(QUEUE_PROPERTIES), DEV(QUEUE_ON_HOST_PROPERTIES), DEV(PLATFORM), DEV(DOUBLE_FP_CONFIG),
    DEV(IMAGE_MAX_BUFFER_SIZE), DEV(IMAGE_MAX_ARRAY_SIZE), DEV(PARENT_DEVICE), DEV(PARTITION_MAX_SUB_DEVICES),
    DEV(PARTITION_AFFINITY_DOMAIN), DEV(REFERENCE_COUNT), DEV(PRINTF_BUFFER_SIZE), DEV(IMAGE_PITCH_ALIGNMENT),
    DEV(IMAGE_BASE_ADDRESS_ALIGNMENT), DEV(MAX_READ_WRITE_IMAGE_ARGS), DEV(MAX_GLOBAL_VARIABLE_SIZE),
    DEV(QUEUE_ON_DEVICE_PROPERTIES), DEV(QUEUE_ON_DEVICE_PREFERRED_SIZE), DEV(QUEUE_ON_DEVICE_MAX_SIZE),
    DEV(MAX_ON_DEVICE_QUEUES), DEV(MAX_ON_DEVICE_EVENTS), DEV(SVM_CAPABILITIES),
    DEV(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), DEV(MAX_PIPE_ARGS), DEV(PIPE_MAX_ACTIVE_RESERVATIONS),
    DEV(PIPE_MAX_PACKET_SIZE), DEV(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT),
    DEV(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), DEV(PREFERRED_LOCAL_ATOMIC_ALIGNMENT), DEV(MAX_NUM_SUB_GROUPS),
    DEV(NUMERIC_VERSION), DEV(ATOMIC_MEMORY_CAPABILITIES), DEV(ATOMIC_FENCE_CAPABILITIES),
    DEV(PREFERRED_WORK_GROUP_SIZE_MULTIPLE), DEV(DEVICE_ENQUEUE_CAPABILITIES),
    CL(PLATFORM_HOST_TIMER_RESOLUTION), CL(PLATFORM_NUMERIC_VERSION), {"CL_DEVICE_HALF_FP_CONFIG", 0x1033},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000}, {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001},
    {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002}, {"CL_DEVICE_WARP_SIZE_NV", 0x4003},
    {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043}};
#undef WIDTHS
#undef DEV
#undef CL
// clang-format on

// "name 1.2.3;name 4.5.6"
std::string decode_names(const std::string& bytes) {
  std::string text;
  for (size_t at = 0; at + sizeof(cl_name_version) <= bytes.size(); at += sizeof(cl_name_version)) {
    auto entry = load_bytes<cl_name_version>(&bytes[at]);
    append(text, {at == 0 ? "" : ";", std::string_view(entry.name, strnlen(entry.name, sizeof entry.name)),
                  " ", CL_VERSION_MAJOR(entry.version), ".", CL_VERSION_MINOR(entry.version), ".",
                  CL_VERSION_PATCH(entry.version)});
  }
  return text;
}

Answer decode_numbers(Answer::Form form, const std::string& bytes) {
  size_t width = std::min(bytes.size(), form == Answer::kList ? sizeof(size_t) : sizeof(uint64_t));
  std::vector<uint64_t> numbers(width > 0 ? bytes.size() / width : 0);
  for (size_t i = 0; i < numbers.size(); ++i) std::memcpy(&numbers[i], &bytes[i * width], width);
  return {form, "", std::move(numbers)};
}

// The driver's answer, if `name` is one of the queries.
std::optional<std::string> ask(const Hardware& hardware, std::string_view name,
                               std::span<const Query> queries) {
  auto query = std::ranges::find(queries, name, &Query::first);
  if (query == queries.end()) return std::nullopt;
  try {
    return name.starts_with("CL_PLATFORM") ? GOCL_BYTES(clGetPlatformInfo, hardware.platform, query->second)
                                           : GOCL_BYTES(clGetDeviceInfo, hardware.id, query->second);
  } catch (const Error& error) {
    if (error.status > CL_INVALID_VALUE) throw;
    hardware.lacks({"the query ", name});
  }
}

}  // namespace

Answer query_hardware(const Hardware& hardware, std::string_view name) {
  if (auto bytes = ask(hardware, name, kBools)) return decode_numbers(Answer::kBool, *bytes);
  if (auto bytes = ask(hardware, name, kLists)) return decode_numbers(Answer::kList, *bytes);
  if (auto bytes = ask(hardware, name, kNumbers)) return decode_numbers(Answer::kNumber, *bytes);
  if (auto bytes = ask(hardware, name, kTexts)) return {Answer::kText, std::string(trim(*bytes)), {}};
  if (auto bytes = ask(hardware, name, kNameLists)) return {Answer::kText, decode_names(*bytes), {}};
  refuse({"unknown query \"", name, "\"; names look like CL_DEVICE_MAX_SAMPLERS"});
}

}  // namespace gocl
