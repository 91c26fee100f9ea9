#include "program/cache.h"

#include "base/journal.h"
#include "base/os.h"
#include "program/inline_variant.h"

namespace gocl {
namespace {

constexpr size_t kMaxPrograms = 128;
constexpr size_t kMaxKeyBytes = 64 << 20;
constexpr unsigned kBuildsBetweenTrims = 32;

}  // namespace

Program::Ptr ProgramCache::get(BuildSpec spec) {
  device_->throw_if_lost();
  if (!spec.complete || spec.from == GOCL_FROM_BINARY) return make(std::move(spec));
  auto entry = std::make_shared<Entry>();
  entry->key = spec.key();
  Entries removed;  // released after the lock, as that calls the driver
  std::unique_lock lock(mutex_);
  if (auto found = by_key_.find(entry->key); found != by_key_.end()) {
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    entry = by_use_.front();
    built_.wait(lock, [&] { return entry->done; });
    if (entry->program && entry->program->has_variables()) {
      lock.unlock();
      return make(std::move(spec));
    }
    if (entry->program) device_->stats().add(&gocl_stats::cache_hits);
  } else {
    by_use_.push_front(entry);
    by_key_.emplace(entry->key, by_use_.begin());
    key_bytes_ += entry->key.size();
    lock.unlock();
    try {
      entry->program = make(std::move(spec));
    } catch (...) {
      entry->failure = std::current_exception();
    }
    lock.lock();
    entry->done = true;
    built_.notify_all();
    auto own = std::find(by_use_.begin(), by_use_.end(), entry);
    if (own != by_use_.end() && (entry->failure || entry->program->has_variables())) remove(own, removed);
    while (by_use_.size() > kMaxPrograms || (key_bytes_ > kMaxKeyBytes && by_use_.size() > 1)) {
      remove(std::prev(by_use_.end()), removed);
    }
  }
  if (entry->failure) std::rethrow_exception(entry->failure);
  return entry->program;
}

void ProgramCache::remove(Entries::iterator entry, Entries& removed) {
  key_bytes_ -= (*entry)->key.size();
  by_key_.erase((*entry)->key);
  removed.splice(removed.end(), by_use_, entry);
}

Program::Ptr ProgramCache::make(BuildSpec spec) {
  Working working(*device_);
  // Compilers scatter what they keep among what they free, so the heap spreads as programs come and go.
  if (static std::atomic<unsigned> made{0}; ++made % kBuildsBetweenTrims == 0) os::trim_heap();

  separate_variables(*device_, spec);
  Nanos start = now();
  Program::Ptr program;
  try {
    program = disk_.load(device_, spec);
    bool from_disk = program != nullptr;
    if (!from_disk) disk_.store(*(program = Program::build(device_, std::move(spec))));
    program->adopt_inline_variant(make_inline_variant(device_, *program, disk_));
    device_->stats().add(from_disk ? &gocl_stats::disk_cache_hits : &gocl_stats::builds);
    const std::string& name = device_->hardware().name;
    const gocl_program_info& info = program->info();
    journal::span(name, from_disk ? "load" : "build", 0, start, now(), 0);
    journal::note(
        GOCL_RECORD_INFO, name, from_disk ? "program loaded from the disk cache" : "program built",
        cat({info.kernel_count > 0 ? info.kernels[0].name : "no kernels",
             info.kernel_count > 1 ? " and others" : "", ", ", (now() - start) / kMillisecond, " ms"}));
  } catch (Error& error) {
    device_->diagnose(error);
    throw;
  }
  return program;
}

}  // namespace gocl
