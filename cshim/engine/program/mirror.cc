#include "program/mirror.h"

#include <cerrno>

#include "base/file.h"
#include "base/os.h"
#include "program/source/tokens.h"

namespace gocl {
namespace {

// The files lie this deep, so that an include with too many ".." finds nothing, rather than others' files.
constexpr std::string_view kDepth = "/_/_/_/_/_/_/_/_/_/_/_/_/";

bool is_one_word(std::string_view path) {
  return std::ranges::all_of(path, [](char c) { return is_word_byte(c) || contains("/.-:", {&c, 1}); });
}

// The name follows from the files, as drivers key their own caches on it: PoCL would miss under a random
// name, and NVIDIA, which does not look at includes, would serve an edited one stale under a fixed name.
std::string make_root(uint64_t hash) {
  std::vector<std::string> places = os::temporary_dirs();
  std::stable_partition(places.begin(), places.end(), is_one_word);  // PoCL 3.1 cannot take a quoted path
  for (const std::string& place : places) {
    for (unsigned taken = 0;; ++taken) {
      std::string root = cat({place, "/gocl-", hash, "-", taken});
      if (os::claim_dir(root)) return root;
      if (errno != EEXIST) break;
    }
  }
  refuse({"a source with includes needs a temporary folder, and ", places[0], " cannot be written"});
}

}  // namespace

Mirror::Mirror(std::string_view bundle)
    : bundle_(read_bundle(bundle)), root_(make_root(hash_bytes(bundle))), top_(cat({root_, kDepth})) {
  try {
    fill();
  } catch (...) {
    remove_folder(root_);
    throw;
  }
}

Mirror::~Mirror() { remove_folder(root_); }

void Mirror::fill() {
  for (const std::string& folder : bundle_.folders) make_folders(path_of(folder));
  for (const auto& [place, text] : bundle_.files) write_file(path_of(place), text);
  for (const auto& [place, target] : bundle_.links) {
    if (!make_link(path_of(place), path_of(target))) refuse({"cannot make the link ", path_of(place)});
  }
  for (size_t i = 0; const std::string& place : bundle_.search) {
    std::string folder = path_of(place);
    if (std::string link = cat({top_, "search-", i++}); !is_one_word(place) && make_link(link, folder))
      folder = link;
    append(include_flags_, {is_one_word(folder) ? " -I " + folder : cat({" -I \"", folder, "\""})});
  }
}

const std::string* Mirror::text_at(const std::string& path) const {
  std::string real = real_path(path);
  std::string top = real_path(top_) + "/";
  auto file = real.starts_with(top) ? bundle_.files.find(real.substr(top.size())) : bundle_.files.end();
  return file != bundle_.files.end() ? &file->second : nullptr;
}

std::string Mirror::source() const {
  std::string main = path_of(bundle_.main);
  bool angled = contains(main, "\"");
  return cat({bundle_.before, "\n#line 1 \"<gocl>\"\n#include ", angled ? "<" : "\"", main,
              angled ? ">" : "\"", bundle_.after});
}

}  // namespace gocl
