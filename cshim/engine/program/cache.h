// A device's recently used programs, with their inline variants.
#pragma once

#include "program/inline_variant.h"

namespace gocl {

// It alone decides which programs stay: a binding's index of kernels follows it.
class ProgramCache {
 public:
  ProgramCache(std::shared_ptr<Device> device, std::string_view disk_dir)
      : device_(std::move(device)), disk_(device_->plain_only ? "off" : disk_dir) {}

  // Null on a miss. If a build of that key has failed `since` then, it throws that failure.
  Program::Ptr find(const std::string& key, Nanos since) {
    std::lock_guard lock(mutex_);
    if (failed_at_ > since && failed_key_ == key) throw Error(failure_);
    auto found = by_key_.find(key);
    if (found == by_key_.end()) return nullptr;
    device_->stats().add(&gocl_stats::cache_hits);
    found->second->was_used = true;
    return found->second;
  }

  // Builds the program and, unless it has variables or `key` is empty, keeps it.
  Program::Ptr build(BuildSpec spec, const std::string& key) try {
    Program::Ptr program = load_or_compile(std::move(spec));
    if (key.empty() || program->has_variables()) return program;
    std::vector<Program::Ptr> evicted;  // released after the lock, as that calls the driver
    std::lock_guard lock(mutex_);
    key_bytes_ += key.size();
    for (size_t spared = 0;
         !by_age_.empty() && (by_age_.size() >= kMaxPrograms || key_bytes_ > kMaxKeyBytes);) {
      auto oldest = by_key_.find(*by_age_.front());
      by_age_.pop_front();
      if (oldest->second->was_used.exchange(false) && ++spared < kMaxPrograms) {
        by_age_.push_back(&oldest->first);
        continue;
      }
      evicted.emplace_back(oldest->second)->is_cached = false;
      key_bytes_ -= oldest->first.size();
      by_key_.erase(oldest);
    }
    by_age_.push_back(&by_key_.emplace(key, program).first->first);
    program->is_cached = true;
    return program;
  } catch (const Error& error) {
    std::lock_guard lock(mutex_);
    if (error.code == GOCL_ERROR_BUILD && !key.empty())
      std::tie(failed_key_, failure_, failed_at_) = std::tuple(key, error, now());
    throw;
  }

  const DiskCache& disk() const { return disk_; }

 private:
  static constexpr size_t kMaxPrograms = 128;
  static constexpr size_t kMaxKeyBytes = 64 << 20;
  static constexpr unsigned kBuildsBetweenTrims = 32;

  Program::Ptr load_or_compile(BuildSpec spec) {
    // Compilers scatter what they keep among what they free, so the heap spreads as programs come and go.
    if (static std::atomic<unsigned> made{0}; ++made % kBuildsBetweenTrims == 0) os::trim_heap();
    separate_variables(*device_, spec);
    Nanos start = now();
    Program::Ptr program = disk_.load(device_, spec);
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
    return program;
  }

  std::shared_ptr<Device> device_;
  DiskCache disk_;
  std::mutex mutex_;
  std::unordered_map<std::string, Program::Ptr> by_key_;
  std::list<const std::string*> by_age_;  // the next to go first
  size_t key_bytes_ = 0;
  std::string failed_key_;
  Error failure_;
  Nanos failed_at_ = 0;
};

}  // namespace gocl
