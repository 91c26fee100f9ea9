// Where drivers differ in ways that no query tells.
#pragma once

#include "base/text.h"
#include "gocl_binding.h"

namespace gocl {

// Whose answers a CPU driver's image functions give where the specification leaves them open.
enum class ImageDialect : uint8_t { kUnknown, kPocl, kIntel };

struct Quirks {
  // A new local size costs a compilation of tens of milliseconds.
  bool compiles_each_group_size = false;
  // Asking for a binary compiles every kernel again, in a form that may never run, and some of those abort.
  bool binaries_are_slow = false;
  // clFinish sleeps, and callbacks come promptly. Others spin in the first and delay the second.
  bool sleeps_while_waiting = false;
  // An event's status shows every failure, so a long command needs no watchdog: see device/wait.cc.
  bool shows_faults_to_polls = false;
  // Two variants of a kernel in flight together abort the process: see schedule/variant_locks.h.
  bool confuses_variants = false;
  // Each variant that has run stays mapped until the process ends: see reserve_mappings_for_variant.
  bool never_unloads_variants = false;
  // An image or sampler parameter whose type is a typedef is passed as if it were a buffer.
  bool misreads_typedef_images = false;
  // In a kernel, get_image_channel_data_type may give the format of another of its images.
  bool misreports_image_formats = false;
  // Every command is reported to take one nanosecond.
  bool misreports_times = false;
  // The unit of profiling times.
  double nanoseconds_per_tick = 1;
  // An event for each command costs more than one marker after them, and that more than clFinish.
  bool events_are_costly = false;
  // Memory is allocated when it is first used or migrated, and a migration does not wait behind kernels.
  bool allocates_lazily = false;
  // Commands reach the device without clFlush, which takes a microsecond.
  bool starts_unflushed = false;
  // A call may keep its thread until a kernel has ended, or a silent server has answered.
  bool holds_its_caller = false;
  // Rectangular transfers and copies of buffers cannot be trusted.
  bool garbles_rectangles = false;
  // On a sub-device, a command with a region ends the process: any on an image, and a rectangular copy.
  bool sub_devices_lack_regions = false;
  // Sub-buffers that overlap must be released newest first: see memory/sub_buffers.h.
  bool orders_sub_buffers = false;
  // A sub-buffer may start at any byte. That is not documented, so a refusal is no error.
  bool takes_unaligned_sub_buffers = false;
  // An interpreter: host addresses mean nothing to its kernels, it is not safe for two threads, and it is
  // never the best device.
  bool simulated = false;
  // The GOCL_QUIRK_* that algo's kernels allow for.
  uint32_t of_kernels = 0;
  // The private memory of a whole group lies on one thread's stack, and no query tells how much it is.
  bool stacks_private_memory = false;
  // Each variant of a kernel is linked by running ld, and the process aborts if there is none.
  bool runs_linker = false;
  // The process aborts on a kernel with a longer name.
  size_t longest_kernel_name = SIZE_MAX;
  // With no -cl-std, the language is the newest that the device has, not 1.2.
  bool prefers_newest_language = false;
  // The size that is reported for program-scope variables counts them all.
  bool reports_variables = false;
  // A binary is PTX, which declares each program-scope variable in plain text.
  bool binaries_are_ptx = false;
  // The process aborts on a binary that lacks rusticl's header.
  bool aborts_on_foreign_binaries = false;
  // An include that is not found makes the driver print a line on the host's stderr.
  bool prints_on_missing_include = false;
  // Programs that are built alike have the same program-scope variables.
  bool shares_variables = false;
  // The compiler is on another machine, and takes no headers.
  bool compiles_remotely = false;
  // A report on a running kernel quotes the line of that number in the text that was built, whatever its
  // file.
  bool quotes_by_line_number = false;
  // The compiler looks for includes in the working folder before those that it is given, unless these
  // options, with a path after them, name another.
  std::string_view working_folder_flags;
  // Loaded with the first program, which that holds up for milliseconds, even if it is a binary.
  const char* compiler_library = nullptr;
  // Keeps clang from printing "1 error generated." on the host's stderr.
  std::string_view quiet_flags;
  ImageDialect image_dialect = ImageDialect::kUnknown;
  // Not a linker option, but PoCL drops the objects' argument info without it.
  std::string_view link_flags;
};

inline Quirks quirks_of(std::string_view platform_name, std::string_view device_name,
                        std::string_view device_version, std::string_view driver_version, bool is_cpu) {
  Quirks quirks;
  quirks.events_are_costly = !is_cpu;
  uint64_t release = 0;
  parse_number(driver_version.substr(0, driver_version.find('.')), release);
  if (platform_name.contains("Portable Computing Language")) {
    bool remote = quirks.compiles_remotely = device_version.contains("pocl-remote");
    quirks.compiles_each_group_size = quirks.sleeps_while_waiting = quirks.stacks_private_memory = is_cpu;
    quirks.binaries_are_slow = quirks.prefers_newest_language = true;
    quirks.shows_faults_to_polls = quirks.runs_linker = is_cpu && !remote;
    if (release < 7) quirks.longest_kernel_name = release < 5 ? 252 : 900;
    quirks.reports_variables = release >= 5 && !remote;
    quirks.shares_variables = release < 5;
    quirks.confuses_variants = !remote && release < 7;
    quirks.never_unloads_variants = is_cpu && quirks.confuses_variants;
    quirks.holds_its_caller =
        remote || device_name.starts_with("basic-") || device_name.starts_with("cpu-minimal-");
    quirks.misreads_typedef_images = true;
    if (is_cpu) quirks.image_dialect = ImageDialect::kPocl;
    quirks.sub_devices_lack_regions = true;
    // PoCL vets options split at spaces, and its compiler then splits them at tabs too.
    if (!remote) quirks.quiet_flags = "-DGOCL_QUIET\t-fno-caret-diagnostics";
    if (!remote) quirks.working_folder_flags = " -DGOCL_QUIET\t-working-directory=";
    if (!remote) quirks.link_flags = "-cl-kernel-arg-info ";
  } else if (platform_name.contains("NVIDIA")) {
    quirks.binaries_are_ptx = quirks.prints_on_missing_include = true;
    quirks.orders_sub_buffers = quirks.allocates_lazily = true;
#ifdef __linux__
    quirks.starts_unflushed = quirks.shows_faults_to_polls = quirks.takes_unaligned_sub_buffers = true;
#endif
    quirks.of_kernels = GOCL_QUIRK_RUNS_PTX;
    quirks.longest_kernel_name = 255;
    quirks.compiler_library = "libnvidia-nvvm.so.4";
    // The options are not documented, and were seen to work only from this release on.
    if (release >= 580) quirks.quiet_flags = "--Xclang -fno-caret-diagnostics";
    if (release >= 580) quirks.working_folder_flags = " --Xclang -working-directory=";
  } else if (platform_name.contains("Oclgrind")) {
    quirks.simulated = quirks.holds_its_caller = quirks.quotes_by_line_number = quirks.reports_variables =
        true;
    quirks.of_kernels = GOCL_QUIRK_WIDENS_TRUE_TO_255;
    quirks.quiet_flags = "-fno-caret-diagnostics";
    quirks.working_folder_flags = " -working-directory=";
  } else if (platform_name == "rusticl") {
    quirks.holds_its_caller = quirks.aborts_on_foreign_binaries = true;
    quirks.of_kernels = GOCL_QUIRK_LIMITS_LOOPS_AND_LOCAL_MEMORY;
    quirks.misreports_image_formats = quirks.misreports_times = release < 23;
    if (release < 23) quirks.working_folder_flags = " -working-directory=";
  } else if (platform_name == "Apple") {
    quirks.events_are_costly = false;  // it drops a fill that has no event
    quirks.garbles_rectangles = true;
    if (device_name.starts_with("Apple")) quirks.nanoseconds_per_tick = 125.0 / 3;
  } else if (is_cpu && platform_name.contains("Intel")) {
    quirks.shows_faults_to_polls = true;
    quirks.image_dialect = ImageDialect::kIntel;
    quirks.reports_variables = true;
  }
#ifndef __x86_64__
  quirks.image_dialect = ImageDialect::kUnknown;  // both convert floats as x86 does
#endif
  return quirks;
}

}  // namespace gocl
