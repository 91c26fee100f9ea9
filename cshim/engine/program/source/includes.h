// Finds a superset of the files that a source might include. Which of them it does include, how often and
// in what order is for the compiler to decide.
#pragma once

#include "program/source/bundle.h"

namespace gocl {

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
