// A bundle's files in a private folder, for a compiler to read. The compiler then sees just the bytes that
// the cache's key was made from, under paths that survive any driver's option parser.
#pragma once

#include "program/source/bundle.h"

namespace gocl {

class Mirror {
 public:
  explicit Mirror(std::string_view bundle);
  ~Mirror();
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  const Bundle& bundle() const { return bundle_; }
  // Where a path of the bundle lies.
  std::string path_of(const std::string& place) const { return top_ + place; }
  // The text of the file that a path leads to; null if it is not in the mirror.
  const std::string* text_at(const std::string& path) const;

  // What to give the compiler.
  std::string source() const;
  const std::string& include_flags() const { return include_flags_; }
  // A folder with no file in it or near it.
  const std::string& empty_folder() const { return top_; }

 private:
  void fill();

  Bundle bundle_;
  std::string root_, top_, include_flags_;
};

}  // namespace gocl
