// The names that a text might give to #include and __has_include. Too many do no harm.
#pragma once

#include "base/text.h"

namespace gocl {

struct IncludeNames {
  bool empty() const { return literals.empty() && !computed; }

  std::set<std::string> literals;
  bool computed = false;  // a macro gives some name
};

IncludeNames find_include_names(std::string_view source);

// What macros have to make a name from: the strings and words in the directives of some texts.
class MacroVocabulary {
 public:
  void add(std::string_view source);

  const std::set<std::string>& strings() const { return strings_; }
  // Whether a name that a macro makes might have this file or folder in its path.
  bool can_spell(std::string_view name) const;

 private:
  bool can_spell_word(std::string_view word) const;

  std::set<std::string> strings_;
  std::set<std::string, std::less<>> words_;
  bool pastes_ = false, climbs_ = false;
};

}  // namespace gocl
