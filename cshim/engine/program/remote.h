// One text for a compiler that cannot read this machine's files.
//
// Each #include starts as an error that names it. The compiler reports those that it comes to, their files
// are written in their places, and it is asked again until it reports none. So it still decides every
// condition, guard and name.
#pragma once

#include "program/mirror.h"

namespace gocl {

class JoinedSource {
 public:
  explicit JoinedSource(const Mirror& mirror);

  std::string text() const {
    std::string text;
    for (const std::string& piece : pieces_) text += piece;
    return text;
  }
  // Writes in the files that the log asks for. False if it asks for none.
  bool add_reported(std::string_view log);

 private:
  using Pieces = std::list<std::string>;

  struct Site {
    Pieces::iterator piece;
    std::string folder;  // of the file that it stands in
    size_t depth;
    bool computed, done;
  };

  void add_file(Pieces::iterator before, const std::string& path, size_t depth);
  // The path of the file that `operand`, with its quotes or angles, names; empty if there is none.
  std::string find(const std::string& folder, std::string_view operand) const;

  const Mirror& mirror_;
  Pieces pieces_;
  std::vector<Site> sites_;
  size_t size_ = 0;
};

}  // namespace gocl
