#include "device/list.h"

#include "base/journal.h"

namespace gocl {
namespace {

// `otherwise` where the device's version of OpenCL has no such query.
template <class T>
T optional_info(cl_device_id id, cl_device_info name, T otherwise = {}) {
  T value{};
  cl_int status = api.clGetDeviceInfo(id, name, sizeof(T), static_cast<void*>(&value), nullptr);
  if (status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES) fail_call(status, "clGetDeviceInfo");
  return status == CL_SUCCESS ? value : otherwise;
}

std::vector<cl_platform_id> list_platforms(Supervisor* supervisor) {
  constexpr cl_int kNoPlatform = -1001;
  cl_uint count = 0;
  if (supervisor == nullptr) open_loader();
  auto list = [&](auto... args) {
    return supervisor != nullptr ? list_isolated_platforms(*supervisor, args...)
                                 : api.clGetPlatformIDs(args...);
  };
  cl_int status = list(0, nullptr, &count);
  if (status == kNoPlatform || (status == CL_SUCCESS && count == 0)) {
    fail(GOCL_ERROR_NO_DEVICE, {"no OpenCL driver is installed; install your GPU's driver, or "
                                "pocl-opencl-icd to run on the CPU (`gocl doctor` says more)"});
  }
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  check(list(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

std::vector<cl_device_id> list_devices(cl_platform_id platform) {
  cl_uint count = 0;
  cl_int status = api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) return {};
  check(status, "clGetDeviceIDs");
  std::vector<cl_device_id> ids(count);
  if (count > 0) GOCL_CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
  return ids;
}

std::shared_ptr<const Hardware> describe_part(const std::shared_ptr<const Hardware>& whole, cl_device_id id) {
  auto part = std::make_shared<Hardware>(whole->supervisor, whole->platform, id, whole->info.platform,
                                         whole->info.index);
  part->parent = whole;
  if (part->quirks.sub_devices_lack_regions) part->info.features &= ~uint32_t{GOCL_HAS_IMAGES};
  return part;
}

}  // namespace

HardwareList find_hardware(const std::shared_ptr<Supervisor>& supervisor) {
  os::SignalGuard signals;
  std::optional<os::EnvironmentGuard> variables;
  if (!supervisor) variables.emplace();
  HardwareList found;
  std::string names, faults;
  auto unless_broken = [&](const std::string& what, auto look) {
    try {
      look();
    } catch (const Error& error) {
      journal::note(GOCL_RECORD_WARNING, what, "left out of the list of devices", error.message);
      append(faults, {what, ": ", error.message, "; "});
    }
  };
  for (int platform_index = 0; cl_platform_id platform : list_platforms(supervisor.get())) {
    unless_broken(cat({"platform ", platform_index}), [&] {
      append(names, {names.empty() ? "" : ", ", GOCL_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME)});
      for (int index = 0; cl_device_id id : list_devices(platform)) {
        unless_broken(cat({"device ", platform_index, ":", index}), [&] {
          found.push_back(std::make_shared<Hardware>(supervisor, platform, id, platform_index, index));
        });
        ++index;
      }
    });
    ++platform_index;
  }
  if (!found.empty()) return found;
  fail(GOCL_ERROR_NO_DEVICE,
       {"no OpenCL driver (", names, ") has a device; ", faults,
        names.contains("Portable") ? "PoCL hides its devices when it cannot write its cache folder, so set "
                                     "POCL_CACHE_DIR to a writable one"
                                   : "install your GPU's driver, or pocl-opencl-icd to run on the CPU"});
}

Hardware::Hardware(std::shared_ptr<Supervisor> its_supervisor, cl_platform_id platform, cl_device_id id,
                   int platform_index, int index)
    : supervisor(std::move(its_supervisor)), platform(platform), id(id) {
  auto text = [&](std::string& store, cl_device_info query) {
    return (store = GOCL_TEXT(clGetDeviceInfo, id, query)).c_str();
  };
  auto word = [&](cl_device_info query) { return optional_info<cl_uint>(id, query); };
  auto wide = [&](cl_device_info query) { return optional_info<cl_ulong>(id, query); };
  auto size = [&](cl_device_info query) { return optional_info<size_t>(id, query); };
  platform_name = GOCL_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  info.platform = platform_index;
  info.index = index;
  info.platform_name = platform_name.c_str();
  info.name = text(name, CL_DEVICE_NAME);
  info.vendor = text(vendor, CL_DEVICE_VENDOR);
  info.version = text(version, CL_DEVICE_VERSION);
  info.c_version = text(c_version, CL_DEVICE_OPENCL_C_VERSION);
  info.driver_version = text(driver_version, CL_DRIVER_VERSION);
  info.extensions = text(extensions, CL_DEVICE_EXTENSIONS);
  bool has_builtins = !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1");
  info.builtin_kernels = has_builtins ? text(builtin_kernels, CL_DEVICE_BUILT_IN_KERNELS) : "";
  info.type = wide(CL_DEVICE_TYPE) & (GOCL_CPU | GOCL_GPU | GOCL_ACCELERATOR | GOCL_CUSTOM);
  auto offer = [&](uint32_t feature, bool present) { info.features |= present ? feature : 0; };
  offer(GOCL_HAS_IMAGES, word(CL_DEVICE_IMAGE_SUPPORT) != 0);
  offer(GOCL_HAS_LINKER, word(CL_DEVICE_LINKER_AVAILABLE) != 0);
  offer(GOCL_HAS_DOUBLE, is_one_of("cl_khr_fp64", extensions));
  offer(GOCL_HAS_HALF, is_one_of("cl_khr_fp16", extensions));
  offer(GOCL_HAS_SVM, !supervisor && api.clSVMAlloc.direct && wide(CL_DEVICE_SVM_CAPABILITIES) != 0);
  offer(GOCL_HAS_PIPES, (supervisor || api.clCreatePipe.direct) && word(CL_DEVICE_MAX_PIPE_ARGS) != 0);
  offer(GOCL_HAS_DEVICE_QUEUE, (supervisor || api.clCreateCommandQueueWithProperties.direct) &&
                                   word(CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0);
  // Every device of 2.x has them, and need not know the query.
  offer(GOCL_HAS_PARTIAL_GROUPS, optional_info<cl_uint>(id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                                                        version.starts_with("OpenCL 2.") ? 1 : 0) != 0);
  auto languages = [&] { return optional_info<std::array<char, 512>>(id, CL_DEVICE_IL_VERSION); };
  offer(GOCL_HAS_SPIRV, (supervisor || api.clCreateProgramWithIL.direct) &&
                            std::string_view(languages().data()).contains("SPIR-V"));
  info.compute_units = std::max(1U, word(CL_DEVICE_MAX_COMPUTE_UNITS));
  info.clock_mhz = word(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.max_sub_devices = word(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  info.max_group_size = size(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  auto group_dims = optional_info<std::array<size_t, 8>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  std::copy_n(group_dims.begin(), 3, info.max_group_dims);
  info.global_memory = wide(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_alloc = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory = wide(CL_DEVICE_LOCAL_MEM_SIZE);
  info.constant_memory = wide(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  info.max_image_2d[0] = size(CL_DEVICE_IMAGE2D_MAX_WIDTH);
  info.max_image_2d[1] = size(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  info.max_image_3d[0] = size(CL_DEVICE_IMAGE3D_MAX_WIDTH);
  info.max_image_3d[1] = size(CL_DEVICE_IMAGE3D_MAX_HEIGHT);
  info.max_image_3d[2] = size(CL_DEVICE_IMAGE3D_MAX_DEPTH);
  max_image_layers = size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  base_alignment = std::max(128U, word(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  address_bits = word(CL_DEVICE_ADDRESS_BITS);
  unified_memory = word(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  offer(GOCL_HAS_COMPILER, word(CL_DEVICE_AVAILABLE) != 0 && word(CL_DEVICE_COMPILER_AVAILABLE) != 0 &&
                               !c_version.starts_with("OpenCL C 1.0") &&
                               !c_version.starts_with("OpenCL C 1.1"));
  quirks = quirks_of(platform_name, name, version, driver_version, is_cpu());
}

const HardwareList& list_hardware() {
  // PoCL's start-up races: a second thread would see no device, or half of one.
  static std::mutex mutex;
  static auto* lists = new std::array<HardwareList, 2>;
  bool isolates = isolates_all();
  std::lock_guard lock(mutex);
  HardwareList& list = (*lists)[isolates ? 1 : 0];
  if (!list.empty()) return list;
  list = find_hardware(isolates ? std::make_shared<Supervisor>(0) : nullptr);
  if (isolates) list[0]->supervisor->stop();
  return list;
}

std::shared_ptr<const Hardware> hardware_of(cl_device_id id) {
  for (const auto& hardware : list_hardware()) {
    if (hardware->id == id) return hardware;
  }
  auto* parent = optional_info<cl_device_id>(id, CL_DEVICE_PARENT_DEVICE);
  if (parent == nullptr) refuse({"the context's device is none of those that the OpenCL loader lists"});
  GOCL_CALL(clRetainDevice, id);  // for good, like those below
  return describe_part(hardware_of(parent), id);
}

HardwareList partition_hardware(const std::shared_ptr<const Hardware>& whole, int64_t compute_units) {
  const gocl_device_info& info = whole->info;
  if (compute_units < 1 || compute_units > info.compute_units) {
    refuse({"cannot make sub-devices of ", compute_units, " compute units: ", whole->name, " has ",
            info.compute_units});
  }
  if (info.max_sub_devices < 2) whole->lacks({"sub-devices"});
  // They are kept for good, since PoCL's threads use a sub-device for a while after its last command.
  static std::mutex mutex;
  static auto* made = new std::map<std::pair<cl_device_id, int64_t>, HardwareList>;
  std::lock_guard lock(mutex);
  HardwareList unkept;  // an isolated device's would keep its worker
  HardwareList& kept = whole->supervisor ? unkept : (*made)[{whole->id, compute_units}];
  if (!kept.empty()) return kept;
  if (!whole->parts.contains(compute_units)) {
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                    static_cast<intptr_t>(compute_units), 0};
    std::vector<cl_device_id> ids(info.compute_units / compute_units);
    cl_uint count = 0;
    GOCL_CALL(clCreateSubDevices, whole->id, equally, ids.size(), ids.data(), &count);
    ids.resize(std::min<size_t>(count, ids.size()));
    whole->parts[compute_units] = ids;
  }
  HardwareList parts;
  for (cl_device_id id : whole->parts[compute_units]) parts.push_back(describe_part(whole, id));
  return kept = parts;
}

}  // namespace gocl
