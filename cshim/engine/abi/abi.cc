#include "abi/abi.h"

namespace gocl {
namespace {

struct ExportedError : gocl_error {
  explicit ExportedError(Error its_error) : gocl_error{}, error(std::move(its_error)), parsed(error.log) {
    static_cast<gocl_error&>(*this) = {
        error.code,           error.message.c_str(), parsed.view(), error.kernel.c_str(), error.param.c_str(),
        error.wanted.c_str(), error.got.c_str(),     error.index,   error.status,         error.command};
  }

  Error error;
  BuildLog parsed;
};

// For when there is no memory to describe a failure.
gocl_error no_memory = {
    GOCL_ERROR_OUT_OF_MEMORY, "out of memory", {"", nullptr, 0}, "", "", "", "", 0, 0, -1};

}  // namespace

gocl_error* export_current_error() noexcept {
  try {
    return new ExportedError(current_error());
  } catch (...) {
    return &no_memory;
  }
}

}  // namespace gocl

void gocl_error_free(gocl_error* error) {
  if (error != &gocl::no_memory) delete static_cast<gocl::ExportedError*>(error);
}

void gocl_free(void* bytes) { std::free(bytes); }

uint32_t gocl_version(void) { return GOCL_VERSION; }
