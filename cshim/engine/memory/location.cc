#include "memory/location.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/thread_pool.h"

namespace gocl {
namespace {

// Below this, waking a helper costs more than it saves.
constexpr size_t kParallelFrom = 1 << 20;
constexpr size_t kLargestShare = 16 << 20;
// memcpy skips the cache for a copy this large, but sees only one share of it.
constexpr size_t kBeyondCaches = 128 << 20;

// Stores that skip the cache need not read their lines first. And a GPU reads memory twice as fast as it
// reads lines out of the cores' caches.
void copy_bytes(const Location& to, size_t offset, const std::byte* from, size_t size) {
  std::byte* start = to.host + offset;
  size_t done = 0;
#ifdef __SSE2__
  if (constexpr size_t kLine = 64; to.skips_cache && size >= 16 * kLine) {
    std::memcpy(start, from, done = -reinterpret_cast<uintptr_t>(start) % kLine);
    for (size_t end = size - (size - done) % kLine; done < end; done += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(start + done),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
    }
    _mm_sfence();
  }
#endif
  std::memcpy(start + done, from + done, size - done);
}

void copy_box(const Location& to, const Location& from, const Extent& extent) {
  std::unique_ptr<std::byte[]> row;
  if (from.picture != nullptr && to.skips_cache) row.reset(new (std::nothrow) std::byte[extent.row_bytes]);
  if (from.picture != nullptr) {
    for (size_t i = 0; i < extent.rows; ++i) {
      unpack_row(*from.picture, from.origin[1] + i, row ? row.get() : to.host + i * to.row_pitch);
      if (row) copy_bytes(to, i * to.row_pitch, row.get(), extent.row_bytes);
    }
  } else if (to.picture != nullptr) {
    for (size_t i = 0; i < extent.rows; ++i)
      pack_row(*to.picture, from.host + i * from.row_pitch, to.host + i * to.row_pitch);
  } else if (to.is_tight(extent) && from.is_tight(extent)) {
    copy_bytes(to, 0, from.host, extent.bytes());
  } else {
    for (size_t plane = 0; plane < extent.planes; ++plane) {
      for (size_t row = 0; row < extent.rows; ++row) {
        copy_bytes(to, plane * to.plane_pitch + row * to.row_pitch,
                   from.host + plane * from.plane_pitch + row * from.row_pitch, extent.row_bytes);
      }
    }
  }
}

size_t share_size(size_t bytes) {
  return std::clamp<size_t>(bytes / (size_t{4} * copy_thread_count()), 256 << 10, kLargestShare);
}

}  // namespace

Location Location::of_block(const Block& block, size_t offset) {
  Location location{.host = block.host(), .mem = block.mem()};
  location.skips_cache = block.spec().kind == BlockSpec::kHostVisible;
  if (block.spec().kind != BlockSpec::kImage) return location.moved(offset);
  location.image = &block.spec().image;
  location.row_pitch = location.image->width * pixel_size(location.image->format);
  location.plane_pitch = location.row_pitch * location.image->height;
  return location;
}

Location Location::of_picture(const Picture& picture, std::byte* pixels) {
  return {.host = pixels, .picture = picture.is_verbatim() ? nullptr : &picture, .row_pitch = picture.stride};
}

Location Location::moved(size_t bytes, size_t rows, size_t planes) const {
  Location location = *this;
  size_t distance = bytes + rows * row_pitch + planes * plane_pitch;
  if (host != nullptr) location.host += distance;
  location.offset += distance;
  location.origin = {origin[0] + (image != nullptr ? bytes / pixel_size(image->format) : 0), origin[1] + rows,
                     origin[2] + planes};
  return location;
}

Location Location::pitched(const Extent& extent) const {
  Location location = *this;
  if (row_pitch == 0) location.row_pitch = extent.row_bytes;
  if (plane_pitch == 0) location.plane_pitch = location.row_pitch * extent.rows;
  return location;
}

void copy_on_this_thread(const Location& to, const Location& from, const Extent& extent) {
  Cancellation::guard(to.cancellation, [&] { copy_box(to, from, extent); });
}

void copy_on_host(const Location& to, const Location& from, const Extent& extent) {
  size_t bytes = extent.bytes();
  bool converts = from.picture != nullptr || to.picture != nullptr;
  if (bytes < kParallelFrom / (converts ? 4 : 1)) return copy_on_this_thread(to, from, extent);
  // Shares are cut along the outermost dimension.
  int axis = extent.planes > 1 ? 2 : extent.rows > 1 || converts ? 1 : 0;
  size_t length = axis == 2 ? extent.planes : axis == 1 ? extent.rows : extent.row_bytes;
  size_t step = std::max<size_t>(1, share_size(bytes) / (bytes / length));
  parallel_for((length + step - 1) / step, [&](size_t share) {
    std::array<size_t, 3> at{};
    std::array<size_t, 3> size{extent.row_bytes, extent.rows, extent.planes};
    at[axis] = share * step;
    size[axis] = std::min(step, length - at[axis]);
    Location part = to.moved(at[0], at[1], at[2]);
    part.skips_cache = part.skips_cache || bytes >= kBeyondCaches;
    // A cancellation waits for one share, so a single large plane or row is cut up in turn.
    bool is_large = axis > 0 && !converts && bytes / length > kLargestShare;
    (is_large ? copy_on_host : copy_on_this_thread)(part, from.moved(at[0], at[1], at[2]),
                                                    {size[0], size[1], size[2]});
  });
}

void fill_on_host(std::byte* start, size_t size, std::string_view pattern) {
  bool one_byte = pattern.find_first_not_of(pattern[0]) == pattern.npos;
  size_t step = size < 2 * kParallelFrom
                    ? size
                    : std::max<size_t>(1, share_size(size) / pattern.size()) * pattern.size();
  parallel_for(size == 0 ? 0 : (size + step - 1) / step, [&](size_t share) {
    std::byte* at = start + share * step;
    size_t length = std::min(step, size - share * step);
    if (one_byte) {
      std::memset(at, pattern[0], length);
      return;
    }
    std::memcpy(at, pattern.data(), pattern.size());
    // Doubling stops at a size that stays in the cache.
    for (size_t done = pattern.size(), piece = done; done < length; done += piece) {
      if (done <= (16 << 10)) piece = done;
      std::memcpy(at + done, at, std::min(piece, length - done));
    }
  });
}

}  // namespace gocl
