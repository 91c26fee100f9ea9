// What only Linux offers. Other systems get the answers at the end.
#include "base/os.h"

#ifdef __linux__

#include <link.h>
#include <linux/futex.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

#include "base/text.h"

namespace gocl::os {

bool is_static_executable() {
  auto lacks_interpreter = [](dl_phdr_info* executable, size_t /*size*/, void* /*data*/) {
    auto is_interpreter = [](const auto& segment) { return segment.p_type == PT_INTERP; };
    std::span segments(executable->dlpi_phdr, executable->dlpi_phnum);
    return std::ranges::none_of(segments, is_interpreter) ? 1 : -1;
  };
  return dl_iterate_phdr(lacks_interpreter, nullptr) == 1;
}

uint64_t cpu_quota(const std::string& mount, const std::string& membership) {
  uint64_t cores = UINT64_MAX;
  std::ifstream groups(membership);
  // A line is "number:controllers:path". Version 2 names no controllers.
  for (std::string controllers, path;
       getline(groups.ignore(16, ':'), controllers, ':') && getline(groups, path);) {
    if (!controllers.empty() && !is_one_of("cpu", controllers, ',')) continue;
    // Each parent's quota binds too, and a container may see its own group as the root.
    for (path += '/'; path.contains("/");) {
      path.erase(path.rfind('/'));
      int64_t quota = 0, period = 0;  // no quota is "max" or -1
      if (controllers.empty()) {
        std::ifstream(cat({mount, path, "/cpu.max"})) >> quota >> period;
      } else {
        std::ifstream(cat({mount, "/cpu", path, "/cpu.cfs_quota_us"})) >> quota;
        std::ifstream(cat({mount, "/cpu", path, "/cpu.cfs_period_us"})) >> period;
      }
      if (quota > 0 && period > 0) cores = std::min<uint64_t>(cores, (quota - 1) / period + 1);
    }
  }
  return cores;
}

void prefer_huge_pages(void* start, size_t size) {
  size_t skip = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (size < skip + kHugePage) return;
  madvise(static_cast<char*>(start) + skip, (size - skip) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void populate_pages(void* start, size_t size) {
  constexpr int kPopulateWrite = 23;  // an older kernel refuses it, and the pages come on first touch
  size_t into_page = reinterpret_cast<uintptr_t>(start) % static_cast<size_t>(getpagesize());
  madvise(static_cast<char*>(start) - into_page, size + into_page, kPopulateWrite);
}

void sleep_on(std::atomic<uint32_t>& word, uint32_t value) {
  const timespec limit{1, 0};
  syscall(SYS_futex, &word, FUTEX_WAIT, value, &limit);
}

void wake_on(std::atomic<uint32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE, INT32_MAX); }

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

}  // namespace gocl::os

#else

bool gocl::os::is_static_executable() { return false; }
void gocl::os::prefer_huge_pages(void* /*start*/, size_t /*size*/) {}
void gocl::os::populate_pages(void* /*start*/, size_t /*size*/) {}
void gocl::os::sleep_on(std::atomic<uint32_t>& /*word*/, uint32_t /*value*/) {}
void gocl::os::wake_on(std::atomic<uint32_t>& /*word*/) {}
void gocl::os::trim_heap() {}
gocl::os::CrashNotice::CrashNotice(const char* /*kernel*/) {}
uint64_t gocl::os::spare_mappings() { return UINT64_MAX; }
// No driver of these systems is known to take a signal handler.
gocl::os::SignalGuard::SignalGuard() = default;
gocl::os::SignalGuard::~SignalGuard() = default;

#endif
