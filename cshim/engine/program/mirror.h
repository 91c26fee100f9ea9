// A bundle's files in a private folder, for a compiler to read. The compiler then sees just the bytes that
// the cache's key was made from, under paths that survive any driver's option parser.
#pragma once

#include <cerrno>

#include "base/file.h"
#include "base/os.h"
#include "program/source/bundle.h"

namespace gocl {

class Mirror : NonCopyable {
 public:
  explicit Mirror(std::string_view bundle)
      : bundle_(read_bundle(bundle)), root_{make_root(hash_bytes(bundle))} {
    for (const std::string& folder : bundle_.folders) make_folders(path_of(folder));
    for (const auto& [place, text] : bundle_.files) write_file(path_of(place), text);
    for (const auto& [place, target] : bundle_.links) {
      if (!make_link(path_of(place), path_of(target)))
        imitate_link(path_of(""), place, target, bundle_.files);
    }
    for (const std::string& place : bundle_.search) {
      std::string folder = plain_path(place, "");
      append(include_flags_, {is_one_word(folder) ? " -I " + folder : cat({" -I \"", folder, "\""})});
    }
    std::string home = folder_of(bundle_.main);
    main_ = cat({plain_path(home, ""), "/", file_name(plain_path(bundle_.main, home + "/"))});
  }

  const Bundle& bundle() const { return bundle_; }
  // Where a path of the bundle lies. The files lie deep, so that an include with too many ".." finds nothing,
  // rather than others' files.
  std::string path_of(std::string_view place) const {
    return cat({root_.path, "/_/_/_/_/_/_/_/_/_/_/_/_/", place});
  }
  // A folder with no file in it or near it.
  std::string empty_folder() const { return path_of(""); }

  // The text of the file that a path leads to; empty if it is not in the mirror.
  std::string_view text_at(const std::string& path) const {
    std::string real = real_path(path), top = real_path(empty_folder()) + "/";
    auto file = real.starts_with(top) ? bundle_.files.find(real.substr(top.size())) : bundle_.files.end();
    return file != bundle_.files.end() ? file->second : std::string_view();
  }

  // Whether the working folder has a file under one of the names, other than what the search finds here.
  bool is_hidden_by_working_folder() const {
    std::set<std::string> names = find_include_names(bundle_.before + bundle_.after).literals;
    for (const auto& [place, text] : bundle_.files) {
      names.merge(find_include_names(text).literals);
      for (const std::string& folder : bundle_.search) {
        if (place.starts_with(folder + "/")) names.insert(place.substr(folder.size() + 1));  // for macros
      }
    }
    return std::ranges::any_of(names, [&](const std::string& name) {
      std::optional<std::string> other = is_folder(name) ? std::nullopt : text_or_error(nullptr, name, name);
      if (!other || is_absolute(name)) return false;
      for (const std::string& folder : bundle_.search) {
        std::string_view own = text_at(cat({path_of(folder), "/", name}));
        if (!own.empty()) return body_of(own) != body_of(*other);
      }
      return true;
    });
  }

  // What to give the compiler.
  std::string source() const {
    return cat({bundle_.before, "\n#line 1 \"<gocl>\"\n#include \"", main_, "\"", bundle_.after});
  }
  const std::string& include_flags() const { return include_flags_; }

 private:
  struct Root {
    ~Root() { remove_folder(path); }
    const std::string path;
  };

  static bool is_one_word(std::string_view path) {
    return std::ranges::all_of(path, [](char c) { return is_word_byte(c) || "/.-:"sv.contains({&c, 1}); });
  }

  // The name follows from the files, as drivers key their own caches on it: PoCL would miss under a random
  // name, and NVIDIA, which does not look at includes, would serve an edited one stale under a fixed name.
  static std::string make_root(uint64_t hash) {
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

  // A place with an odd name is reached by a link in `folder`, where the system makes one.
  std::string plain_path(const std::string& place, const std::string& folder) {
    std::string link = path_of(cat({folder, "gocl-plain-", ++links_}));
    return !is_one_word(place) && make_link(link, path_of(place)) ? link : path_of(place);
  }

  Bundle bundle_;
  Root root_;
  std::string main_, include_flags_;
  int links_ = 0;
};

}  // namespace gocl
