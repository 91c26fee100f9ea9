// What depends on the operating system. Paths are UTF-8.
#pragma once

#include "base/standard.h"

namespace gocl {

// The variable's value, or nothing.
std::string environment(const char* name);
inline bool is_switched_on(const char* name) {
  return !environment(name).empty() && environment(name) != "0";
}

}  // namespace gocl

namespace gocl::os {

extern const char* const kLoaderName;
// What to do if there is no loader.
extern const char* const kLoaderRemedy;
// Null on failure, with the reason in `why`.
void* open_library(const char* name, std::string& why);
void* find_symbol(void* library, const char* name);
bool is_static_executable();

// The cores that this process may use, within its container's CPU quota. At least 1.
unsigned core_count();
// Linux: the tightest CPU quota on the control groups that the file `membership` lists, in cores, rounded up.
// UINT64_MAX if there is none. `mount` is where the groups' folders are.
uint64_t cpu_quota(const std::string& mount, const std::string& membership);

// As condition.wait_for, but never rounded up to the tick of the system's timer.
void wait_for(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
              std::chrono::nanoseconds duration);

// Linux: sleeps for up to a second while the word, which another process may share, has that value; and wakes
// those who do.
void sleep_on(std::atomic<uint32_t>& word, uint32_t value);
void wake_on(std::atomic<uint32_t>& word);

constexpr size_t kHugePage = 2 << 20;

// Zeroed, page-aligned memory, or null.
std::byte* allocate_pages(size_t size);
void free_pages(std::byte* pages, size_t size);
// Asks that the first touch of a large range take few faults.
void prefer_huge_pages(void* start, size_t size);
// Has the pages of a range ready for writing, without changing it.
void populate_pages(void* start, size_t size);

// Hands the pages that lie free in the C heap back to the system.
void trim_heap();
// How many more memory mappings the process may have.
uint64_t spare_mappings();

// The stack of a thread that was started with no size.
size_t thread_stack_size();
// Whether a compiler inside the library that holds `address` would find the system's linker.
bool finds_linker(const void* address);

// Where short-lived files may go, the best first. Never empty.
std::vector<std::string> temporary_dirs();
// Makes a private folder. False, with errno set, if it exists or cannot be made.
bool claim_dir(const std::string& path);
// Empty if the user has none.
std::string user_cache_dir();
// Whether the folder is ours, and closed to all others' writes.
bool is_private_dir(const std::string& path);
// Replaces the file in one step, so that no reader sees part of it.
bool replace_file(const std::string& path, const std::string& bytes);

// Drivers replace the process's signal handlers. While any guard lives they may; as each one ends,
// the host gets its handlers back.
struct SignalGuard : NonCopyable {
  SignalGuard();
  ~SignalGuard();
};

// While one lives, a crash outside the program's own code first says on stderr that this kernel was running.
class CrashNotice : NonCopyable {
 public:
  explicit CrashNotice(const char* kernel);
  ~CrashNotice() {
    if (slot_ != nullptr) *slot_ = nullptr;
  }

 private:
  std::atomic<const char*>* slot_ = nullptr;
};

// Undoes what drivers do to the environment while they start.
class EnvironmentGuard : NonCopyable {
 public:
  EnvironmentGuard();
  ~EnvironmentGuard();

 private:
  std::map<std::string, std::string> before_;
};

}  // namespace gocl::os
