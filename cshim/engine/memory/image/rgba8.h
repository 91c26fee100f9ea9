// Turns each layout of Go's image package into RGBA8, in one pass.
#pragma once

#include "memory/image/picture.h"

namespace gocl::pixel {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel is a word with red in its low byte");

using Byte = unsigned char;
inline constexpr uint32_t kOpaque = 0xff000000;

inline uint32_t load(const Byte* from) { return load_bytes<uint32_t>(from); }

// Writes pixel_at(x) for each x below count.
void fill(Byte* __restrict rgba, size_t count, auto pixel_at) {
  for (size_t x = 0; x < count; ++x) {
    const uint32_t word = pixel_at(x);
    std::memcpy(rgba + 4 * x, &word, sizeof word);
  }
}

// The colours of `word` times its top byte. The multiplier gives Go's c*a*0x101/0xff>>8 for all c and a.
inline uint32_t scale_colours(uint32_t word) {
  const uint32_t factor = (word >> 24) * 33025;
  const auto scaled = [&](int at) { return ((word >> at & 0xff) * factor >> 23) << at; };
  return scaled(0) | scaled(8) | scaled(16);
}

inline uint32_t from_nrgba(uint32_t word) { return scale_colours(word) | (word & kOpaque); }
inline uint32_t from_gray(uint32_t gray) { return gray | gray << 8 | gray << 16 | kOpaque; }

// Each argument holds two big-endian samples.
inline uint32_t from_rgba64(uint32_t red_green, uint32_t blue_alpha) {
  const auto high_bytes = [](uint32_t pair) { return (pair & 0xff) | (pair >> 8 & 0xff00); };
  return high_bytes(red_green) | high_bytes(blue_alpha) << 16;
}

// colour * alpha / 0xffff
inline uint32_t scale_deep(uint32_t colour, uint32_t alpha) {
  const uint32_t product = colour * alpha;
  return (product + (product >> 16) + 1) >> 16;
}

inline uint32_t from_nrgba64(uint32_t red_green, uint32_t blue_alpha) {
  const auto sample = [](uint32_t pair) { return (pair << 8 & 0xff00) | (pair >> 8 & 0xff); };
  const uint32_t alpha = sample(blue_alpha >> 16);
  const auto scaled = [&](uint32_t pair) { return scale_deep(sample(pair), alpha) >> 8; };
  return scaled(red_green) | scaled(red_green >> 16) << 8 | scaled(blue_alpha) << 16 | alpha >> 8 << 24;
}

// JFIF's equations in 16.16 fixed point.
inline uint32_t from_ycbcr(int32_t y, int32_t cb, int32_t cr) {
  const int32_t luma = y * 0x10101;
  const auto channel = [&](int32_t chroma) {
    const int32_t level = (luma + chroma) >> 16;
    const int32_t positive = level < 0 ? 0 : level;
    return static_cast<uint32_t>(positive > 255 ? 255 : positive);
  };
  cb -= 128;
  cr -= 128;
  return channel(91881 * cr) | channel(-22554 * cb - 46802 * cr) << 8 | channel(116130 * cb) << 16 | kOpaque;
}

// Returns one sample a pixel: each of `samples` repeated `step` times, in `scratch` unless step is 1.
inline const Byte* spread(const Byte* samples, size_t count, int64_t step, Byte* __restrict scratch) {
  if (step == 1) return samples;
  if (step == 2) {
    for (size_t i = 0; i < count; ++i) scratch[2 * i] = scratch[2 * i + 1] = samples[i];
  } else {
    fill(scratch, count, [=](size_t i) { return samples[i] * 0x01010101U; });
  }
  return scratch;
}

inline void convert_ycbcr_row(const Picture& picture, size_t row, int64_t left, int64_t right,
                              const Byte* luma, Byte* rgba) {
  constexpr int64_t kRun = 1024;
  alignas(32) Byte scratch[2][kRun + 8];
  const int64_t step_x = picture.chroma_x;
  const int64_t step_y = picture.chroma_y;
  const int64_t chroma_row = (picture.top + static_cast<int64_t>(row)) / step_y - picture.top / step_y;
  for (int64_t x = left; x < right;) {
    // Go's division rounds towards zero, so samples line up differently on each side of it.
    const int64_t side_end = x < 0 && right > 0 ? 0 : right;
    const int64_t count = side_end - x < kRun ? side_end - x : kRun;
    const int64_t phase = (x < 0 ? x - 1 : x) & (step_x - 1);
    const size_t first = chroma_row * picture.chroma_stride + (x / step_x - picture.left / step_x);
    const size_t samples = (phase + count + step_x - 1) / step_x;
    auto* cb = spread(static_cast<const Byte*>(picture.cb) + first, samples, step_x, scratch[0]) + phase;
    auto* cr = spread(static_cast<const Byte*>(picture.cr) + first, samples, step_x, scratch[1]) + phase;
    fill(rgba, count, [=](size_t i) { return from_ycbcr(luma[i], cb[i], cr[i]); });
    x += count;
    luma += count;
    rgba += 4 * count;
  }
}

// Writes `width` pixels of a row, from `first` on. All but a palette's colours come out premultiplied.
inline void to_rgba8(const Picture* picture, size_t row, size_t first, size_t width, Byte* rgba) {
  const Byte* in =
      static_cast<const Byte*>(picture->pixels) + row * picture->stride + first * picture->traits().bytes;
  const int64_t left = picture->left + static_cast<int64_t>(first);
  switch (picture->layout) {
    case GOCL_PIXELS_NRGBA:
      return fill(rgba, width, [=](size_t x) { return from_nrgba(load(in + 4 * x)); });
    case GOCL_PIXELS_CMYK:
      return fill(rgba, width, [=](size_t x) { return scale_colours(~load(in + 4 * x)) | kOpaque; });
    case GOCL_PIXELS_RGBA64:
      return fill(rgba, width, [=](size_t x) { return from_rgba64(load(in + 8 * x), load(in + 8 * x + 4)); });
    case GOCL_PIXELS_NRGBA64:
      return fill(rgba, width,
                  [=](size_t x) { return from_nrgba64(load(in + 8 * x), load(in + 8 * x + 4)); });
    case GOCL_PIXELS_GRAY:
      return fill(rgba, width, [=](size_t x) { return from_gray(in[x]); });
    case GOCL_PIXELS_GRAY16:
      return fill(rgba, width, [=](size_t x) { return from_gray(in[2 * x]); });
    case GOCL_PIXELS_ALPHA:
      return fill(rgba, width, [=](size_t x) { return in[x] * 0x01010101U; });
    case GOCL_PIXELS_ALPHA16:
      return fill(rgba, width, [=](size_t x) { return in[2 * x] * 0x01010101U; });
    case GOCL_PIXELS_PALETTED: {
      const auto* palette = static_cast<const uint32_t*>(picture->palette) + (picture->is_straight ? 256 : 0);
      return fill(rgba, width, [=](size_t x) { return palette[in[x]]; });
    }
    case GOCL_PIXELS_YCBCR:
      return convert_ycbcr_row(*picture, row, left, left + static_cast<int64_t>(width), in, rgba);
    default:
      std::memcpy(rgba, in, 4 * width);
  }
}

}  // namespace gocl::pixel
