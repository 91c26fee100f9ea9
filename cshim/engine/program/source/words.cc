#include "program/source/facts.h"

namespace gocl {
namespace {

constexpr std::pair<Word, std::string_view> kWords[] = {
    {Word::kType,
     "bool size_t ptrdiff_t signed unsigned image1d_t image2d_t image3d_t image1d_array_t image2d_array_t "
     "sampler_t"},
    {Word::kQualifier,
     "const volatile restrict global __global constant __constant private __private read_only __read_only "
     "write_only __write_only kernel __kernel static inline typedef struct"},
    {Word::kLocal, "local __local"},
    {Word::kKeyword, "if else switch case default break continue return sizeof __attribute__"},
    {Word::kLoop, "for while do"},
    {Word::kConstant,
     "true false INFINITY NAN MAXFLOAT FLT_MAX FLT_MIN FLT_EPSILON INT_MAX INT_MIN UINT_MAX M_PI M_PI_F M_E "
     "M_E_F"},
    {Word::kAttribute, "reqd_work_group_size work_group_size_hint always_inline noinline aligned packed"},
    {Word::kGroupFunction,
     "get_global_size get_global_offset get_local_id get_local_size get_group_id get_num_groups barrier"},
    {Word::kFunction,
     "get_global_id get_work_dim abs abs_diff acos acosh add_sat all any asin asinh atan atan2 atanh "
     "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross degrees distance dot erf erfc exp exp10 "
     "exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod hadd hypot "
     "isfinite isinf isnan ldexp length log log10 log1p log2 mad mad24 mad_hi max min mix mul24 mul_hi "
     "normalize popcount pow pown powr radians remainder rint rotate round rsqrt select shuffle sign signbit "
     "sin sinh sinpi smoothstep sqrt step sub_sat tan tanh trunc read_imagef read_imagei read_imageui "
     "write_imagef write_imagei write_imageui get_image_width get_image_height get_image_dim"}};

}  // namespace

Word classify_word(std::string_view word) {
  static const auto* known = [] {
    auto* table = new std::unordered_map<std::string_view, Word>;
    for (auto [kind, words] : kWords) {
      for (std::string_view each : split(words, ' ')) table->emplace(each, kind);
    }
    return table;
  }();
  if (auto found = known->find(word); found != known->end()) return found->second;
  if (builtin_type(word) != nullptr) return Word::kType;
  if (word.starts_with("CLK_")) return Word::kConstant;
  for (std::string_view family : {"convert_", "as_", "native_", "half_", "vload", "vstore", "atomic_"}) {
    if (word.starts_with(family)) return Word::kFunction;
  }
  return Word::kUnknown;
}

}  // namespace gocl
