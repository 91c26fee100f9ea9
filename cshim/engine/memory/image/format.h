// The formats of pixels.
#pragma once

#include "base/type.h"

namespace gocl {

inline constexpr gocl_format kRgba8 = {CL_RGBA, CL_UNORM_INT8};
inline constexpr gocl_format kRgba16 = {CL_RGBA, CL_UNORM_INT16};

inline bool is_any(uint32_t code, std::initializer_list<uint32_t> codes) {
  return std::ranges::contains(codes, code);
}

inline bool same_format(gocl_format a, gocl_format b) { return a.order == b.order && a.type == b.type; }

// The scalar that holds a channel, or a packed pixel, in host memory.
inline uint32_t channel_scalar(gocl_format format) {
  uint32_t type = format.type;
  if (is_any(type, {CL_UNORM_INT8, CL_UNSIGNED_INT8})) return GOCL_UCHAR;
  if (is_any(type, {CL_SNORM_INT8, CL_SIGNED_INT8})) return GOCL_CHAR;
  if (is_any(type, {CL_UNORM_INT16, CL_UNSIGNED_INT16, CL_UNORM_SHORT_565, CL_UNORM_SHORT_555}))
    return GOCL_USHORT;
  if (is_any(type, {CL_SNORM_INT16, CL_SIGNED_INT16})) return GOCL_SHORT;
  if (is_any(type, {CL_UNSIGNED_INT32, CL_UNORM_INT_101010})) return GOCL_UINT;
  if (type == CL_SIGNED_INT32) return GOCL_INT;
  if (type == CL_HALF_FLOAT) return GOCL_HALF;
  return type == CL_FLOAT ? GOCL_FLOAT : GOCL_OPAQUE;
}

// The scalar that kernels read and write: float, int or uint.
inline uint32_t color_scalar(gocl_format format) {
  if (is_any(format.type, {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32})) return GOCL_INT;
  return is_any(format.type, {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32}) ? GOCL_UINT
                                                                                       : GOCL_FLOAT;
}

// 0 for a format that gocl does not know.
inline size_t pixel_size(gocl_format format) {
  size_t size = kScalarSizes[channel_scalar(format)];
  bool packed = is_any(format.type, {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010});
  if (packed) return format.order == CL_RGB ? size : 0;
  if (is_any(format.order, {CL_RGBA, CL_BGRA, CL_ARGB, CL_ABGR, CL_sRGBA, CL_sBGRA})) return 4 * size;
  if (is_any(format.order, {CL_RG, CL_RA})) return 2 * size;
  return is_any(format.order, {CL_R, CL_A, CL_INTENSITY, CL_LUMINANCE}) ? size : 0;
}

}  // namespace gocl
