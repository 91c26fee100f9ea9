#ifndef _WIN32

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

std::string gocl::environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

namespace gocl::os {

#ifdef __APPLE__
extern "C" char** environ;
const char* const kLoaderName = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
const char* const kLoaderRemedy = "macOS has its own, so leave GOCL_LOADER unset";
#else
const char* const kLoaderName = "libOpenCL.so.1";
const char* const kLoaderRemedy =
    "install a loader and a driver, such as ocl-icd-libopencl1 and pocl-opencl-icd";
#endif

void* open_library(const char* name, std::string& why) {
  void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) why = dlerror();
  return library;
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

unsigned core_count() {
#ifdef __linux__
  static const uint64_t quota = cpu_quota("/sys/fs/cgroup", "/proc/self/cgroup");
  cpu_set_t allowed;
  bool known = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0;
  return std::clamp<uint64_t>(known ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency(), 1, quota);
#else
  return std::max(1U, std::thread::hardware_concurrency());
#endif
}

void wait_for(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
              std::chrono::nanoseconds duration) {
  condition.wait_for(lock, duration);
}

std::byte* allocate_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  prefer_huge_pages(pages, size);
  return static_cast<std::byte*>(pages);
}

void free_pages(std::byte* pages, size_t size) { munmap(pages, size); }

size_t thread_stack_size() {
  pthread_attr_t defaults;
  size_t size = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &size);
  pthread_attr_destroy(&defaults);
  return size;
}

// Clang looks beside itself and then on the PATH, for ld with or without its target's name in front.
bool finds_linker(const void* address) {
  std::string path = environment("PATH");
  if (Dl_info library{}; dladdr(address, &library) != 0)
    append(path, {":", folder_of(real_path(library.dli_fname)), "/../bin"});
  std::vector<std::string_view> folders = split(path, ':');
  auto has_plain = [](std::string_view folder) { return access(cat({folder, "/ld"}).c_str(), X_OK) == 0; };
  auto has_prefixed = [](std::string_view folder) { return list_folder(cat({folder})).contains("-ld\n"); };
  return std::ranges::any_of(folders, has_plain) || std::ranges::any_of(folders, has_prefixed);
}

// A container with a read-only root still has the last.
std::vector<std::string> temporary_dirs() {
  std::string chosen = environment("TMPDIR");
  return {chosen.empty() ? "/tmp" : real_path(chosen), "/tmp", "/dev/shm"};
}

bool claim_dir(const std::string& path) { return mkdir(path.c_str(), 0700) == 0; }

std::string user_cache_dir() {
  std::string home = environment("HOME");
#ifdef __APPLE__
  return home.empty() ? "" : cat({home, "/Library/Caches"});
#else
  if (std::string dir = environment("XDG_CACHE_HOME"); dir.starts_with('/')) return dir;
  return home.empty() ? "" : cat({home, "/.cache"});
#endif
}

bool is_private_dir(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool replace_file(const std::string& path, const std::string& bytes) {
  std::string draft = path + ".XXXXXX";
  int file = mkstemp(draft.data());
  if (file < 0) return false;
  bool whole = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  whole = close(file) == 0 && whole && rename(draft.c_str(), path.c_str()) == 0;
  if (!whole) unlink(draft.c_str());
  return whole;
}

// Only those with the drivers' own prefixes: another thread of the host may be setting variables too.
static std::map<std::string, std::string> driver_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    std::string name(*entry, std::strcspn(*entry, "="));
    if (is_one_of(name.substr(0, name.find('_')), "HWLOC POCL ZES ZE OCL"))
      variables[name] = environment(name.c_str());
  }
  return variables;
}

EnvironmentGuard::EnvironmentGuard() : before_(driver_variables()) {}

// CUDA's loader cuts OCL_ICD_FILENAMES short where it lies, so a worker would find only the first driver.
EnvironmentGuard::~EnvironmentGuard() {
  for (const auto& [name, value] : driver_variables()) {
    auto old = before_.find(name);
    if (old == before_.end()) {
      unsetenv(name.c_str());
    } else if (old->second != value) {
      setenv(name.c_str(), old->second.c_str(), 1);
    }
  }
}

}  // namespace gocl::os

#endif
