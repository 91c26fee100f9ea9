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
#include "program/source/tokens.h"

namespace gocl {

inline constexpr size_t kMaxSourceSize = 32 << 20;  // with its includes
// A source that is no file, in messages and in its bundle.
inline constexpr const char *kNoPath = "<source>", *kSourceName = "gocl-source.cl";

// Stands in for the disk. It gives nothing for a missing file, and for a path that ends in a slash the
// folder's names, one on each line.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// A file's text as a bundle holds it, with no byte-order mark or CRLF. Refuses what no compiler could read.
std::string normalize_text(std::string_view text, const std::string& path);
// The same for a file that may be missing. One that cannot be used matters only if the compiler comes to it.
std::optional<std::string> text_or_error(const FileReader& read, const std::string& path,
                                         const std::string& shown);
inline std::string_view body_of(std::string_view text) { return text.substr(text.find('\n') + 1); }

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

// includes.cc finds a superset of the files that a source might include. Which of them it does include, how
// often and in what order is for the compiler to decide.

// The names that a text might give to #include and __has_include. Too many do no harm.
struct IncludeNames {
  bool empty() const { return literals.empty() && !computed; }

  std::set<std::string> literals;
  bool computed = false;  // a macro gives some name
};

IncludeNames find_include_names(std::string_view source);

// What macros have to make a name from: the strings and words in the directives of some texts.
struct MacroVocabulary {
  void add(std::string_view source);
  // Whether a name that a macro makes might have this file or folder in its path.
  bool can_spell(std::string_view name) const;

  std::set<std::string, std::less<>> strings, words;
  bool pastes = false, climbs = false;
};

// If set, it is told each path on the disk that gather_source looks at, whether or not anything is there.
inline std::atomic<void (*)(const char* path)> path_observer{nullptr};

struct Gathered {
  std::string text;  // a bundle, if the source might include anything
  bool reads_files = false;
  bool complete = true;  // false if the compiler might read a file that is not in the text
};

// `defines` come before the source, which is at `path` or, if that is empty, is `source` and lies in the
// working folder. A null reader means the disk.
Gathered gather_source(const std::string& defines, std::string_view source, const std::string& path,
                       const std::vector<std::string>& dirs, const FileReader& read);

}  // namespace gocl
