// A device's recently used programs. It alone decides which stay: a binding's index of kernels follows it.
#pragma once

#include "program/disk.h"

namespace gocl {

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
  Program::Ptr build(BuildSpec spec, const std::string& key);
  const DiskCache& disk() const { return disk_; }

 private:
  Program::Ptr load_or_compile(BuildSpec spec);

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

// On a CPU a program with images is built twice. Its inline variant takes each RGBA8 2D image as an
// InlineImage and each sampler as its mask, gives the same bytes, and runs several times faster.

// The accessors alone, beside which OpenCL's own image functions still work.
std::string inline_accessors(ImageDialect dialect);

// Nothing if the program has no 2D image, or could behave differently. A build spec that comes back may still
// fail to compile, which means the same.
std::optional<BuildSpec> inline_build_spec(const BuildSpec& original, ImageDialect dialect);

// The inline variant has only the kernels that take images, and no log that users see.
// Null wherever the inline variant might differ or cannot be built: the program then runs on real images.
Program::Ptr make_inline_variant(const std::shared_ptr<Device>& device, const Program& program,
                                 const DiskCache& disk);

}  // namespace gocl
