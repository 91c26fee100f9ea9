// Pixels on the host, in the layouts of Go's image package, and the form that they take on a device.
#pragma once

#include "memory/image/format.h"

namespace gocl {

struct PixelLayout {
  enum Colour : uint8_t { kPremultiplied, kStraight, kGrey, kAlpha, kEncoded };

  bool has_one_channel() const { return colour == kGrey || colour == kAlpha; }

  uint8_t bytes;  // of a pixel
  Colour colour;
  bool is_deep = false;  // its samples have 16 bits, and are big-endian
};

// In the order of GOCL_PIXELS_*.
inline constexpr PixelLayout kPixelLayouts[] = {
    {4, PixelLayout::kPremultiplied},  {4, PixelLayout::kStraight},   {8, PixelLayout::kPremultiplied, true},
    {8, PixelLayout::kStraight, true}, {1, PixelLayout::kGrey},       {2, PixelLayout::kGrey, true},
    {4, PixelLayout::kEncoded},        {1, PixelLayout::kEncoded},    {1, PixelLayout::kEncoded},
    {1, PixelLayout::kAlpha},          {2, PixelLayout::kAlpha, true}};

inline constexpr std::string_view kWritablePictures = "an RGBA, NRGBA, Gray or Alpha image, of 8 or 16 bits";

// A checked picture. Its palette has 256 premultiplied entries, and then the same with straight alpha.
struct Picture : gocl_picture {
  const PixelLayout& traits() const { return kPixelLayouts[layout]; }
  bool is_writable() const { return traits().colour != PixelLayout::kEncoded && is_copy == 0; }
  // Whether the device's bytes are the host's.
  bool is_verbatim() const {
    return layout == (is_straight ? GOCL_PIXELS_NRGBA : GOCL_PIXELS_RGBA) && same_format(format, kRgba8);
  }
  bool converts_to(gocl_format other) const {
    bool is_single = is_any(other.order, {CL_R, CL_A, CL_INTENSITY, CL_LUMINANCE});
    // Integers are not scaled, so they must be as wide as the samples.
    uint32_t integer = traits().is_deep ? CL_UNSIGNED_INT16 : CL_UNSIGNED_INT8;
    return (is_single ? traits().has_one_channel() : is_any(other.order, {CL_RGBA, CL_sRGBA})) &&
           is_any(other.type, {CL_UNORM_INT8, CL_UNORM_INT16, CL_HALF_FLOAT, CL_FLOAT, integer});
  }

  gocl_format format = kRgba8;  // on the device
  bool is_straight = false;     // on the device; else its colours are premultiplied there
  // A pixel whose texel comes back as it went stays as it is, where converting it both ways would lose bits.
  bool keeps_unchanged = false;
};

// These convert one row to and from the device's form, as Go's image/draw would. No address needs any
// alignment, and threads may convert separate rows at once.
void unpack_row(const Picture& picture, size_t row, std::byte* texels);
// Grey takes the first channel. `pixels` is laid out as a row of the picture, which must be writable.
void pack_row(const Picture& picture, const std::byte* texels, std::byte* pixels);

}  // namespace gocl
