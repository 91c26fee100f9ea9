#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <direct.h>
#include <windows.h>

#include <filesystem>
#include <fstream>

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

namespace gocl::os {

static std::filesystem::path wide_path(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

const char* const kLoaderName = "OpenCL.dll";

void* open_library(const char* name, std::string& why) {
  HMODULE library = LoadLibraryExW(wide_path(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr) why = cat({name, ": Windows error ", GetLastError()});
  return library;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

unsigned core_count() { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

std::byte* allocate_pages(size_t size) {
  return static_cast<std::byte*>(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void free_pages(std::byte* pages, size_t /*size*/) { VirtualFree(pages, 0, MEM_RELEASE); }

size_t thread_stack_size() { return 1 << 20; }

// PoCL for Windows links with a library of its own.
bool finds_linker(const void* /*address*/) { return true; }

std::vector<std::string> temporary_dirs() {
  std::u8string utf8 = std::filesystem::temp_directory_path().generic_u8string();
  return {normal_path({utf8.begin(), utf8.end()})};
}

bool claim_dir(const std::string& path) { return _wmkdir(wide_path(path).c_str()) == 0; }

std::string user_cache_dir() {
  const wchar_t* dir = _wgetenv(L"LOCALAPPDATA");
  std::u8string utf8 = std::filesystem::path(dir != nullptr ? dir : L"").u8string();
  return {utf8.begin(), utf8.end()};
}

// A folder inherits its access rules, and the user's cache folder is private.
bool is_private_dir(const std::string& path) { return is_folder(path); }

bool replace_file(const std::string& path, const std::string& bytes) {
  std::filesystem::path draft = wide_path(cat({path, ".", GetCurrentThreadId()}));
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (file && MoveFileExW(draft.c_str(), wide_path(path).c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
  DeleteFileW(draft.c_str());
  return false;
}

EnvironmentGuard::EnvironmentGuard() = default;
EnvironmentGuard::~EnvironmentGuard() = default;

}  // namespace gocl::os

#endif
