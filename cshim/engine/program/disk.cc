#include "program/disk.h"

#include <cstdio>

#include "base/file.h"
#include "base/journal.h"
#include "base/os.h"

namespace gocl {
namespace {

constexpr uint64_t kMaxCacheBytes = 256 << 20;
constexpr size_t kMaxCacheFiles = 2048;
// Part of every key. Raise it when gocl would derive other signatures or facts from the same source.
constexpr std::string_view kAnalysisVersion = "4 ";

bool is_cacheable(const BuildSpec& spec) {
  return spec.complete && !spec.compile_only &&
         (spec.from == GOCL_FROM_SOURCE || spec.from == GOCL_FROM_SPIRV);
}

std::string entry_key(const BuildSpec& spec) { return cat({kAnalysisVersion, spec.key()}); }

std::string entry_path(const std::string& dir, const Device& device, const std::string& key) {
  char name[24];
  uint64_t hash = hash_bytes(key, hash_bytes(driver_identity(device.hardware())));
  std::snprintf(name, sizeof name, "/%016llx.bin", static_cast<unsigned long long>(hash));
  return dir + name;
}

// Drafts that a crash left behind count too.
bool is_entry_name(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == 16 && name.substr(16).starts_with(".bin");
}

}  // namespace

std::string default_cache_dir() {
  std::string_view chosen = environment("GOCL_CACHE");
  if (!chosen.empty()) return std::string(chosen == "off" ? "" : chosen);
  std::string base = os::user_cache_dir();
  return base.empty() ? "" : join_path(base, "gocl");
}

DiskCache::DiskCache(std::string_view dir)
    : dir_(dir.empty() ? default_cache_dir() : std::string(dir == "off" ? "" : dir)) {}

Program::Ptr DiskCache::load(const std::shared_ptr<Device>& device, const BuildSpec& spec) const {
  // An entry is native code, so a folder that others can write is not trusted.
  if (dir_.empty() || !is_cacheable(spec) || !os::is_private_dir(dir_)) return nullptr;
  std::string key = entry_key(spec);
  std::string path = entry_path(dir_, *device, key);
  try {
    std::optional<std::string> bytes = read_file(path, kMaxCacheBytes);
    if (!bytes) return nullptr;
    SavedProgram saved = decode_program(*bytes);
    if (saved.key != key) return nullptr;
    touch_file(path);
    return Program::load(device, std::move(saved), spec);
  } catch (const Error& error) {
    journal::note(GOCL_RECORD_WARNING, device->hardware().name, "cache entry ignored", error.message);
    return nullptr;
  }
}

void DiskCache::store(const Program& program) const {
  if (dir_.empty() || !is_cacheable(program.spec())) return;
  try {
    if (!os::make_private_dir(dir_)) refuse({dir_, " is not a private folder"});
    std::string key = entry_key(program.spec());
    std::string path = entry_path(dir_, program.device(), key);
    if (!os::replace_file(path, program.save(std::move(key), !program.device().quirks().binaries_are_slow)))
      refuse({"cannot write ", path});
    // Listing the folder costs more than a write, so the bound is enforced now and then.
    static std::atomic<unsigned> writes{0};
    if (writes++ % 16 == 0) prune_folder(dir_, is_entry_name, kMaxCacheBytes, kMaxCacheFiles);
  } catch (...) {
    journal::note(GOCL_RECORD_WARNING, program.device().hardware().name, "program not cached",
                  current_error().message);
  }
}

}  // namespace gocl
