#include "program/source/bundle.h"

#include <filesystem>

#include "base/file.h"

namespace gocl {
namespace {

// Whether the compiler can come to no other text than the bundle's.
bool is_complete(const Bundle& bundle) {
  auto is_literal = [](const auto& file) { return !find_include_names(file.second).computed; };
  return !find_include_names(bundle.before + bundle.after).computed &&
         std::ranges::all_of(bundle.files, is_literal);
}

void observe(const FileReader& read, const std::string& path) {
  if (auto* observer = path_observer.load(); observer != nullptr && !read) observer(path.c_str());
}

// A file or folder by its path with no links in it, and by the user's.
struct Named {
  std::string real, shown;
};

// Looks each name up in every folder in which a compiler might, and notes what it passes on the way.
class Gatherer {
 public:
  explicit Gatherer(const FileReader& read) : read_(read) {}

  // The source may include the main file of `inner`, which the result holds too.
  Bundle run(const std::string& defines, std::string main, const std::string& path,
             const std::vector<std::string>& dirs, Bundle inner) {
    Named home = named(folder_of(path));
    for (const std::string& dir : dirs) search_.push_back(named(dir));
    search_.push_back(home);
    for (const Named& folder : search_) folders_.insert(folder.real);
    std::string entry = join_path(home.real, path.empty() ? kSourceName : file_name(path));
    keep(follow(entry, links_), std::move(main), home);
    vocabulary_.add(defines);
    computed_ = !find_include_names(defines).empty();
    for (size_t next = 0; next < found_.size(); ++next) {
      scan(found_[next].first, found_[next].second);
      if (computed_ && next + 1 == found_.size()) look_up_computed_names();
    }
    return bundle_of(defines, entry, std::move(inner));
  }

 private:
  // A reader has no links.
  std::string resolve(const std::string& path) const { return read_ ? normal_path(path) : real_path(path); }
  Named named(const std::string& path) const { return {resolve(path), path}; }

  std::string follow(const std::string& path, std::map<std::string, std::string>& links) const {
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
    if (noted_.emplace(real, folder.real).second) found_.emplace_back(real, folder);
  }

  void scan(const std::string& file, const Named& folder) {
    IncludeNames names = find_include_names(files_.at(file));
    computed_ = computed_ || names.computed;
    for (const std::string& name : names.literals) {
      if (is_absolute(name) && make_relative(name, files_.at(file))) continue;
      look_up(folder, name);
      for (const Named& dir : search_) look_up(dir, name);
    }
  }

  // An absolute path would lead the compiler past the bundle, so the text reaches its folder by a link.
  bool make_relative(const std::string& name, std::string& text) {
    Named folder = named(folder_of(name));
    if (!look_up(folder, file_name(name))) return false;
    std::string link = cat({"gocl-link-", hash_bytes(folder_of(name))});
    links_[join_path(search_.back().real, link)] = folder.real;
    text = replace_all(text, cat({"\"", name, "\""}), cat({"\"", link, "/", file_name(name), "\""}),
                       text.find('\n'));
    text = replace_all(text, cat({"<", name, ">"}), cat({"<", link, "/", file_name(name), ">"}));
    return true;
  }

  // False if there is no such file.
  bool look_up(const Named& from, const std::string& name) {
    auto [known, is_new] = looked_up_.try_emplace({from.real, name}, false);
    if (!is_new || name.ends_with('/') || is_absolute(name)) return known->second;
    observe(read_, cat({from.real, "/", name}));
    std::map<std::string, std::string> links;
    std::vector<std::string> passed;
    std::string real = from.real;
    for (const std::string& part : path_parts(name)) {
      if (!read_ && !is_folder(real)) return false;
      passed.push_back(real);
      real = follow(join_path(real, part), links);
    }
    if (passed.empty() || (!read_ && is_folder(real))) return false;
    std::string shown = join_path(from.shown, name);
    if (resolve(shown) != real) shown = real;
    std::optional<std::string> text = files_.contains(real) ? "" : text_or_error(read_, real, shown);
    if (!text) return false;
    // Hard links are one file to `#pragma once`.
    const std::string& twin = by_body_.try_emplace(hash_bytes(body_of(*text)), real).first->second;
    std::error_code ignored;
    if (!read_ && !text->empty() && twin != real && std::filesystem::equivalent(twin, real, ignored)) {
      links[real] = twin;
      folders_.insert(parent_path(std::exchange(real, twin)));
    }
    folders_.insert(passed.begin(), passed.end());
    links_.merge(links);
    keep(real, std::move(*text), {passed.back(), parent_path(shown)});
    return known->second = true;
  }

  void look_up_computed_names() {
    std::map<std::string, Named> starts;
    for (const Named& folder : search_) starts.try_emplace(folder.real, folder);
    for (const auto& [file, folder] : found_) starts.try_emplace(folder.real, folder);
    for (const auto& [real, start] : starts) {
      for (const std::string& name : std::set(vocabulary_.strings)) {
        // The compiler reads an absolute path itself, but looks in the bundle for what that includes.
        is_absolute(name) ? look_up(named(folder_of(name)), file_name(name)) : look_up(start, name);
      }
      std::set<std::string> listed;
      look_up_spellable(start, "", "", listed);
    }
  }

  // A folder is listed once for each `link` that was the last on the way to it, so that all are noted.
  void look_up_spellable(const Named& start, const std::string& prefix, const std::string& link,
                         std::set<std::string>& listed) {
    constexpr size_t kLongestPrefix = 256;
    std::string folder = resolve(start.real + "/" + prefix + ".");
    if (prefix.size() > kLongestPrefix || !listed.insert(cat({folder, "\n", link})).second) return;
    observe(read_, folder);
    std::string names = read_ ? read_(folder + "/").value_or("") : list_folder(folder);
    if (!names.empty()) names += "\n..";
    for (std::string_view name : split(names, '\n')) {
      if (!vocabulary_.can_spell(name) || look_up(start, cat({prefix, name}))) continue;
      std::string path = join_path(folder, std::string(name));
      look_up_spellable(start, cat({prefix, name, "/"}), resolve(path) != path ? path : link, listed);
    }
  }

  // Folders that no path leads out of get numbers for names, so the bundle is the same in every checkout.
  std::string place_of(const std::string& path) {
    std::string parent = parent_path(path);
    bool is_top = folders_.contains(path) && (parent == path || !folders_.contains(parent));
    if (is_top) return cat({"gocl-", tops_.try_emplace(path, first_top_ + tops_.size()).first->second});
    std::string name = file_name(path);
    return cat({place_of(parent), "/", name == "." || name == ".." ? "gocl-up" : name});
  }

  Bundle bundle_of(const std::string& defines, const std::string& entry, Bundle bundle) {
    for (const auto& [path, text] : files_) folders_.insert(parent_path(path));
    first_top_ = bundle.folders.size();
    std::string inner_top = bundle.main.substr(0, bundle.main.find('/'));
    bundle.before = defines;
    bundle.after = "";
    bundle.main = place_of(entry);
    if (!inner_top.empty()) bundle.links[cat({folder_of(bundle.main), "/", inner_top})] = inner_top;
    for (const Named& dir : search_) bundle.search.push_back(place_of(dir.real));
    for (const std::string& folder : folders_) bundle.folders.push_back(place_of(folder));
    std::ranges::sort(bundle.folders);
    for (const auto& [path, target] : links_) bundle.links[place_of(path)] = place_of(target);
    for (auto& [path, text] : files_) bundle.files[place_of(path)] = std::move(text);
    return bundle;
  }

  const FileReader& read_;
  std::vector<Named> search_;
  std::set<std::string> folders_;
  std::map<std::string, std::string> links_, files_;
  std::map<std::string, size_t> tops_;
  std::map<std::pair<std::string, std::string>, bool> looked_up_;
  std::map<uint64_t, std::string> by_body_;
  std::deque<std::pair<std::string, Named>> found_;      // each file with a folder in which it lies
  std::set<std::pair<std::string, std::string>> noted_;  // the same, to look in
  MacroVocabulary vocabulary_;
  size_t size_ = 0, first_top_ = 0;
  bool computed_ = false;
};

}  // namespace

Gathered gather_source(const std::string& defines, std::string_view source, const std::string& path,
                       const std::vector<std::string>& dirs, const FileReader& read) {
  std::optional<std::string> file;
  if (!path.empty()) {
    observe(read, path);
    file = read ? read(normal_path(path)) : read_file(path, kMaxSourceSize);
    if (!file) refuse({"cannot read ", path, ": no such file"});
  }
  std::string main = normalize_text(file ? *file : source, path.empty() ? kNoPath : normal_path(path));
  Bundle inner = is_bundle(main) ? read_bundle(main) : Bundle{.before = main};
  if (find_include_names(defines + inner.before + inner.after).empty()) {
    bool complete = inner.main.empty() || is_complete(inner);
    return {defines + main, file || !complete, complete};
  }
  if (!inner.main.empty()) main = cat({inner.before, "\n#include \"", inner.main, "\"", inner.after});
  Bundle bundle = Gatherer(read).run(defines, std::move(main), path, dirs, std::move(inner));
  return {write_bundle(bundle), true, is_complete(bundle)};
}

}  // namespace gocl
