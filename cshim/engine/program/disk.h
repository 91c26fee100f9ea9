// Programs kept between processes. It never fails: a bad entry is a miss, and an unwritable folder
// stays empty.
#pragma once

#include "program/program.h"

namespace gocl {

// GOCL_CACHE, else a folder in the user's cache. Empty if off.
std::string default_cache_dir();

class DiskCache {
 public:
  // `dir` is a folder, "off", or empty for the default.
  explicit DiskCache(std::string_view dir);

  const std::string& dir() const { return dir_; }
  // Null on a miss.
  Program::Ptr load(const std::shared_ptr<Device>& device, const BuildSpec& spec) const;
  // Where asking for a binary compiles again, the entry has none. It then spares only the questions about
  // types, and the driver's own cache does the rest.
  void store(const Program& program) const;

 private:
  std::string dir_;
};

}  // namespace gocl
