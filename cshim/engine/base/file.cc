#include "base/file.h"

#include <fstream>

#include "base/error.h"
#include "base/native_path.h"
#include "base/os.h"

namespace gocl {
namespace {

namespace fs = std::filesystem;

thread_local std::error_code ignored;  // for the calls whose failure needs no answer

}  // namespace

std::optional<std::string> read_file(const std::string& path, uint64_t limit) {
  std::error_code error;
  uint64_t size = fs::file_size(native_path(path), error);
  if (error == std::errc::permission_denied || error == std::errc::is_a_directory)
    refuse({"cannot read ", path, ": ", error.message()});
  if (error) return std::nullopt;
  if (size > limit) refuse({path, " has ", size, " bytes; the limit is ", limit});
  std::string bytes(size, '\0');
  std::ifstream file(native_path(path), std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) refuse({"cannot read ", path});
  return bytes;
}

void touch_file(const std::string& path) {
  fs::last_write_time(native_path(path), fs::file_time_type::clock::now(), ignored);
}

void prune_folder(const std::string& path, bool (*is_ours)(std::string_view name), uint64_t max_bytes,
                  size_t max_files) {
  std::error_code gone;  // other processes prune too
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(native_path(path), gone)) {
    if (is_ours(utf8_path(entry.path().filename()))) newest_first.emplace(entry.last_write_time(gone), entry);
  }
  for (uint64_t total = 0, kept = 0; const auto& [time, file] : newest_first) {
    uint64_t size = fs::file_size(file, gone);
    total += gone ? 0 : size;
    if (total > max_bytes || ++kept > max_files) fs::remove(file, gone);
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream file(native_path(path), std::ios::binary);
  if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
    refuse({"cannot write ", path});
}

void make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(native_path(path), error);
  if (error) refuse({"cannot make ", path, ": ", error.message()});
}

bool make_private_dir(const std::string& path) {
  for (fs::path folder; const fs::path& part : native_path(path)) os::claim_dir(utf8_path(folder /= part));
  return os::is_private_dir(path);
}

bool make_link([[maybe_unused]] const std::string& path, [[maybe_unused]] const std::string& target) {
#ifdef _WIN32
  return false;  // it takes a privilege, and ".." would not lead to the target's parent
#else
  std::error_code error;
  fs::create_symlink(target, path, error);
  return !error;
#endif
}

void imitate_link(const std::string& root, const std::string& place, const std::string& target,
                  const std::map<std::string, std::string>& files) {
  std::error_code error;
  if (files.contains(target))
    fs::create_hard_link(native_path(root + target), native_path(root + place), error);
  if (error) refuse({"cannot make the link ", root, place, ": ", error.message()});
  for (const auto& [file, text] : files) {
    if (!file.starts_with(target + "/")) continue;
    std::string path = cat({root, place, file.substr(target.size())});
    make_folders(folder_of(path));
    write_file(path, cat({"#include \"", root, file, "\"\n"}));
  }
}

void remove_folder(const std::string& path) { fs::remove_all(native_path(path), ignored); }

bool is_folder(const std::string& path) { return fs::is_directory(native_path(path), ignored); }

std::string list_folder(const std::string& path) {
  std::string names;
  for (const fs::directory_entry& entry : fs::directory_iterator(native_path(path), ignored))
    append(names, {utf8_path(entry.path().filename()), "\n"});
  return names;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(native_path(path), error), error);
  return normal_path(error ? path : utf8_path(real));
}

std::string normal_path(const std::string& path) {
  fs::path normal = native_path(path).lexically_normal();
  return normal.empty() ? "." : utf8_path(normal.has_filename() ? normal : normal.parent_path());
}

std::string join_path(const std::string& dir, const std::string& name) {
  return normal_path(utf8_path(native_path(dir) / native_path(name)));
}

std::string parent_path(const std::string& path) { return join_path(path, ".."); }

std::string folder_of(const std::string& path) {
  fs::path folder = native_path(path).parent_path();
  return folder.empty() ? "." : utf8_path(folder);
}

std::string file_name(const std::string& path) { return utf8_path(native_path(path).filename()); }

std::vector<std::string> path_parts(const std::string& path) {
  std::vector<std::string> parts;
  for (const fs::path& part : native_path(path)) parts.push_back(utf8_path(part));
  return parts;
}

bool is_absolute(const std::string& path) { return native_path(path).has_root_directory(); }

}  // namespace gocl
