// What the ICD loader looks for.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "role.h"

namespace faulty {
namespace {

[[noreturn]] void die(const char* what, const char* detail) {
  std::fprintf(stderr, "faulty driver: %s: %s\n", what, detail);
  std::abort();
}

Control* map_control() {
  const char* path = std::getenv("FAULTY_CONTROL");
  if (path == nullptr) return new Control{};
  int file = open(path, O_RDWR | O_CLOEXEC);
  void* mapped = mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) die("cannot map", path);
  close(file);
  return static_cast<Control*>(mapped);
}

std::vector<cl_platform_id> take_over_driver() {
  const char* path = std::getenv("FAULTY_DRIVER");
  if (path == nullptr) die("FAULTY_DRIVER", "not set");
  void* driver = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (driver == nullptr) die("cannot open the real driver", dlerror());
  auto find = reinterpret_cast<void* (*)(const char*)>(dlsym(driver, "clGetExtensionFunctionAddress"));
  auto list = reinterpret_cast<cl_api_clGetPlatformIDs>(find("clIcdGetPlatformIDsKHR"));
  if (list(1, &real_platform, nullptr) != CL_SUCCESS) die("no platform in", path);

  real = table = **reinterpret_cast<cl_icd_dispatch**>(real_platform);
  redirect(real_platform);
  track_memory();
  hold_work();
  std::vector<cl_platform_id> platforms;
  if (const char* role = std::getenv("FAULTY_PLAY"); role != nullptr && !play(role, platforms))
    die("no such role", role);
  platforms.push_back(real_platform);
  inject_faults();
  return platforms;
}

cl_int list_platforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  static const auto* all = new std::vector(take_over_driver());
  if (platforms != nullptr) std::copy_n(all->begin(), std::min<size_t>(capacity, all->size()), platforms);
  if (count != nullptr) *count = all->size();
  return CL_SUCCESS;
}

}  // namespace

Control& control() {
  static Control* shared = map_control();
  return *shared;
}

}  // namespace faulty

extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
  // The loader's own questions bypass the table, so that no injected fault makes it drop the platform.
  auto platform_info =
      +[](cl_platform_id /*any*/, cl_platform_info query, size_t size, void* value, size_t* needed) {
        return faulty::real.clGetPlatformInfo(faulty::real_platform, query, size, value, needed);
      };
  std::string_view wanted(name);
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(faulty::list_platforms);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info);
  return nullptr;
}
