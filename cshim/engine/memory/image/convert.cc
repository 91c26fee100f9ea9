// Converts between pictures and a device's formats. All but the commonest pairs go by way of 16-bit RGBA, in
// runs that stay in the first cache.
#include "memory/image/rgba8.h"
#include "memory/image/vectorise.h"

namespace gocl {
namespace pixel {
namespace {

constexpr size_t kDeepRun = 512;

// A pixel is a word with red in its low 16 bits.
using Deep = uint64_t;
constexpr Deep kDeepOpaque = Deep{0xffff} << 48;

// Writes change(value) for each of `count` values.
template <class From, class To>
void transform(const void* __restrict from, void* __restrict to, size_t count, auto change) {
  for (size_t i = 0; i < count; ++i) {
    const auto value =
        static_cast<To>(change(load_bytes<From>(static_cast<const Byte*>(from) + i * sizeof(From))));
    std::memcpy(static_cast<Byte*>(to) + i * sizeof(To), &value, sizeof value);
  }
}

constexpr auto kSwap = [](uint16_t sample) { return static_cast<uint16_t>(sample << 8 | sample >> 8); };
constexpr auto kWiden = [](Byte sample) { return sample * 0x101; };
constexpr auto kNarrow = [](uint16_t sample) { return sample >> 8; };

// NaN becomes 0.
int from_real(float level) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is small and not negative, and lround is a call
  return static_cast<int>((level > 0 ? level < 1 ? level : 1 : 0) * 65535 + 0.5F);
}
float to_real(uint16_t sample) { return static_cast<float>(sample) / 65535; }

// A half's bits are those of a float that is 2^112 times smaller. Above infinity's lie NaNs and negative
// numbers.
int from_half(uint32_t bits) {
  return from_real(std::bit_cast<float>(bits > 0x7c00 ? 0 : bits << 13) * 0x1p112F);
}
uint32_t to_half(uint16_t sample) {
  return (std::bit_cast<uint32_t>(to_real(sample) * 0x1p-112F) + 0x1000) >> 13;
}

void load_samples(const Picture& picture, const Byte* from, void* to, size_t count) {
  picture.traits().is_deep ? transform<uint16_t, uint16_t>(from, to, count, kSwap)
                           : transform<Byte, uint16_t>(from, to, count, kWiden);
}

void store_samples(const Picture& picture, const void* from, Byte* to, size_t count) {
  picture.traits().is_deep ? transform<uint16_t, uint16_t>(from, to, count, kSwap)
                           : transform<uint16_t, Byte>(from, to, count, kNarrow);
}

void load_channels(uint32_t scalar, const Byte* from, void* to, size_t count) {
  if (scalar == GOCL_UCHAR) return transform<Byte, uint16_t>(from, to, count, kWiden);
  if (scalar == GOCL_FLOAT)
    return transform<float, uint16_t>(from, to, count, [](float v) { return from_real(v); });
  if (scalar == GOCL_HALF)
    return transform<uint16_t, uint16_t>(from, to, count, [](uint16_t v) { return from_half(v); });
  std::memcpy(to, from, 2 * count);
}

void store_channels(uint32_t scalar, const void* from, Byte* to, size_t count) {
  if (scalar == GOCL_UCHAR) return transform<uint16_t, Byte>(from, to, count, kNarrow);
  if (scalar == GOCL_FLOAT)
    return transform<uint16_t, float>(from, to, count, [](uint16_t v) { return to_real(v); });
  if (scalar == GOCL_HALF)
    return transform<uint16_t, uint16_t>(from, to, count, [](uint16_t v) { return to_half(v); });
  std::memcpy(to, from, 2 * count);
}

// Writes scale(colour, alpha) for each colour.
void rescale(uint16_t* samples, size_t count, auto scale) {
  for (size_t i = 0; i < 4 * count; i += 4) {
    const int32_t alpha = samples[i + 3];
    samples[i] = scale(samples[i], alpha);
    samples[i + 1] = scale(samples[i + 1], alpha);
    samples[i + 2] = scale(samples[i + 2], alpha);
    samples[i + 3] = alpha;  // a store with no gaps is one that vectors can make
  }
}

// Both round down, as Go does. A colour above its alpha is no premultiplied one, and saturates.
void change_alpha(uint16_t* samples, size_t count, bool to_straight) {
  if (!to_straight)
    return rescale(samples, count, [](uint32_t colour, uint32_t alpha) { return scale_deep(colour, alpha); });
  rescale(samples, count, [](int32_t colour, int32_t alpha) {
    return static_cast<int32_t>((colour < alpha ? colour : alpha) * 65535.0 / (alpha > 0 ? alpha : 1));
  });
}

// What a row's conversion has to know of the device's format.
struct Texel {
  explicit Texel(gocl_format format)
      : scalar(channel_scalar(format)), size(pixel_size(format)), channels(size / kScalarSizes[scalar]) {}

  uint32_t scalar;
  size_t size, channels;
};

bool alpha_differs(const Picture& picture) {
  PixelLayout::Colour colour = picture.traits().colour;
  if (colour == PixelLayout::kGrey || colour == PixelLayout::kEncoded) return false;
  return picture.is_straight != (colour == PixelLayout::kStraight);
}

void unpack_deep(const Picture* picture, size_t row, Texel texel, Byte* texels) {
  alignas(32) uint16_t samples[4 * kDeepRun], single[kDeepRun];
  alignas(32) Byte decoded[4 * kDeepRun];
  const PixelLayout layout = picture->traits();
  const Byte* in = static_cast<const Byte*>(picture->pixels) + row * picture->stride;
  for (size_t x = 0; x < picture->width; x += kDeepRun) {
    const size_t count = picture->width - x < kDeepRun ? picture->width - x : kDeepRun;
    const Byte* from = in + x * layout.bytes;
    if (layout.colour == PixelLayout::kEncoded) {
      to_rgba8(picture, row, x, count, decoded);
      load_samples(*picture, decoded, samples, 4 * count);
    } else if (!layout.has_one_channel() || texel.channels == 1) {
      load_samples(*picture, from, samples, texel.channels * count);
    } else {
      load_samples(*picture, from, single, count);
      const Deep alpha = layout.colour == PixelLayout::kGrey ? kDeepOpaque : 0;
      transform<uint16_t, Deep>(single, samples, count,
                                [=](Deep v) { return v | v << 16 | v << 32 | v << 48 | alpha; });
    }
    if (alpha_differs(*picture)) change_alpha(samples, count, picture->is_straight);
    store_channels(texel.scalar, samples, texels + x * texel.size, texel.channels * count);
  }
}

void pack_deep(const Picture* picture, Texel texel, const Byte* texels, Byte* pixels) {
  alignas(32) uint16_t samples[4 * kDeepRun], single[kDeepRun];
  const PixelLayout layout = picture->traits();
  for (size_t x = 0; x < picture->width; x += kDeepRun) {
    const size_t count = picture->width - x < kDeepRun ? picture->width - x : kDeepRun;
    Byte* to = pixels + x * layout.bytes;
    load_channels(texel.scalar, texels + x * texel.size, samples, texel.channels * count);
    if (layout.has_one_channel() && texel.channels > 1) {
      const int shift = layout.colour == PixelLayout::kAlpha ? 48 : 0;
      transform<Deep, uint16_t>(samples, single, count, [=](Deep all) { return all >> shift; });
      store_samples(*picture, single, to, count);
      continue;
    }
    if (alpha_differs(*picture)) change_alpha(samples, count, !picture->is_straight);
    store_samples(*picture, samples, to, texel.channels * count);
  }
}

template <class Word>
void check_opaque(const Byte* texels, size_t count, bool* is_opaque) {
  constexpr Word kAlpha = ~Word{0} << 6 * sizeof(Word);
  Word common = kAlpha;
  for (size_t i = 0; i < count; ++i) common &= load_bytes<Word>(texels + i * sizeof(Word));
  *is_opaque = common == kAlpha;
}

// Both types are words that hold a whole pixel.
template <class TexelWord, class PixelWord>
void pack_changed(const Picture* picture, const Byte* texels, Byte* pixels) {
  alignas(32) TexelWord sent[kDeepRun];
  alignas(32) PixelWord packed[kDeepRun];
  Picture run = *picture;
  for (size_t x = 0; x < picture->width; x += kDeepRun) {
    const Byte* from = texels + x * sizeof(TexelWord);
    Byte* to = pixels + x * sizeof(PixelWord);
    run.width = std::min(picture->width - x, kDeepRun);
    run.pixels = to;
    // Opaque pixels are the same in both kinds of alpha.
    run_vectorised<check_opaque<TexelWord>>(from, size_t{run.width}, &run.is_straight);
    if (run.is_verbatim()) {
      std::memcpy(to, from, run.width * sizeof(PixelWord));
      continue;
    }
    run_vectorised<pack_deep>(&run, Texel(run.format), from,
                              run.is_straight ? to : reinterpret_cast<Byte*>(packed));
    if (run.is_straight) continue;
    unpack_row(run, 0, reinterpret_cast<std::byte*>(sent));
    for (size_t i = 0; i < run.width; ++i) {
      if (sent[i] != load_bytes<TexelWord>(from + i * sizeof(TexelWord)))
        std::memcpy(to + i * sizeof(PixelWord), &packed[i], sizeof(PixelWord));
    }
  }
}

}  // namespace
}  // namespace pixel

void unpack_row(const Picture& picture, size_t row, std::byte* texels) {
  auto* out = reinterpret_cast<pixel::Byte*>(texels);
  if (same_format(picture.format, kRgba8) && !(picture.is_straight && pixel::alpha_differs(picture)))
    return run_vectorised<pixel::to_rgba8>(&picture, row, size_t{0}, size_t{picture.width}, out);
  run_vectorised<pixel::unpack_deep>(&picture, row, pixel::Texel(picture.format), out);
}

void pack_row(const Picture& picture, const std::byte* texels, std::byte* pixels) {
  using namespace pixel;
  const auto* from = reinterpret_cast<const Byte*>(texels);
  auto* to = reinterpret_cast<Byte*>(pixels);
  if (!picture.keeps_unchanged) return run_vectorised<pack_deep>(&picture, Texel(picture.format), from, to);
  if (picture.traits().is_deep) return pack_changed<Deep, Deep>(&picture, from, to);
  same_format(picture.format, kRgba8) ? pack_changed<uint32_t, uint32_t>(&picture, from, to)
                                      : pack_changed<Deep, uint32_t>(&picture, from, to);
}

}  // namespace gocl
