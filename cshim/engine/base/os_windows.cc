#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <direct.h>
#include <windows.h>

#include <fstream>

#include "base/clock.h"
#include "base/file.h"
#include "base/native_path.h"
#include "base/os.h"
#include "base/text.h"

// Not getenv: it reads a copy that the C library made at the start, which Go's os.Setenv does not change.
std::string gocl::environment(const char* name) {
  std::wstring value(32768, 0);  // the longest that there can be
  value.resize(GetEnvironmentVariableW(native_path(name).c_str(), value.data(), value.size()));
  std::u8string utf8 = std::filesystem::path(value).u8string();
  return {utf8.begin(), utf8.end()};
}

namespace gocl::os {

const char* const kLoaderName = "OpenCL.dll";
const char* const kLoaderRemedy = "install your GPU's driver from its maker, which brings one";

void* open_library(const char* name, std::string& why) {
  HMODULE library = LoadLibraryExW(native_path(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr) why = cat({name, ": Windows error ", GetLastError()});
  return library;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

unsigned core_count() { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

// A condition's own timeout ends only on a tick, every 15.6 ms, so one high-resolution timer notifies those
// that are due.
class Alarms {
 public:
  using Sleepers = std::multimap<Nanos, std::condition_variable*>;

  Alarms() {
    auto ring = [](void* self, BOOLEAN /*timed_out*/) { static_cast<Alarms*>(self)->ring(); };
    HANDLE never_removed = nullptr;
    RegisterWaitForSingleObject(&never_removed, timer_, ring, this, INFINITE, WT_EXECUTEINWAITTHREAD);
  }

  Sleepers::iterator add(Nanos deadline, std::condition_variable& condition) {
    std::lock_guard lock(mutex_);
    if (deadline < set_for_) set(deadline);
    return sleepers_.emplace(deadline, &condition);
  }

  void remove(Sleepers::iterator sleeper) {
    std::lock_guard lock(mutex_);
    sleepers_.erase(sleeper);
  }

 private:
  void set(Nanos deadline) {
    set_for_ = deadline;
    LARGE_INTEGER due{.QuadPart = -std::max<Nanos>(1, (deadline - now()) / 100)};  // negative: from now
    SetWaitableTimer(timer_, &due, 0, nullptr, nullptr, FALSE);
  }

  void ring() {
    std::lock_guard lock(mutex_);
    Nanos time = std::max(now(), std::exchange(set_for_, kNever));
    for (const auto& [deadline, condition] : sleepers_) {
      if (deadline <= time) condition->notify_all();
    }
    // One that was not yet asleep is notified again.
    if (!sleepers_.empty()) set(std::max(sleepers_.begin()->first, now() + 100 * kMicrosecond));
  }

  HANDLE timer_ =
      CreateWaitableTimerExW(nullptr, nullptr, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
  std::mutex mutex_;
  Sleepers sleepers_;
  Nanos set_for_ = kNever;
};

void wait_for(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
              std::chrono::nanoseconds duration) {
  static auto* alarms = new Alarms;
  auto alarm = alarms->add(now() + duration.count(), condition);
  // Windows had no such timer before 2018.
  condition.wait_for(lock, std::chrono::ceil<std::chrono::milliseconds>(duration));
  alarms->remove(alarm);
}

std::byte* allocate_pages(size_t size) {
  return static_cast<std::byte*>(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void free_pages(std::byte* pages, size_t /*size*/) { VirtualFree(pages, 0, MEM_RELEASE); }

size_t thread_stack_size() { return 1 << 20; }

// PoCL for Windows links with a library of its own.
bool finds_linker(const void* /*address*/) { return true; }

std::vector<std::string> temporary_dirs() {
  std::array<wchar_t, MAX_PATH + 1> dir{};
  GetTempPathW(dir.size(), dir.data());
  return {normal_path(utf8_path(dir.data()))};
}

bool claim_dir(const std::string& path) { return _wmkdir(native_path(path).c_str()) == 0; }

std::string user_cache_dir() { return environment("LOCALAPPDATA"); }

// A folder inherits its access rules, and the user's cache folder is private.
bool is_private_dir(const std::string& path) { return is_folder(path); }

bool replace_file(const std::string& path, const std::string& bytes) {
  std::filesystem::path draft = native_path(cat({path, ".", GetCurrentThreadId()}));
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (file && MoveFileExW(draft.c_str(), native_path(path).c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
  DeleteFileW(draft.c_str());
  return false;
}

EnvironmentGuard::EnvironmentGuard() = default;
EnvironmentGuard::~EnvironmentGuard() = default;

}  // namespace gocl::os

#endif
