// A device's recently used programs.
#pragma once

#include "program/disk.h"

namespace gocl {

class ProgramCache {
 public:
  ProgramCache(std::shared_ptr<Device> device, std::string_view disk_dir)
      : device_(std::move(device)), disk_(device_->plain_only ? "off" : disk_dir) {}

  // Callers that miss together share one build. No lock is held while it runs. A program with
  // variables is never shared.
  Program::Ptr get(BuildSpec spec);
  const DiskCache& disk() const { return disk_; }

 private:
  struct Entry {
    std::string key;
    bool done = false;
    Program::Ptr program;
    std::exception_ptr failure;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  Program::Ptr make(BuildSpec spec);
  void remove(Entries::iterator entry, Entries& removed);

  std::shared_ptr<Device> device_;
  DiskCache disk_;
  std::mutex mutex_;
  std::condition_variable built_;
  Entries by_use_;  // the latest first
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
  size_t key_bytes_ = 0;
};

}  // namespace gocl
