// OpenCL leaves read_imageui and its kin undefined on a normalised image, which every Go image is. Here they
// give and take bytes. Only the compiler knows which image reaches which call, so the calls themselves look
// at the format.
#include "program/compile.h"

namespace gocl {
namespace {

// OpenCL C 1.1 has no static functions, few types of image, and no reads without a sampler.
constexpr std::string_view kSince12 = "__OPENCL_C_VERSION__ >= 120 || defined(__cplusplus)";

// An image's type, with its whole and its real coordinates.
struct ImageType {
  std::string_view type, whole, real, exists = kSince12;
};

// A buffer takes no sampler.
constexpr ImageType kImageTypes[] = {
    {"image2d_t", "int2", "float2", "1"},  {"image3d_t", "int4", "float4", "1"},
    {"image1d_t", "int", "float"},         {"image1d_buffer_t", "int", ""},
    {"image1d_array_t", "int2", "float2"}, {"image2d_array_t", "int4", "float4"}};

// The overloads of read_image and write_image with this suffix, for one type of image.
std::string overloads(std::string_view suffix, std::string_view colour, const ImageType& shape) {
  constexpr std::string_view kHead = "GOCL_STATIC __attribute__((always_inline, overloadable)) ";
  // Of 16 bits it is the top byte, so that no kernel that expects bytes indexes past a table.
  constexpr std::string_view kIfBytes =
      "int type = get_image_channel_data_type(image), is_deep = type == CLK_UNORM_INT16; "
      "if (type == CLK_UNORM_INT8 || is_deep) ";
  bool is_2d = shape.type == "image2d_t";
  auto read = [&](std::string_view access, std::string_view at, bool samples) {
    std::string_view args = samples ? "(image, sampler, at)" : "(image, at)";
    return cat({kHead, colour, " gocl_read_image", suffix, "(", access, " ", shape.type, " image, ",
                samples ? "sampler_t sampler, " : "", at, " at) { ",
                is_2d ? cat({kIfBytes, "return convert_", colour, "(read_imagef", args,
                             " * (is_deep ? 65535.0f : 255.0f) + 0.5f) >> (is_deep ? 8 : 0); "})
                      : "",
                "return read_image", suffix, args, "; }\n"});
  };
  auto write = [&](std::string_view access) {
    return cat(
        {kHead, "void gocl_write_image", suffix, "(", access, " ", shape.type, " image, ", shape.whole,
         " at, ", colour, " colour) { ",
         is_2d ? cat({kIfBytes, "write_imagef(image, at, convert_float4(colour) / 255.0f); else "}) : "",
         "write_image", suffix, "(image, at, colour); }\n"});
  };
  return cat(
      {"#if ", shape.exists, "\n",
       shape.real.empty() ? "" : read("read_only", shape.whole, true) + read("read_only", shape.real, true),
       "#if ", kSince12, "\n", read("read_only", shape.whole, false), "#endif\n",
       shape.type == "image3d_t"
           ? "#ifdef cl_khr_3d_image_writes\n#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
           : "#if 1\n",
       write("write_only"), "#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)\n",
       read("read_write", shape.whole, false), write("read_write"), "#endif\n#endif\n#endif\n"});
}

}  // namespace

std::vector<std::string> integer_image_preludes(const Device& device, std::string_view source) {
  std::string joined = join_spliced_lines(source);
  bool may_paste = joined.contains("image2d_t") && joined.contains("##");
  bool may_call = may_paste || joined.contains("_imagei") || joined.contains("_imageui");
  if (!may_call || !device.hardware().has(GOCL_HAS_IMAGES)) return {};
  std::string functions = cat({"#line 1 \"<gocl>\"\n#if ", kSince12, "\n#define GOCL_STATIC static inline\n",
                               "#else\n#define GOCL_STATIC __attribute__((internal_linkage))\n#endif\n"});
  std::string renames;
  for (const ImageType& shape : kImageTypes)
    append(functions, {overloads("i", "int4", shape), overloads("ui", "uint4", shape)});
  for (std::string_view name : {"read_imagei", "read_imageui", "write_imagei", "write_imageui"})
    append(renames, {"#undef ", name, "\n#define ", name, " gocl_", name, "\n"});
  if (device.quirks().misreports_image_formats) return {renames};
  return {functions + renames, renames};
}

}  // namespace gocl
