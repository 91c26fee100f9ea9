#ifndef _WIN32

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace gocl::os {
namespace {

std::vector<std::string> variable_names() {
  std::vector<std::string> names;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    std::string_view text = *entry;
    names.emplace_back(text.substr(0, text.find('=')));
  }
  return names;
}

}  // namespace

#ifdef __APPLE__
const char* const kLoaderName = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
const char* const kLoaderName = "libOpenCL.so.1";
#endif

void* open_library(const char* name, std::string& why) {
  void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) why = dlerror();
  return library;
}

bool is_static_executable() {
#ifdef __linux__
  auto lacks_interpreter = [](dl_phdr_info* executable, size_t /*size*/, void* /*data*/) {
    auto is_interpreter = [](const auto& segment) { return segment.p_type == PT_INTERP; };
    return std::none_of(executable->dlpi_phdr, executable->dlpi_phdr + executable->dlpi_phnum, is_interpreter)
               ? 1
               : -1;
  };
  return dl_iterate_phdr(lacks_interpreter, nullptr) == 1;
#else
  return false;
#endif
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

unsigned core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::byte* allocate_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  prefer_huge_pages(pages, size);
  return static_cast<std::byte*>(pages);
}

void free_pages(std::byte* pages, size_t size) { munmap(pages, size); }

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t size) {
#ifdef __linux__
  size_t skip = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (size < skip + kHugePage) return;
  madvise(static_cast<char*>(start) + skip, (size - skip) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

void populate_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t size) {
#ifdef __linux__
  constexpr int kPopulateWrite = 23;  // an older kernel refuses it, and the pages come on first touch
  size_t into_page = reinterpret_cast<uintptr_t>(start) % static_cast<size_t>(getpagesize());
  madvise(static_cast<char*>(start) - into_page, size + into_page, kPopulateWrite);
#endif
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

uint64_t spare_mappings() {
  uint64_t limit = 0;
  if (!(std::ifstream("/proc/sys/vm/max_map_count") >> limit)) return UINT64_MAX;
  std::ifstream maps("/proc/self/maps");
  return limit - std::min<uint64_t>(limit, std::count(std::istreambuf_iterator(maps), {}, '\n'));
}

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
  std::string path(environment("PATH"));
  if (Dl_info library{}; dladdr(address, &library) != 0)
    append(path, {":", folder_of(real_path(library.dli_fname)), "/../bin"});
  std::vector<std::string_view> folders = split(path, ':');
  return std::ranges::any_of(folders,
                             [](auto folder) {
                               return access(cat({folder, "/ld"}).c_str(), X_OK) == 0;
                             }) ||
         std::ranges::any_of(folders,
                             [](auto folder) { return contains(list_folder(std::string(folder)), "-ld\n"); });
}

// A container with a read-only root still has the last.
std::vector<std::string> temporary_dirs() {
  std::string chosen(environment("TMPDIR"));
  return {chosen.empty() ? "/tmp" : real_path(chosen), "/tmp", "/dev/shm"};
}

bool claim_dir(const std::string& path) { return mkdir(path.c_str(), 0700) == 0; }

std::string user_cache_dir() {
  std::string_view home = environment("HOME");
#ifdef __APPLE__
  return home.empty() ? "" : cat({home, "/Library/Caches"});
#else
  if (std::string_view dir = environment("XDG_CACHE_HOME"); dir.starts_with('/')) return std::string(dir);
  return home.empty() ? "" : cat({home, "/.cache"});
#endif
}

bool is_private_dir(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool make_private_dir(const std::string& path) {
  for (size_t end = path.find('/', 1);; end = path.find('/', end + 1)) {
    mkdir(path.substr(0, end).c_str(), 0700);
    if (end == std::string::npos) return is_private_dir(path);
  }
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

EnvironmentGuard::EnvironmentGuard() : names_(variable_names()) {}

EnvironmentGuard::~EnvironmentGuard() {
  for (const std::string& name : variable_names()) {
    // Only the drivers' own prefixes: another thread of the host may be setting variables too.
    bool of_driver = is_one_of(name.substr(0, name.find('_')), "HWLOC POCL ZES ZE OCL");
    if (of_driver && std::find(names_.begin(), names_.end(), name) == names_.end()) unsetenv(name.c_str());
  }
}

}  // namespace gocl::os

#endif
