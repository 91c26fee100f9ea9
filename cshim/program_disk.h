// Programs kept between processes. It never fails: a bad entry is a miss, and an unwritable folder
// stays empty.
#pragma once

#include "program.h"

namespace gocl {

// GOCL_CACHE, else a folder in the user's cache. Empty if off.
std::string default_cache_dir();

class DiskCache {
 public:
  // `dir` is a folder, "off", or empty for the default.
  explicit DiskCache(std::string_view dir);

  const std::string& dir() const { return dir_; }
  // Null on a miss.
  Program::Ptr load(const std::shared_ptr<Device>& device, const Recipe& recipe) const;
  // Where making a binary is slow, that waits for a quiet moment on another thread.
  void store(const Program::Ptr& program) const;
  // Writes what store has put off for the device.
  static void flush(const Device& device);

 private:
  std::string dir_;
};

}  // namespace gocl
