// Where a box of bytes lies, and moving it with the host's own threads.
#pragma once

#include "memory/block.h"
#include "memory/image/picture.h"

namespace gocl {

struct Extent {
  size_t bytes() const { return row_bytes * rows * planes; }

  size_t row_bytes = 0, rows = 1, planes = 1;
};

// The first byte of a box. It may be reachable both ways, by `host` and by `mem`.
struct Location {
  static Location of_host(void* start) { return {.host = static_cast<std::byte*>(start)}; }
  static Location of_block(const Block& block, size_t offset = 0);
  // `pixels` are the picture's own or, for a destination, laid out as those are.
  static Location of_picture(const Picture& picture, std::byte* pixels);

  // The location so many bytes, rows and planes further on. Images move by whole pixels.
  Location moved(size_t bytes, size_t rows = 0, size_t planes = 0) const;
  // With pitches for `extent` where it has none.
  Location pitched(const Extent& extent) const;
  // A pitched buffer's offset as the *Rect calls take it.
  std::array<size_t, 3> rect_origin() const {
    return {offset % plane_pitch % row_pitch, offset % plane_pitch / row_pitch, offset / plane_pitch};
  }
  // The extent as the driver takes it: an image's rows are counted in pixels.
  std::array<size_t, 3> region(const Extent& extent) const {
    return {extent.row_bytes / (image != nullptr ? pixel_size(image->format) : 1), extent.rows,
            extent.planes};
  }
  Extent whole_image() const { return {row_pitch, image_size(*image)[1], image_size(*image)[2]}; }
  // The bytes from the first of a pitched box to its last.
  size_t span(const Extent& extent) const {
    return (extent.planes - 1) * plane_pitch + (extent.rows - 1) * row_pitch + extent.row_bytes;
  }
  bool is_tight(const Extent& extent) const {
    return (extent.rows == 1 || row_pitch == extent.row_bytes) &&
           (extent.planes == 1 || plane_pitch == extent.row_bytes * extent.rows);
  }

  std::byte* host = nullptr;
  const Picture* picture = nullptr;  // if `host` holds pixels that must be converted, in whole rows
  cl_mem mem = nullptr;
  size_t offset = 0;                       // in a buffer
  const gocl_image_spec* image = nullptr;  // if `mem` is one
  std::array<size_t, 3> origin{};
  size_t row_pitch = 0, plane_pitch = 0;
  bool is_new = false;                   // host memory that may never have been touched
  bool skips_cache = false;              // host memory that no core will find in its cache anyway
  Cancellation* cancellation = nullptr;  // guards writes to it
};

// Both locations are on the host and pitched.
void copy_on_this_thread(const Location& to, const Location& from, const Extent& extent);
void copy_on_host(const Location& to, const Location& from, const Extent& extent);
// Repeats the pattern over `size` bytes.
void fill_on_host(std::byte* start, size_t size, std::string_view pattern);

}  // namespace gocl
