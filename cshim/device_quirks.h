// Where drivers differ in ways that no query tells.
#pragma once

#include "text.h"

namespace gocl {

// Whose answers a CPU driver's image functions give where the specification leaves them open.
enum class ImageDialect : uint8_t { kUnknown, kPocl, kIntel };

struct Quirks {
  // A new local size costs a compilation of tens of milliseconds.
  bool compiles_each_group_size = false;
  // Asking for a binary compiles every kernel again.
  bool binaries_are_slow = false;
  // clFinish sleeps, and callbacks come promptly. Others spin in the first and delay the second.
  bool sleeps_while_waiting = false;
  // Two variants of a kernel in flight together abort the process: see program_turn.h.
  bool confuses_variants = false;
  // An image or sampler parameter whose type is a typedef is passed as if it were a buffer.
  bool misreads_typedef_images = false;
  // A command costs more with an event than a marker after it does.
  bool events_are_costly = false;
  // Reading, writing, filling or copying an image on a sub-device ends the process, as does a
  // rectangular copy.
  bool sub_devices_lack_images = false;
  // An interpreter: host addresses mean nothing to its kernels, and it is never the best device.
  bool simulated = false;
  // Keeps clang from printing "1 error generated." on the host's stderr.
  std::string_view quiet_flags;
  ImageDialect image_dialect = ImageDialect::kUnknown;
  // Not a linker option, but PoCL drops the objects' argument info without it.
  std::string_view link_flags;
};

inline Quirks quirks_of(std::string_view platform_name, std::string_view device_version,
                        std::string_view driver_version, bool is_cpu) {
  Quirks quirks;
  if (contains(platform_name, "Portable Computing Language")) {
    bool remote = contains(device_version, "pocl-remote");
    quirks.compiles_each_group_size = quirks.binaries_are_slow = quirks.sleeps_while_waiting = is_cpu;
    quirks.confuses_variants = is_cpu && !remote && driver_version < "7" && driver_version.find('.') == 1;
    quirks.misreads_typedef_images = true;
    if (is_cpu) quirks.image_dialect = ImageDialect::kPocl;
    quirks.sub_devices_lack_images = true;
    // PoCL vets options split at spaces, and its compiler then splits them at tabs too.
    if (!remote) quirks.quiet_flags = "-DGOCL_QUIET\t-fno-caret-diagnostics";
    if (!remote) quirks.link_flags = "-cl-kernel-arg-info ";
  }
  if (is_cpu && contains(platform_name, "Intel")) quirks.image_dialect = ImageDialect::kIntel;
  quirks.events_are_costly = contains(platform_name, "NVIDIA");
  quirks.simulated = contains(platform_name, "Oclgrind");
  return quirks;
}

}  // namespace gocl
