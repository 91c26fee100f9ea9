// The places that #line directives give to a text's lines.
#pragma once

#include "base/text.h"

namespace gocl {

// The text as a string literal on one line.
std::string c_string(std::string_view text);
// The directive, with its line's end.
std::string line_directive(uint64_t line, std::string_view file);

// Some compilers ignore #line, and count the lines of the text that they were given. This puts the user's
// files and lines in their place. `text_of` gives the text that a name in the log stands for, or none.
using TextOfName = std::function<std::string_view(const std::string& name)>;
std::string apply_line_directives(std::string_view log, const TextOfName& text_of);

// A comment whose line n holds line n of each file in the source. A tool that quotes the source by line
// number alone finds the right text there.
std::string comment_by_line_number(std::string_view source);

}  // namespace gocl
