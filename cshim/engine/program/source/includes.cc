#include "program/source/includes.h"

#include <deque>

#include "base/file.h"
#include "program/source/include_names.h"
#include "program/source/lines.h"

namespace gocl {
namespace {

std::string normalize_text(std::string_view text, const std::string& path) {
  if (text.size() > kMaxSourceSize)
    refuse({path, " has ", text.size(), " bytes; the limit is ", kMaxSourceSize});
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse({path, " is UTF-16; save it as UTF-8"});
  if (size_t at = text.find('\0'); at != text.npos) {
    refuse({path, " has a NUL byte on line ", 1 + std::count(text.begin(), text.begin() + at, '\n'),
            "; remove it"});
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return cat({line_directive(1, path), replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\n"});
}

// A file or folder by its path with no links in it, and by the user's.
struct Named {
  std::string real, shown;
};

// Looks each name up in every folder in which a compiler might, and notes what it passes on the way.
class Gatherer {
 public:
  explicit Gatherer(const FileReader& read) : read_(read) {}

  std::optional<std::string> read(const std::string& path) const {
    return read_ ? read_(path) : read_file(path, kMaxSourceSize);
  }

  Gathered run(const std::string& defines, std::string main, const std::string& path,
               const std::vector<std::string>& dirs) {
    Named home = named(folder_of(path));
    for (const std::string& dir : dirs) search_.push_back(named(dir));
    search_.push_back(home);
    for (const Named& folder : search_) folders_.insert(folder.real);
    std::string entry = join_path(home.real, path.empty() ? "gocl-source.cl" : file_name(path));
    keep(follow(entry, links_), std::move(main), home);
    vocabulary_.add(defines);
    computed_ = !find_include_names(defines).empty();
    do {
      while (!unscanned_.empty()) scan_next();
      if (computed_) look_up_computed_names();
    } while (!unscanned_.empty());
    return {write_bundle(bundle_of(defines, entry)), true, complete_ && !computed_};
  }

 private:
  using Links = std::map<std::string, std::string>;

  // A reader has no links.
  std::string resolve(const std::string& path) const { return read_ ? normal_path(path) : real_path(path); }
  Named named(const std::string& path) const { return {resolve(path), path}; }

  std::string follow(const std::string& path, Links& links) const {
    std::string real = resolve(path);
    if (real != path) links[path] = real;
    return real;
  }

  void keep(const std::string& real, std::string&& text, const Named& folder) {
    if (auto [file, is_new] = files_.try_emplace(real, std::move(text)); is_new) {
      size_ += real.size() + file->second.size();
      vocabulary_.add(file->second);
    }
    if (size_ > kMaxSourceSize + 8192)
      refuse({"the source with its includes is over ", kMaxSourceSize, " bytes"});
    // Through a link, one file lies in several folders.
    if (scanned_.emplace(real, folder.real).second) unscanned_.emplace_back(real, folder);
    homes_.try_emplace(folder.real, folder);
  }

  void scan_next() {
    auto [file, folder] = unscanned_.front();
    unscanned_.pop_front();
    IncludeNames names = find_include_names(files_.at(file));
    computed_ = computed_ || names.computed;
    for (const std::string& name : names.literals) {
      if (is_absolute(name) && make_relative(name, files_.at(file))) continue;
      std::vector<const std::string*> found{look_up(folder, name)};
      for (const Named& dir : search_) found.push_back(look_up(dir, name));
      if (is_also_in_working_folder(name, found)) complete_ = false;
    }
  }

  // An absolute path would lead the compiler past the bundle, so the text reaches its folder by a link.
  bool make_relative(const std::string& name, std::string& text) {
    Named folder = named(folder_of(name));
    if (look_up(folder, file_name(name)) == nullptr) return false;
    std::string link = cat({"gocl-link-", hash_bytes(folder_of(name))});
    links_[join_path(search_.back().real, link)] = folder.real;
    text = replace_all(text, cat({"\"", name, "\""}), cat({"\"", link, "/", file_name(name), "\""}),
                       text.find('\n'));
    text = replace_all(text, cat({"<", name, ">"}), cat({"<", link, "/", file_name(name), ">"}));
    return true;
  }

  // Some compilers look there unasked.
  static bool is_also_in_working_folder(const std::string& name,
                                        const std::vector<const std::string*>& found) {
    if (is_folder(name)) return false;
    std::optional<std::string> text = text_or_error(name, [&] { return read_file(name, kMaxSourceSize); });
    auto body = [](std::string_view file) { return file.substr(file.find('\n')); };
    return text && std::ranges::none_of(
                       found, [&](const std::string* file) { return file && body(*file) == body(*text); });
  }

  // A file that cannot be used matters only if the compiler comes to it.
  template <class Read>
  static std::optional<std::string> text_or_error(const std::string& shown, Read read) {
    try {
      std::optional<std::string> bytes = read();
      return bytes ? std::optional(normalize_text(*bytes, shown)) : std::nullopt;
    } catch (const Error& error) {
      return cat({line_directive(1, shown), "#error ", c_string(error.message), "\n"});
    }
  }

  // Null if there is no such file.
  const std::string* look_up(const Named& from, const std::string& name) {
    auto [known, is_new] = looked_up_.try_emplace({from.real, name}, nullptr);
    if (!is_new || name.ends_with('/') || is_absolute(name)) return known->second;
    Links links;
    std::vector<std::string> passed;
    std::string real = from.real;
    for (const std::string& part : path_parts(name)) {
      if (!read_ && !is_folder(real)) return nullptr;
      passed.push_back(real);
      real = follow(join_path(real, part), links);
    }
    if (passed.empty() || (!read_ && is_folder(real))) return nullptr;
    std::string shown = join_path(from.shown, name);
    if (resolve(shown) != real) shown = real;
    std::optional<std::string> text =
        files_.contains(real) ? "" : text_or_error(shown, [&] { return read(real); });
    if (!text) return nullptr;
    folders_.insert(passed.begin(), passed.end());
    links_.merge(links);
    keep(real, std::move(*text), {passed.back(), parent_path(shown)});
    return known->second = &files_.at(real);
  }

  void look_up_computed_names() {
    std::vector<Named> starts = search_;
    for (const auto& [real, folder] : homes_) starts.push_back(folder);
    for (const Named& start : starts) {
      for (const std::string& name : std::set(vocabulary_.strings())) look_up(start, name);
      std::set<std::string> listed;
      look_up_spellable(start, "", listed);
    }
  }

  void look_up_spellable(const Named& start, const std::string& prefix, std::set<std::string>& listed) {
    constexpr size_t kLongestPrefix = 256;
    std::string folder = resolve(start.real + "/" + prefix + ".");
    if (prefix.size() > kLongestPrefix || !listed.insert(folder).second) return;
    std::string names = read_ ? read_(folder + "/").value_or("") : list_folder(folder);
    if (!names.empty()) names += "\n..";
    for (std::string_view name : split(names, '\n')) {
      if (vocabulary_.can_spell(name) && look_up(start, cat({prefix, name})) == nullptr)
        look_up_spellable(start, cat({prefix, name, "/"}), listed);
    }
  }

  // Folders that no path leads out of get numbers for names, so the bundle is the same in every checkout.
  std::string place_of(const std::string& path) {
    std::string parent = parent_path(path);
    bool is_top = folders_.contains(path) && (parent == path || !folders_.contains(parent));
    if (is_top) return cat({"gocl-", tops_.try_emplace(path, tops_.size()).first->second});
    std::string name = file_name(path);
    return cat({place_of(parent), "/", name == "." || name == ".." ? "gocl-up" : name});
  }

  Bundle bundle_of(const std::string& defines, const std::string& entry) {
    for (const auto& [path, text] : files_) folders_.insert(parent_path(path));
    Bundle bundle;
    bundle.before = defines;
    bundle.main = place_of(entry);
    for (const Named& dir : search_) bundle.search.push_back(place_of(dir.real));
    for (const std::string& folder : folders_) bundle.folders.push_back(place_of(folder));
    std::ranges::sort(bundle.folders);
    for (const auto& [path, target] : links_) bundle.links[place_of(path)] = place_of(target);
    for (auto& [path, text] : files_) bundle.files[place_of(path)] = std::move(text);
    return bundle;
  }

  const FileReader& read_;
  std::vector<Named> search_;
  std::map<std::string, Named> homes_;  // the folders in which files lie
  std::set<std::string> folders_;
  Links links_;
  std::map<std::string, std::string> files_;
  std::map<std::string, size_t> tops_;
  std::map<std::pair<std::string, std::string>, const std::string*> looked_up_;
  std::set<std::pair<std::string, std::string>> scanned_;
  std::deque<std::pair<std::string, Named>> unscanned_;
  MacroVocabulary vocabulary_;
  size_t size_ = 0;
  bool computed_ = false, complete_ = true;
};

}  // namespace

Gathered gather_source(const std::string& defines, std::string_view source, const std::string& path,
                       const std::vector<std::string>& dirs, const FileReader& read) {
  Gatherer gatherer(read);
  std::optional<std::string> file =
      path.empty() ? std::nullopt : gatherer.read(read ? normal_path(path) : path);
  if (!path.empty() && !file) refuse({"cannot read ", path, ": no such file"});
  std::string main = normalize_text(file ? *file : source, path.empty() ? "<source>" : normal_path(path));
  IncludeNames names = find_include_names(defines + main);
  if (!names.empty() && !is_bundle(main)) return gatherer.run(defines, std::move(main), path, dirs);
  return {defines + main, file.has_value(),
          !names.computed && std::ranges::none_of(names.literals, is_absolute)};
}

}  // namespace gocl
