#include "program/integer_images.h"

#include "program/source/tokens.h"

namespace gocl {
namespace {

// The image types with their coordinates. A buffer takes no sampler.
constexpr std::string_view kImageShapes[][3] = {
    {"image2d_t", "int2", "float2"},       {"image1d_t", "int", "float"},
    {"image1d_buffer_t", "int", ""},       {"image1d_array_t", "int2", "float2"},
    {"image2d_array_t", "int4", "float4"}, {"image3d_t", "int4", "float4"}};

bool may_name_integer_function(std::string_view source) {
  std::string joined = join_spliced_lines(source);
  return contains(joined, "_imagei") || contains(joined, "_imageui") ||
         (contains(joined, "image2d_t") && contains(joined, "##"));
}

// Appends the overloads of read_image and write_image with this suffix, for one type of image.
void add_overloads(std::string& text, std::string_view suffix, std::string_view colour,
                   const std::string_view (&shape)[3]) {
  constexpr std::string_view kHead = "static inline __attribute__((always_inline, overloadable)) ";
  constexpr std::string_view kIfBytes = "if (get_image_channel_data_type(image) == CLK_UNORM_INT8) ";
  auto [type, whole, real] = shape;
  bool is_2d = type == "image2d_t";
  auto read = [&, type = type](std::string_view access, std::string_view params, std::string_view args) {
    append(text,
           {kHead, colour, " gocl_read_image", suffix, "(", access, " ", type, " image, ", params, ") { ",
            is_2d ? cat({kIfBytes, "return convert_", colour, "(read_imagef(image, ", args,
                         ") * 255.0f + 0.5f); "})
                  : "",
            "return read_image", suffix, "(image, ", args, "); }\n"});
  };
  auto write = [&, type = type, whole = whole](std::string_view access) {
    append(text,
           {kHead, "void gocl_write_image", suffix, "(", access, " ", type, " image, ", whole, " at, ",
            colour, " colour) { ",
            is_2d ? cat({kIfBytes, "write_imagef(image, at, convert_float4(colour) / 255.0f); else "}) : "",
            "write_image", suffix, "(image, at, colour); }\n"});
  };
  read("read_only", cat({whole, " at"}), "at");
  for (std::string_view at : {whole, real}) {
    if (!real.empty()) read("read_only", cat({"sampler_t sampler, ", at, " at"}), "sampler, at");
  }
  text += type == "image3d_t"
              ? "#ifdef cl_khr_3d_image_writes\n#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
              : "#if 1\n";
  write("write_only");
  text += "#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)\n";
  read("read_write", cat({whole, " at"}), "at");
  write("read_write");
  text += "#endif\n#endif\n";
}

}  // namespace

std::string integer_image_prelude(std::string_view source) {
  if (!may_name_integer_function(source)) return "";
  std::string text = "#line 1 \"<gocl>\"\n";
  for (const auto& shape : kImageShapes) {
    add_overloads(text, "i", "int4", shape);
    add_overloads(text, "ui", "uint4", shape);
  }
  for (std::string_view name : {"read_imagei", "read_imageui", "write_imagei", "write_imageui"})
    append(text, {"#undef ", name, "\n#define ", name, " gocl_", name, "\n"});
  return text;
}

}  // namespace gocl
