// The drivers that can be played. docs/drivers.md says on whose word each behaves as it does.
#include <array>

#include "role.h"

namespace faulty {
namespace {

constexpr cl_bool kYes = CL_TRUE, kNo = CL_FALSE;

// A GPU that does not give away that PoCL is behind it, so that gocl allows for none of PoCL's faults.
Identity gpu(const char* platform, const char* name, const char* vendor, const char* version,
             const char* driver, cl_bool is_unified) {
  return {{{CL_PLATFORM_NAME, platform},
           {CL_PLATFORM_VENDOR, vendor},
           {CL_PLATFORM_VERSION, version},
           {CL_DEVICE_NAME, name},
           {CL_DEVICE_VENDOR, vendor},
           {CL_DEVICE_VERSION, version},
           {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "},
           {CL_DRIVER_VERSION, driver},
           {CL_DEVICE_HOST_UNIFIED_MEMORY, is_unified},
           {CL_DEVICE_BUILT_IN_KERNELS, ""},
           {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint{0}}}};
}

Identity with(Identity identity, std::map<cl_uint, Answer> answers,
              cl_device_info first_unknown = UINT32_MAX) {
  answers.merge(identity.answers);
  return {answers, first_unknown};
}

Identity intel() {
  return gpu("Intel(R) OpenCL Graphics", "Played integrated GPU", "Intel(R) Corporation", "OpenCL 3.0 NEO ",
             "24.39.31294", kYes);
}

Identity nameless(const char* name) { return gpu("Played", name, "Played", "OpenCL 3.0 ", "1.0", kNo); }

// With any more local memory, algo would send it PTX.
Identity nvidia() {
  return with(
      gpu("NVIDIA CUDA", "Played NVIDIA GPU", "NVIDIA Corporation", "OpenCL 3.0 CUDA", "580.65.06", kNo),
      {{CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{32 << 10}}});
}

Identity apple() {
  return with(gpu("Apple", "Apple M2", "Apple", "OpenCL 1.2 ", "1.2 1.0", kYes),
              {{CL_DEVICE_EXTENSIONS,
                "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
                "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                "cl_khr_local_int32_extended_atomics cl_khr_3d_image_writes"},
               {CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config{0}},
               {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, cl_uint{0}},
               {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cl_uint{0}},
               {CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t{256}},
               {CL_DEVICE_MAX_WORK_ITEM_SIZES, std::array<size_t, 3>{256, 256, 256}},
               {CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{32 << 10}}},
              CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS);
}

// One card. ROCm counts its pairs of compute units, and Clover each one.
Identity rocm() {
  return with(gpu("AMD Accelerated Parallel Processing", "gfx1010", "Advanced Micro Devices, Inc.",
                  "OpenCL 2.0 ", "3590.0 (HSA1.1,LC)", kNo),
              {{CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 "},
               {CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{18}},
               {CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{1650}}});
}

cl_platform_id clover() {
  Identity card =
      with(gpu("Clover", "AMD Radeon RX 5600 XT (NAVI10)", "AMD", "OpenCL 1.1 Mesa 21.0.3", "21.0.3", kNo),
           {{CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1 "},
            {CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{36}},
            {CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{1650}}},
           CL_DEVICE_LINKER_AVAILABLE);
  return useless_platform({card},
                          "fatal error: cannot open file '/usr/share/clc/gfx1010-amdgcn-mesa-mesa3d.bc': "
                          "No such file or directory");
}

// Each would be the best device, but for one answer.
cl_platform_id unusable_gpus() {
  auto lacking = [](const char* name, cl_device_info query) {
    return with(nameless(name), {{query, kNo}, {CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{4096}}});
  };
  return useless_platform({lacking("Unavailable GPU", CL_DEVICE_AVAILABLE),
                           lacking("GPU with no compiler", CL_DEVICE_COMPILER_AVAILABLE)},
                          "");
}

void play_plainly(Identity identity, Compiler compiler = {}) {
  pose_as(std::move(identity));
  compile_as(compiler);
  keep_memory_apart(false);
}

void play_strictly(Identity identity, bool reads_working_folder = false) {
  take_every_liberty();
  play_plainly(std::move(identity), {.is_strict = true, .reads_working_folder = reads_working_folder});
}

}  // namespace

bool play(std::string_view role, std::vector<cl_platform_id>& platforms) {
  if (role == "gpu") {
    pose_as({{{CL_DEVICE_NAME, "Played GPU"}, {CL_DEVICE_HOST_UNIFIED_MEMORY, kNo}}});
    keep_memory_apart(true);
  } else if (role == "integrated") {
    play_plainly(intel());
  } else if (role == "strict") {
    play_strictly(nameless("Played strict GPU"));
  } else if (role == "strict-integrated") {
    play_strictly(intel());
  } else if (role == "strict-nvidia") {
    play_strictly(nvidia(), true);
  } else if (role == "strict-compiler") {
    compile_as({.is_strict = true, .fails_late = true, .reads_working_folder = true});
  } else if (role == "apple") {
    play_plainly(apple(), {.is_apples = true});
    behave_like_apple();
  } else if (role == "amd") {
    play_plainly(rocm());
    platforms = {clover()};
  } else if (role == "clover") {
    platforms = {clover()};
  } else if (role == "broken") {
    play_plainly(nameless("Working GPU"));
    add_broken_device();
    platforms = {broken_platform(), unusable_gpus()};
  } else {
    return false;
  }
  return true;
}

}  // namespace faulty
