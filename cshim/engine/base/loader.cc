#include "base/loader.h"

namespace gocl {

void open_loader() {
  static bool is_open = false;
  if (is_open) return;
  // Its dlopen would bring in a second C library, on which drivers crash.
  if (os::is_static_executable()) {
    fail(GOCL_ERROR_NO_DEVICE,
         {"this program is linked statically, so it cannot load an OpenCL driver; link it without -static"});
  }
  std::string name = environment("GOCL_LOADER");
  if (name.empty()) name = os::kLoaderName;
  std::string why;
  void* library = os::open_library(name.c_str(), why);
  if (library == nullptr)
    fail(GOCL_ERROR_NO_DEVICE, {"cannot open the OpenCL loader (", why, "); ", os::kLoaderRemedy});
  auto required = [&](const char* call) {
    if (void* symbol = os::find_symbol(library, call)) return symbol;
    fail(GOCL_ERROR_NO_DEVICE, {name, " lacks ", call, "; install a loader for OpenCL 1.2 or newer"});
  };
#define GOCL_REQUIRE(call) api.call.direct = reinterpret_cast<decltype(&::call)>(required(#call));
#define GOCL_FIND(call) \
  api.call.direct = reinterpret_cast<decltype(&::call)>(os::find_symbol(library, #call));
  GOCL_REQUIRED_CALLS(GOCL_REQUIRE)
  GOCL_OPTIONAL_CALLS(GOCL_FIND)
#undef GOCL_REQUIRE
#undef GOCL_FIND
  is_open = true;
}

}  // namespace gocl
