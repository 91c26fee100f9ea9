// Files by UTF-8 path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gocl {

// Nothing if there is no such file. Refuses one that is unreadable or over `limit` bytes.
std::optional<std::string> read_file(const std::string& path, uint64_t limit);

// Marks the file as just used.
void touch_file(const std::string& path);

// Removes the least recently used of the folder's files whose names pass `is_ours`, down to the limits.
void prune_folder(const std::string& path, bool (*is_ours)(std::string_view name), uint64_t max_bytes,
                  size_t max_files);

// `name` as seen from the folder `dir`, with "." and ".." folded away.
std::string join_path(const std::string& dir, const std::string& name);

}  // namespace gocl
