// A device's recently used programs. It alone decides which stay: a binding's index of kernels follows it.
#pragma once

#include "program/disk.h"

namespace gocl {

class ProgramCache {
 public:
  ProgramCache(std::shared_ptr<Device> device, std::string_view disk_dir)
      : device_(std::move(device)), disk_(device_->plain_only ? "off" : disk_dir) {}

  // Null on a miss. If a build of that key has failed `since` then, it throws that failure.
  Program::Ptr find(const std::string& key, Nanos since);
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

}  // namespace gocl
