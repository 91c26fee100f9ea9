// The places that #line directives give to a text's lines.
#pragma once

#include "program/source/tokens.h"

namespace gocl {

// The text as a string literal on one line.
std::string c_string(std::string_view text);
// The directive that starts a file, with its line's end.
inline std::string line_directive(std::string_view file) { return cat({"#line 1 ", c_string(file), "\n"}); }

// Some compilers ignore #line, and count the lines of the text that they were given. This puts the user's
// files and lines in their place. `text_of` gives the text that a name in the log stands for, or none.
using TextOfName = std::function<std::string_view(const std::string& name)>;
std::string apply_line_directives(std::string_view log, const TextOfName& text_of);

// A comment whose line n holds line n of each file in the source. A tool that quotes the source by line
// number alone finds the right text there.
std::string comment_by_line_number(std::string_view source);

}  // namespace gocl
