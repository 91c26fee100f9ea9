#include "device/list.h"

namespace gocl {
namespace {

using Query = std::pair<std::string_view, cl_uint>;

// The queries, by the form of their answers. Those with numbers are of extensions, or newer than the headers.
// clang-format off
#define CL(name) {"CL_" #name, CL_##name}
#define DEV(name) CL(DEVICE_##name)
#define WIDTHS(type) DEV(PREFERRED_VECTOR_WIDTH_##type), DEV(NATIVE_VECTOR_WIDTH_##type)
constexpr Query kBools[] = {DEV(IMAGE_SUPPORT), DEV(ERROR_CORRECTION_SUPPORT), DEV(ENDIAN_LITTLE),
    DEV(AVAILABLE), DEV(COMPILER_AVAILABLE), DEV(HOST_UNIFIED_MEMORY), DEV(LINKER_AVAILABLE),
    DEV(PREFERRED_INTEROP_USER_SYNC), {"CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", 0x105D},
    {"CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069}, {"CL_DEVICE_PIPE_SUPPORT", 0x1071},
    {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005}};
constexpr Query kLists[] = {DEV(MAX_WORK_ITEM_SIZES), DEV(PARTITION_PROPERTIES), DEV(PARTITION_TYPE),
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108}};
constexpr Query kNameLists[] = {{"CL_DEVICE_EXTENSIONS_WITH_VERSION", 0x1060},
    {"CL_DEVICE_ILS_WITH_VERSION", 0x1061}, {"CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", 0x1062},
    {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066}, {"CL_DEVICE_OPENCL_C_FEATURES", 0x106F},
    {"CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907}};
constexpr Query kTexts[] = {DEV(NAME), DEV(VENDOR), DEV(PROFILE), DEV(VERSION), DEV(EXTENSIONS),
    DEV(OPENCL_C_VERSION), DEV(BUILT_IN_KERNELS), DEV(IL_VERSION),
    {"CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", 0x1072}, CL(DRIVER_VERSION), CL(PLATFORM_PROFILE),
    CL(PLATFORM_VERSION), CL(PLATFORM_NAME), CL(PLATFORM_VENDOR), CL(PLATFORM_EXTENSIONS),
    {"CL_DEVICE_BOARD_NAME_AMD", 0x4038}};
constexpr Query kNumbers[] = {DEV(TYPE), DEV(VENDOR_ID), DEV(MAX_COMPUTE_UNITS),
    DEV(MAX_WORK_ITEM_DIMENSIONS), DEV(MAX_WORK_GROUP_SIZE), WIDTHS(CHAR), WIDTHS(SHORT), WIDTHS(INT),
    WIDTHS(LONG), WIDTHS(HALF), WIDTHS(FLOAT), WIDTHS(DOUBLE), DEV(MAX_CLOCK_FREQUENCY), DEV(ADDRESS_BITS),
    DEV(MAX_READ_IMAGE_ARGS), DEV(MAX_WRITE_IMAGE_ARGS), DEV(MAX_MEM_ALLOC_SIZE), DEV(IMAGE2D_MAX_WIDTH),
    DEV(IMAGE2D_MAX_HEIGHT), DEV(IMAGE3D_MAX_WIDTH), DEV(IMAGE3D_MAX_HEIGHT), DEV(IMAGE3D_MAX_DEPTH),
    DEV(MAX_PARAMETER_SIZE), DEV(MAX_SAMPLERS), DEV(MEM_BASE_ADDR_ALIGN), DEV(MIN_DATA_TYPE_ALIGN_SIZE),
    DEV(SINGLE_FP_CONFIG), DEV(GLOBAL_MEM_CACHE_TYPE), DEV(GLOBAL_MEM_CACHELINE_SIZE),
    DEV(GLOBAL_MEM_CACHE_SIZE), DEV(GLOBAL_MEM_SIZE), DEV(MAX_CONSTANT_BUFFER_SIZE), DEV(MAX_CONSTANT_ARGS),
    DEV(LOCAL_MEM_TYPE), DEV(LOCAL_MEM_SIZE), DEV(PROFILING_TIMER_RESOLUTION), DEV(EXECUTION_CAPABILITIES),
    DEV(QUEUE_PROPERTIES), {"CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", 0x102A}, DEV(PLATFORM),
    DEV(DOUBLE_FP_CONFIG), DEV(IMAGE_MAX_BUFFER_SIZE), DEV(IMAGE_MAX_ARRAY_SIZE), DEV(PARENT_DEVICE),
    DEV(PARTITION_MAX_SUB_DEVICES), DEV(PARTITION_AFFINITY_DOMAIN), DEV(REFERENCE_COUNT),
    DEV(PRINTF_BUFFER_SIZE), {"CL_DEVICE_IMAGE_PITCH_ALIGNMENT", 0x104A},
    {"CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", 0x104B}, {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104C},
    {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104D}, {"CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", 0x104E},
    {"CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", 0x104F}, {"CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", 0x1050},
    {"CL_DEVICE_MAX_ON_DEVICE_QUEUES", 0x1051}, {"CL_DEVICE_MAX_ON_DEVICE_EVENTS", 0x1052},
    DEV(SVM_CAPABILITIES), {"CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", 0x1054}, DEV(MAX_PIPE_ARGS),
    {"CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", 0x1056}, DEV(PIPE_MAX_PACKET_SIZE),
    {"CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", 0x1058},
    {"CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", 0x1059},
    {"CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", 0x105A}, {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105C},
    {"CL_DEVICE_NUMERIC_VERSION", 0x105E}, {"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063},
    {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064}, {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 0x1067},
    {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070}, {"CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905},
    {"CL_PLATFORM_NUMERIC_VERSION", 0x0906}, {"CL_DEVICE_HALF_FP_CONFIG", 0x1033},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000}, {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001},
    {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002}, {"CL_DEVICE_WARP_SIZE_NV", 0x4003},
    {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043}};
#undef WIDTHS
#undef DEV
#undef CL
// clang-format on

// OpenCL 3.0's cl_name_version.
struct NameVersion {
  uint32_t version;  // major, minor and patch in 10, 10 and 12 bits
  char name[64];
};

// "name 1.2.3;name 4.5.6"
std::string decode_names(const std::string& bytes) {
  std::string text;
  for (size_t at = 0; at + sizeof(NameVersion) <= bytes.size(); at += sizeof(NameVersion)) {
    auto [version, name] = load_bytes<NameVersion>(&bytes[at]);
    append(text, {at == 0 ? "" : ";", std::string_view(name, strnlen(name, sizeof name)), " ", version >> 22,
                  ".", version >> 12 & 0x3FF, ".", version & 0xFFF});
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
