//go:build ignore

#include "program_disk.h"

#include <cstdio>
#include <cstdlib>
#include <list>
#include <thread>

#include "file.h"
#include "journal.h"
#include "os.h"

namespace gocl {
namespace {

constexpr uint64_t kMaxCacheBytes = 256 << 20;
constexpr size_t kMaxCacheFiles = 2048;
// Part of every key. Raise it when gocl would derive other signatures or facts from the same source.
constexpr std::string_view kAnalysisVersion = "3 ";

bool is_cacheable(const Recipe& recipe) {
  return recipe.complete && !recipe.compile_only &&
         (recipe.from == GOCL_FROM_SOURCE || recipe.from == GOCL_FROM_SPIRV);
}

std::string entry_key(const Recipe& recipe) { return cat({kAnalysisVersion, recipe.key()}); }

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

void write_entry(const std::string& dir, const Program& program) noexcept {
  try {
    if (!os::make_private_dir(dir)) refuse({dir, " is not a private folder"});
    std::string key = entry_key(program.recipe());
    std::string path = entry_path(dir, program.device(), key);
    if (!os::replace_file(path, program.save(std::move(key)))) refuse({"cannot write ", path});
    // Listing the folder costs more than a write, so the bound is enforced now and then.
    static std::atomic<unsigned> writes{0};
    if (writes++ % 16 == 0) prune_folder(dir, is_entry_name, kMaxCacheBytes, kMaxCacheFiles);
  } catch (...) {
    journal::note(GOCL_RECORD_WARNING, program.device().hardware().name, "program not cached",
                  current_error().message);
  }
}

// Writes entries on a thread of its own, when the device is idle, so that no call waits for the compiler.
class LateWriter {
 public:
  static LateWriter& get() {
    static auto* writer = new LateWriter;
    return *writer;
  }

  // A C program's exit tears the compiler down, so none may be running then. Exit first destroys its own
  // thread's variables, which makes that the one sure moment to wait.
  static void guard_exit_of_this_thread() {
    struct Guard {
      ~Guard() { get().pause_until(now() + kSecond); }  // it may be only the thread that ends
    };
    thread_local Guard guard;
  }

  void add(const std::string& dir, const Program::Ptr& program) {
    guard_exit_of_this_thread();
    std::lock_guard lock(mutex_);
    if (chores_.size() >= kMaxChores) return;
    hold_up_exit();
    if (!running_) std::thread([this] { serve(); }).detach();
    running_ = true;
    chores_.push_back({dir, program, now() + kLongestDelay, 0});
  }

  void flush(const Device& device) {
    for (std::unique_lock lock(mutex_);;) {
      written_.wait(lock, [&] {
        return writing_ == nullptr || (writing_ != &device && find(device) == chores_.end());
      });
      auto chore = find(device);
      if (chore == chores_.end()) return;
      write(chore, lock);
    }
  }

 private:
  static constexpr size_t kMaxChores = 16;
  static constexpr Nanos kLongestDelay = 30 * kSecond;
  static constexpr std::chrono::milliseconds kQuietTime{50};

  struct Chore {
    std::string dir;
    Program::Ptr program;
    Nanos due;
    uint64_t work_seen;
  };
  using Chores = std::list<Chore>;

  void pause_until(Nanos time) {
    std::unique_lock lock(mutex_);
    paused_until_ = std::max(paused_until_, time);
    written_.wait(lock, [this] { return writing_ == nullptr; });
  }

  // For an exit on any other thread. Exit handlers run newest first and the compiler registers its own as
  // it goes, so this one is registered again before each early write.
  void hold_up_exit() {
    constexpr int kMostHandlers = 256;
    if (exit_handlers_ == kMostHandlers) return;
    ++exit_handlers_;
    std::atexit([] { get().pause_until(kNever); });
  }

  Chores::iterator find(const Device& device) {
    return std::find_if(chores_.begin(), chores_.end(),
                        [&](const Chore& chore) { return &chore.program->device() == &device; });
  }

  void write(Chores::iterator chore, std::unique_lock<std::mutex>& lock) {
    hold_up_exit();
    Chores taken;
    taken.splice(taken.end(), chores_, chore);
    writing_ = &chore->program->device();
    lock.unlock();
    write_entry(chore->dir, *chore->program);
    taken.clear();
    lock.lock();
    writing_ = nullptr;
    written_.notify_all();
  }

  static bool is_ripe(Chore& chore) {
    Device& device = chore.program->device();
    uint64_t begun = device.work_begun;
    return (std::exchange(chore.work_seen, begun) == begun && device.work_ended == begun) ||
           now() > chore.due;
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (!chores_.empty() && paused_until_ != kNever) {
      auto chore = std::find_if(chores_.begin(), chores_.end(), is_ripe);
      if (chore != chores_.end() && writing_ == nullptr && now() > paused_until_) {
        write(chore, lock);
      } else {
        lock.unlock();
        std::this_thread::sleep_for(kQuietTime);
        lock.lock();
      }
    }
    running_ = false;
  }

  std::mutex mutex_;
  std::condition_variable written_;
  Chores chores_;
  const Device* writing_ = nullptr;
  int exit_handlers_ = 0;
  Nanos paused_until_ = 0;
  bool running_ = false;
};

}  // namespace

std::string default_cache_dir() {
  std::string_view chosen = environment("GOCL_CACHE");
  if (!chosen.empty()) return std::string(chosen == "off" ? "" : chosen);
  std::string base = os::user_cache_dir();
  return base.empty() ? "" : join_path(base, "gocl");
}

DiskCache::DiskCache(std::string_view dir)
    : dir_(dir.empty() ? default_cache_dir() : std::string(dir == "off" ? "" : dir)) {
  if (!dir_.empty()) LateWriter::guard_exit_of_this_thread();
}

Program::Ptr DiskCache::load(const std::shared_ptr<Device>& device, const Recipe& recipe) const {
  // An entry is native code, so a folder that others can write is not trusted.
  if (dir_.empty() || !is_cacheable(recipe) || !os::is_private_dir(dir_)) return nullptr;
  std::string key = entry_key(recipe);
  std::string path = entry_path(dir_, *device, key);
  try {
    std::optional<std::string> bytes = read_file(path, kMaxCacheBytes);
    if (!bytes) return nullptr;
    SavedProgram saved = decode_program(*bytes);
    if (saved.key != key) return nullptr;
    touch_file(path);
    return Program::load(device, std::move(saved), recipe);
  } catch (const Error& error) {
    journal::note(GOCL_RECORD_WARNING, device->hardware().name, "cache entry ignored", error.message);
    return nullptr;
  }
}

void DiskCache::store(const Program::Ptr& program) const {
  if (dir_.empty() || !is_cacheable(program->recipe())) return;
  if (program->device().quirks().binaries_are_slow) {
    LateWriter::get().add(dir_, program);
  } else {
    write_entry(dir_, *program);
  }
}

void DiskCache::flush(const Device& device) { LateWriter::get().flush(device); }

}  // namespace gocl
