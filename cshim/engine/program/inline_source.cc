// A user's program with its images turned into plain memory. Accessors in OpenCL C stand in for a CPU
// driver's image functions, which cost a call for each pixel.
#include "program/inline_variant.h"

namespace gocl {
namespace {

// The accessors, on an InlineImage. They follow the specification's formulas, and GOCL_LIKE_INTEL picks
// between Intel's and PoCL's answers where it leaves them open. Every name starts with gocl_ or is local, and
// the __builtin forms are the ones that compile to single instructions on every driver.
constexpr std::string_view kInlineAccessors = R"cl(
typedef struct { ulong pixels; long stride; int width, height; ulong type; } gocl_image;
typedef struct { int bits; } gocl_sampler;
typedef uint __attribute__((aligned(1), may_alias)) gocl_texel;

#define GOCL_INLINE static inline __attribute__((always_inline, overloadable))
#define GOCL_TYPE(image) (GOCL_ANY_FORMAT ? (int)image.type : CLK_UNORM_INT8)
#define GOCL_ROW(T, image, y) ((global T*)(image.pixels + y * image.stride))
#define GOCL_MODE(bits) ((bits) & 14)
#define GOCL_REPEATS(bits) (GOCL_MODE(bits) >= CLK_ADDRESS_REPEAT)

GOCL_INLINE int gocl_width(gocl_image image) { return image.width; }
GOCL_INLINE int gocl_height(gocl_image image) { return image.height; }
GOCL_INLINE int2 gocl_dim(gocl_image image) { return (int2)(image.width, image.height); }
GOCL_INLINE int gocl_order(gocl_image image) { return CLK_RGBA; }
GOCL_INLINE int gocl_data_type(gocl_image image) { return GOCL_TYPE(image); }

GOCL_INLINE global gocl_texel* gocl_address(gocl_image image, uint x, uint y) {
  return GOCL_ROW(gocl_texel, image, y) + x;
}

GOCL_INLINE bool gocl_inside(gocl_image image, uint x, uint y) {
  return (x < (uint)image.width) & (y < (uint)image.height);
}

GOCL_INLINE int gocl_to_edge(int index, int size) {
  return __builtin_expect((uint)index < (uint)size, 1) ? index : index < 0 ? 0 : size - 1;
}

// Only RGBA8 ever lies in the caller's memory, so the other formats are aligned.
GOCL_INLINE float4 gocl_load_wide(gocl_image image, uint x, uint y) {
  if (GOCL_TYPE(image) == CLK_FLOAT) return GOCL_ROW(float4, image, y)[x];
  if (GOCL_TYPE(image) == CLK_HALF_FLOAT) return vload_half4(x, GOCL_ROW(half, image, y));
  return __builtin_convertvector(GOCL_ROW(ushort4, image, y)[x], float4) * (1.0f / 65535);
}

GOCL_INLINE float4 gocl_fetch(gocl_image image, bool to_edge, int x, int y) {
  if (GOCL_TYPE(image) != CLK_UNORM_INT8) {
    if (to_edge) return gocl_load_wide(image, gocl_to_edge(x, image.width), gocl_to_edge(y, image.height));
    return gocl_inside(image, x, y) ? gocl_load_wide(image, x, y) : (float4)0.0f;
  }
  uint texel = 0;
  if (to_edge) {
    texel = *gocl_address(image, gocl_to_edge(x, image.width), gocl_to_edge(y, image.height));
  } else if (gocl_inside(image, x, y)) {
    texel = *gocl_address(image, x, y);
  }
  return __builtin_convertvector(__builtin_astype(texel, uchar4), float4) * (1.0f / 255);
}

// What does not fit an int, NaN included, becomes INT_MIN, as x86 converts it.
GOCL_INLINE int gocl_floor(float place) {
  if (!(__builtin_fabsf(place) < 0x1p31f)) return INT_MIN;
  int whole = (int)place;
  return whole - (whole > place);
}

GOCL_INLINE int gocl_index(int bits, float place, int size) {
  if (GOCL_MODE(bits) == CLK_ADDRESS_REPEAT) {
    int index = gocl_floor((place - floor(place)) * size);
    return index < size ? index : index - size;
  }
  if (GOCL_MODE(bits) == CLK_ADDRESS_MIRRORED_REPEAT) {
    int index = gocl_floor(fabs(place - 2 * rint(0.5f * place)) * size);
    return index < size ? index : size - 1;
  }
  return gocl_floor(bits & CLK_NORMALIZED_COORDS_TRUE ? place * size : place);
}

GOCL_INLINE float4 gocl_read(gocl_image image, int2 at) { return gocl_fetch(image, false, at.x, at.y); }

GOCL_INLINE float4 gocl_read(gocl_image image, gocl_sampler sampler, int2 at) {
  // Undefined, but a common slip, which must look the same on both paths.
  if (sampler.bits & CLK_NORMALIZED_COORDS_TRUE) {
    return GOCL_LIKE_INTEL ? gocl_fetch(image, false, 0, 0) : (float4)as_float(0x3333);
  }
  return gocl_fetch(image, GOCL_MODE(sampler.bits) == CLK_ADDRESS_CLAMP_TO_EDGE, at.x, at.y);
}

GOCL_INLINE float4 gocl_read(gocl_image image, gocl_sampler sampler, float2 at) {
  int bits = sampler.bits;
  bool to_edge = GOCL_MODE(bits) == CLK_ADDRESS_CLAMP_TO_EDGE || (GOCL_LIKE_INTEL && GOCL_REPEATS(bits));
  int x = gocl_index(bits, at.x, image.width), y = gocl_index(bits, at.y, image.height);
  return gocl_fetch(image, to_edge, x, y);
}

// Adding 2^23 rounds to the nearest even and leaves the integer in the low bits.
GOCL_INLINE int4 gocl_round(float4 colour, float most) {
  float4 level = colour * most;
  if (GOCL_LIKE_INTEL) level = level < most ? level : most;  // takes NaN to the most, not to 0
  level = level > 0.0f ? level : 0.0f;
  int4 rounded = __builtin_astype(level + 0x1p23f, int4), top = 0x4b000000 + (int)most;
  if (!GOCL_LIKE_INTEL) rounded = rounded < top ? rounded : top;
  return rounded;
}

GOCL_INLINE void gocl_store_wide(gocl_image image, uint x, uint y, float4 colour) {
  if (GOCL_TYPE(image) == CLK_FLOAT) {
    GOCL_ROW(float4, image, y)[x] = colour;
  } else if (GOCL_TYPE(image) == CLK_HALF_FLOAT) {
    vstore_half4(colour, x, GOCL_ROW(half, image, y));
  } else {
    GOCL_ROW(ushort4, image, y)[x] = __builtin_convertvector(gocl_round(colour, 65535.0f), ushort4);
  }
}

GOCL_INLINE void gocl_write(gocl_image image, int2 at, float4 colour) {
  if (GOCL_TYPE(image) == CLK_UNORM_INT8) {
    uint texel = __builtin_astype(__builtin_convertvector(gocl_round(colour, 255.0f), uchar4), uint);
    if (gocl_inside(image, at.x, at.y)) *gocl_address(image, at.x, at.y) = texel;
  } else if (gocl_inside(image, at.x, at.y)) {
    gocl_store_wide(image, at.x, at.y, colour);
  }
}
)cl";

// Gives the accessors OpenCL's names. Both types are structs, so that whatever the accessors do not cover
// fails to compile, however macros spell it. So does a constant sampler that they cannot follow.
constexpr std::string_view kInlineNames = R"cl(
#define GOCL_SAMPLER(bits) {(bits) + 0 * (int)sizeof(char[GOCL_FOLLOWS(bits) ? 1 : -1])}
#define GOCL_FOLLOWS(bits) \
  (((bits) & ~15) == CLK_FILTER_NEAREST && GOCL_MODE(bits) <= CLK_ADDRESS_MIRRORED_REPEAT && \
   (!GOCL_REPEATS(bits) || ((bits) & CLK_NORMALIZED_COORDS_TRUE)))
#undef read_imagef
#undef write_imagef
#undef get_image_width
#undef get_image_height
#undef get_image_dim
#undef get_image_channel_order
#undef get_image_channel_data_type
#define read_imagef gocl_read
#define write_imagef gocl_write
#define get_image_width gocl_width
#define get_image_height gocl_height
#define get_image_dim gocl_dim
#define get_image_channel_order gocl_order
#define get_image_channel_data_type gocl_data_type
#define image2d_t gocl_image
#define sampler_t gocl_sampler
#define read_only
#define write_only
#define __read_only
#define __write_only
)cl";

// Other options let the compiler rearrange arithmetic, and it would not do so alike in both programs.
bool keeps_arithmetic(std::string_view flag) {
  return flag.starts_with("-cl-std=") ||
         is_one_of(flag,
                   "-w -Werror -cl-kernel-arg-info -cl-uniform-work-group-size -cl-single-precision-constant "
                   "-cl-fp32-correctly-rounded-divide-sqrt");
}

// Most of these would fail to compile anyway, which takes longer to find out.
bool needs_real_images(const Token& token, ImageDialect dialect) {
  std::string_view text = token.text;
  if (token.kind != Token::kIdentifier) return text == "##";
  if (text.starts_with("gocl_") || text.starts_with("GOCL_")) return true;
  // Intel's rsqrt rounds differently in vectorised code, and only one of the programs may be vectorised.
  if (text == "rsqrt") return dialect == ImageDialect::kIntel;
  if (token.in_directive && is_one_of(text, "fp float_control")) return true;
  return is_one_of(text,
                   "CLK_FILTER_LINEAR read_write __read_write pipe _Pragma image1d_t image1d_array_t "
                   "image1d_buffer_t image2d_array_t image2d_depth_t image3d_t read_imagei read_imageui "
                   "read_imageh write_imagei write_imageui write_imageh");
}

// Whether the directive would see or undo the prelude's macros, or change what they rely on.
bool meddles_with_prelude(Tokens directive) {
  bool defines = token_at(directive, 1) == "define";
  if (defines && token_at(directive, 2).text.starts_with("CLK_")) return true;
  if (defines) directive = directive.first(std::min<size_t>(directive.size(), 3));
  return std::ranges::any_of(directive, [](const Token& token) {
    return token.kind == Token::kIdentifier && token != "define" &&
           (kInlineNames.contains(cat({"#define ", token.text, " "})) ||
            kInlineNames.contains(cat({"#define ", token.text, "\n"})));
  });
}

// In `sampler_t name = ...;`, the index of the equals sign; else 0.
size_t sampler_initializer(Tokens tokens, size_t type) {
  if (tokens[type] != "sampler_t") return 0;
  size_t name = type + 1;
  while (is_one_of(token_at(tokens, name).text, "const constant __constant")) ++name;
  return token_at(tokens, name + 1) == "=" ? name + 1 : 0;
}

// Turns `sampler_t s = X;` into `sampler_t s = GOCL_SAMPLER(X);`, and makes it `constant` outside
// functions. A declaration that this misses or misreads does not compile.
std::string wrap_samplers(std::string_view source, Tokens tokens) {
  std::string text;
  const char* copied = source.data();
  auto insert = [&](const char* at, std::string_view addition) {
    append(text, {std::string_view(copied, at), addition});
    copied = at;
  };
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.in_directive) depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    size_t equals = sampler_initializer(tokens, i);
    if (equals == 0) continue;
    if (depth == 0 && !token.in_directive) insert(token.text.data(), " constant ");
    insert(tokens[equals].text.data() + 1, " GOCL_SAMPLER(");
    size_t end = token.in_directive ? directive_end(tokens, equals) : tokens.size();
    for (i = equals; i + 1 < end && tokens[i + 1] != ";";) ++i;
    insert(tokens[i].text.data() + tokens[i].text.size(), ")");
  }
  insert(source.data() + source.size(), "");
  return text;
}

}  // namespace

std::string inline_accessors(ImageDialect dialect, bool any_format) {
  return cat({"#define GOCL_ANY_FORMAT ", any_format ? "1\n" : "0\n", "#define GOCL_LIKE_INTEL ",
              dialect == ImageDialect::kIntel ? "1" : "0", kInlineAccessors});
}

std::optional<BuildSpec> inline_build_spec(const BuildSpec& original, ImageDialect dialect, bool any_format) {
  if (original.from != GOCL_FROM_SOURCE || original.compile_only || !original.complete) return std::nullopt;
  if (!original.input.contains("image2d_t")) return std::nullopt;
  if (!std::ranges::all_of(split(original.flags, ' '), keeps_arithmetic)) return std::nullopt;
  std::vector<Token> tokens = tokenize(original.input);
  if (!has_plain_spelling(original.input, tokens)) return std::nullopt;
  auto is_beyond_inline = [&](const Token& token) { return needs_real_images(token, dialect); };
  if (std::ranges::any_of(tokens, is_beyond_inline)) return std::nullopt;
  if (std::ranges::any_of(directives_in(tokens), meddles_with_prelude)) return std::nullopt;
  std::string source = wrap_samplers(original.input, tokens);
  return BuildSpec{.input = cat({inline_accessors(dialect, any_format), kInlineNames, "#line 1\n", source}),
                   .flags = original.flags + " -w"};
}

}  // namespace gocl
