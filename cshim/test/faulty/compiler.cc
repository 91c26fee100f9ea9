// The played driver's compiler: it vets the options, and adds those that hide PoCL's habits.
#include <iomanip>
#include <sstream>

#include "calls.h"
#include "role.h"

namespace faulty {
namespace {

// The specification's options, each between spaces.
constexpr std::string_view kLinkerOptions =
    " -create-library -enable-link-options -cl-denorms-are-zero -cl-no-signed-zeros "
    "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math -cl-no-subgroup-ifp ";
constexpr std::string_view kCompilerOptions =
    " -cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
    "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math -w -Werror "
    "-cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0 -cl-kernel-arg-info -g ";

cl_icd_dispatch below;
Compiler own;

bool takes(const char* options, bool links) {
  std::istringstream words(options != nullptr ? options : "");
  for (std::string word; words >> std::quoted(word);) {
    if (own.is_apples && word.starts_with("-cl-std=") && !word.starts_with("-cl-std=CL1.")) return false;
    if (!links && (word.starts_with("-D") || word.starts_with("-I"))) {
      if (word.size() == 2) words >> std::quoted(word);
    } else if (own.is_strict && !(links ? kLinkerOptions : kCompilerOptions).contains(" " + word + " ")) {
      return false;
    }
  }
  return true;
}

// PoCL vets options split at spaces, so those after a tab reach clang unseen.
std::string for_pocl(const char* options) {
  std::string all = options != nullptr ? options : "";
  if (!all.contains("-cl-std=")) all += " -cl-std=CL1.2";
  if (all.contains("-cl-std=CL1.")) all += " -D__opencl_c_images=1";  // or it declares no image function
  all += " -DPLAYED\t-fno-caret-diagnostics";
  if (!own.reads_working_folder) all += "\t-working-directory=/dev";
  if (own.is_apples) all += " -cl-single-precision-constant";
  return all;
}

// PoCL's own options come last and turn doubles on, so the source has to hide them.
cl_program create_without_doubles(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                  cl_int* status) {
  std::string all = "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n";
  for (std::string lanes : {"", "2", "3", "4", "8", "16"})
    all += "#define double" + lanes + " unsupported_double" + lanes + "\n";
  all += "#line 1\n";
  for (cl_uint i = 0; i < count; ++i)
    all += sizes != nullptr && sizes[i] != 0 ? std::string_view(texts[i], sizes[i]) : texts[i];
  const char* text = all.c_str();
  return below.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             auto... rest) {
  if (!takes(options, false)) {
    if (!own.fails_late) return CL_INVALID_BUILD_OPTIONS;
    options = "-DPLAYED\t-fan-unknown-option";
  }
  return below.clBuildProgram(program, count, devices, for_pocl(options).c_str(), rest...);
}

cl_int compile(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
               auto... rest) {
  if (!takes(options, false)) return CL_INVALID_COMPILER_OPTIONS;
  return below.clCompileProgram(program, count, devices, for_pocl(options).c_str(), rest...);
}

cl_program link(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                auto... rest) {
  if (!takes(options, true)) return failure<cl_program>(CL_INVALID_LINKER_OPTIONS, rest...);
  // Without it, PoCL drops the objects' argument info.
  std::string all = std::string("-cl-kernel-arg-info ") + (options != nullptr ? options : "");
  return below.clLinkProgram(context, count, devices, all.c_str(), rest...);
}

}  // namespace

void compile_as(Compiler compiler) {
  below = table;
  own = compiler;
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = link;
  if (own.is_apples) table.clCreateProgramWithSource = create_without_doubles;
}

}  // namespace faulty
