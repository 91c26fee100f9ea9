// Programs kept between processes. It never fails: a bad entry is a miss, and an unwritable folder
// stays empty.
#pragma once

#include "base/file.h"
#include "program/program.h"

namespace gocl {

// GOCL_CACHE, else a folder in the user's cache. Empty if off.
inline std::string default_cache_dir() {
  std::string chosen = environment("GOCL_CACHE");
  if (!chosen.empty()) return chosen == "off" ? "" : chosen;
  std::string base = os::user_cache_dir();
  return base.empty() ? "" : join_path(base, "gocl");
}

class DiskCache {
 public:
  // `dir` is a folder, "off", or empty for the default.
  explicit DiskCache(std::string_view dir)
      : dir_(dir.empty() ? default_cache_dir() : std::string(dir == "off" ? "" : dir)) {}

  const std::string& dir() const { return dir_; }

  // Null on a miss. `may_wait` is that of Program::load.
  Program::Ptr load(const std::shared_ptr<Device>& device, const BuildSpec& spec,
                    bool may_wait = false) const {
    // An entry is native code, so a folder that others can write is not trusted.
    if (!can_hold(spec) || !os::is_private_dir(dir_)) return nullptr;
    std::string key = cat({kAnalysisVersion, spec.key()});
    std::string path = entry_path(*device, key);
    try {
      std::optional<std::string> bytes = read_file(path, kMaxBytes);
      if (!bytes) return nullptr;
      SavedProgram saved = decode_program(*bytes);
      if (saved.key != key) return nullptr;
      touch_file(path);
      return Program::load(device, std::move(saved), spec, may_wait);
    } catch (const Error& error) {
      if (error.code == GOCL_ERROR_DEVICE_LOST) throw;
      journal::note(GOCL_RECORD_WARNING, device->hardware().name, "cache entry ignored", error.message);
      return nullptr;
    }
  }

  // The entry has no binary where asking for one compiles again, or where reports quote the source. It then
  // spares only the questions about types.
  void store(const Program& program) const {
    if (!can_hold(program.spec()) || !program.is_whole()) return;  // the next process may fare better
    try {
      if (!make_private_dir(dir_)) refuse({dir_, " is not a private folder"});
      std::string key = cat({kAnalysisVersion, program.spec().key()});
      std::string path = entry_path(program.device(), key);
      const Quirks& quirks = program.device().quirks();
      bool with_binary = !quirks.binaries_are_slow && !quirks.quotes_by_line_number;
      if (!os::replace_file(path, program.save(std::move(key), with_binary))) refuse({"cannot write ", path});
      // Listing the folder costs more than a write, so the bound is enforced now and then.
      static std::atomic<unsigned> writes{0};
      if (writes++ % 16 == 0) prune_folder(dir_, is_entry_name, kMaxBytes, kMaxFiles);
    } catch (...) {
      journal::note(GOCL_RECORD_WARNING, program.device().hardware().name, "program not cached",
                    current_error().message);
    }
  }

 private:
  static constexpr uint64_t kMaxBytes = 256 << 20;
  static constexpr size_t kMaxFiles = 2048;
  // Part of every key. Raise it when gocl would derive other signatures or facts from the same source.
  static constexpr std::string_view kAnalysisVersion = "6 ";

  bool can_hold(const BuildSpec& spec) const {
    return !dir_.empty() && spec.complete && !spec.compile_only &&
           (spec.from == GOCL_FROM_SOURCE || spec.from == GOCL_FROM_SPIRV);
  }

  std::string entry_path(const Device& device, const std::string& key) const {
    char name[24];
    uint64_t hash = hash_bytes(key, hash_bytes(driver_identity(device.hardware())));
    std::snprintf(name, sizeof name, "/%016llx.bin", static_cast<unsigned long long>(hash));
    return dir_ + name;
  }

  // Drafts that a crash left behind count too.
  static bool is_entry_name(std::string_view name) {
    return name.find_first_not_of("0123456789abcdef") == 16 && name.substr(16).starts_with(".bin");
  }

  std::string dir_;
};

}  // namespace gocl
