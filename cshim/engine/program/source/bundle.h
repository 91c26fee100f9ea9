// A source and the files that it might include, as one text. That text is the cache's key, what
// Program.Source gives and `gocl gen` embeds, and it builds anywhere, as it names no real folder.
//
// It is a run of records, each a line `#pragma gocl KIND PATH` with the text that follows it:
//
//   main     the file to compile; the first record
//   search   a folder in which includes are looked for, in order
//   folder   a folder that a path leads through
//   link     a symbolic link, whose text is its target
//   file     a file, whose text starts with a #line that gives the user's name for it
//   end      the last record, with no path
//
// Text before and after the records is compiled before and after the main file.
#pragma once

#include "base/error.h"

namespace gocl {

struct Bundle {
  std::string before{}, after{}, main{};
  std::vector<std::string> search{}, folders{};
  std::map<std::string, std::string> links{}, files{};
};

bool is_bundle(std::string_view text);
std::string write_bundle(const Bundle& bundle);
// Refuses a damaged one, and any path that could lead out of the bundle.
Bundle read_bundle(std::string_view text);

// Turns each #include that cannot succeed, as no file in the bundle has that name, into an #error.
std::string with_missing_includes_as_errors(std::string_view text);

}  // namespace gocl
