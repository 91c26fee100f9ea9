// Turns the pixel layouts of Go's image package into premultiplied RGBA8.

#ifndef GOCL_IMAGE_CONVERT_H_
#define GOCL_IMAGE_CONVERT_H_

#include "base/standard.h"
#include "gocl.h"

namespace gocl {

// Writes `rows` rows of `picture`, from `first_row` on, with the bytes that Go's draw.Src gives. `rgba` is
// where `first_row` goes, and needs no alignment. Threads may convert separate bands at once.
void convert_rows(const gocl_picture& picture, size_t first_row, size_t rows, unsigned char* rgba,
                  size_t rgba_stride);

}  // namespace gocl

#endif  // GOCL_IMAGE_CONVERT_H_
