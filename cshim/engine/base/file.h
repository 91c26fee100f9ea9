// Files by UTF-8 path.
#pragma once

#include "base/standard.h"

namespace gocl {

// Nothing if there is no such file. Refuses one that is unreadable or over `limit` bytes.
std::optional<std::string> read_file(const std::string& path, uint64_t limit);

// Marks the file as just used.
void touch_file(const std::string& path);

// Removes the least recently used of the folder's files whose names pass `is_ours`, down to the limits.
void prune_folder(const std::string& path, bool (*is_ours)(std::string_view name), uint64_t max_bytes,
                  size_t max_files);

// These refuse what they cannot do.
void write_file(const std::string& path, std::string_view bytes);
void make_folders(const std::string& path);

// Makes the folder and its parents. False unless it ends up private.
bool make_private_dir(const std::string& path);
// False if the system makes no symbolic link there.
bool make_link(const std::string& path, const std::string& target);
// Does as much for a compiler where there are no such links. A file gets a hard link, and a folder a copy
// whose files include the real ones. `place`, `target` and the keys of `files` are paths after `root`.
void imitate_link(const std::string& root, const std::string& place, const std::string& target,
                  const std::map<std::string, std::string>& files);
// With all that is in it.
void remove_folder(const std::string& path);
bool is_folder(const std::string& path);
// The names in a folder, one on each line.
std::string list_folder(const std::string& path);
// The absolute path with no link in it.
std::string real_path(const std::string& path);

// These read only the path's text. The first three fold "." and ".." away.
std::string normal_path(const std::string& path);
std::string join_path(const std::string& dir, const std::string& name);
std::string parent_path(const std::string& path);
std::string folder_of(const std::string& path);
std::string file_name(const std::string& path);
std::vector<std::string> path_parts(const std::string& path);
bool is_absolute(const std::string& path);

}  // namespace gocl
