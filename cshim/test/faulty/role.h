// The parts from which roles.cc puts each played driver together.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "faulty.h"

namespace faulty {

// Makes `table` play the role, and adds the platforms that come before the real one. False if there is none
// of that name.
bool play(std::string_view role, std::vector<cl_platform_id>& platforms);

// The bytes that a clGet*Info call gives.
struct Answer {
  Answer(const char* text) : bytes(std::string(text) + '\0') {}
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Answer(const T& value) : bytes(reinterpret_cast<const char*>(&value), sizeof value) {}

  cl_int give(size_t size, void* value, size_t* needed) const;

  std::string bytes;
};

// What a platform and its device say of themselves. The real driver answers the other queries.
struct Identity {
  cl_int platform_info(cl_platform_info query, size_t size, void* value, size_t* needed) const;
  cl_int device_info(cl_device_id real_device, cl_device_info query, size_t size, void* value,
                     size_t* needed) const;

  std::map<cl_uint, Answer> answers;
  cl_device_info first_unknown = UINT32_MAX;  // the first query of the next version of OpenCL
};

// The host's side of a transfer: slices of rows. A pitch that is given as 0 is tight.
struct Box {
  Box(size_t row_bytes, size_t rows, size_t slices, size_t row_pitch, size_t slice_pitch)
      : row_bytes(row_bytes),
        rows(rows),
        slices(slices),
        row_pitch(row_pitch != 0 ? row_pitch : row_bytes),
        slice_pitch(slice_pitch != 0 ? slice_pitch : this->row_pitch * rows) {}

  size_t offset(size_t row, size_t slice) const { return row * row_pitch + slice * slice_pitch; }
  size_t span() const { return offset(rows - 1, slices - 1) + row_bytes; }

  size_t row_bytes, rows, slices, row_pitch, slice_pitch;
};

Box box_of_image(cl_mem image, const size_t* region, size_t row_pitch, size_t slice_pitch);

struct Compiler {
  bool is_strict = false;             // it takes only the options that the specification lists
  bool fails_late = false;            // and refuses the others by failing the build, with a log
  bool reads_working_folder = false;  // for includes, before the folders that it is given
  bool is_apples = false;             // it has neither a language after OpenCL C 1.2 nor doubles
};

// These replace entries of `table`, each over those that were called before it.
void pose_as(Identity identity);
void compile_as(Compiler compiler);
void take_every_liberty();
// With `pins`, a buffer that the driver allocates in host memory is mapped where it lies.
void keep_memory_apart(bool pins);
void behave_like_apple();

// Platforms on which nothing runs. Each identity is a GPU, whose every build fails with that log.
cl_platform_id useless_platform(const std::vector<Identity>& devices, const char* log);
cl_platform_id broken_platform();
// Lists a device whose queries fail before the real platform's own.
void add_broken_device();

}  // namespace faulty
