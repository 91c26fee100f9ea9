// An argument that has been checked against its parameter.
#pragma once

#include "base/slab.h"
#include "launch/runtime.h"

namespace gocl {

struct Binding {
  bool is_host() const { return kind == GOCL_ARG_SLICE || kind == GOCL_ARG_PICTURE; }
  bool is_image() const { return kind == GOCL_ARG_PICTURE || (memory && memory->is_image()); }
  // Whether the call asks for what the kernel writes. No fact about the kernel changes that.
  bool is_output() const { return access != GOCL_IN; }
  // Whether the caller's memory has to receive anything.
  bool comes_back() const { return is_host() && writes && is_output(); }
  // Whether the two cover some of the same host memory.
  bool overlaps(const Binding& other) const {
    return host < other.host + other.size && other.host < host + size;
  }
  // The elements of a slice or buffer, in the parameter's type.
  uint64_t count() const { return size / element_size; }

  uint32_t kind = GOCL_ARG_NULL, access = GOCL_INOUT;
  bool writes = false;     // the kernel is not proved to leave it alone
  bool is_apart = false;   // asked never to change, so it shares no memory with an argument that does
  bool is_result = false;  // its memory holds garbage, and must end up zero where it is not written
  std::byte* host = nullptr;
  size_t size = 0, element_size = 1;   // in bytes; a sampler's size is its mask
  const gocl_type* element = nullptr;  // as the kernel sees it; for a void pointer, as the caller does
  TypeStore types;
  std::string value;
  Memory::Ptr memory;
  Picture picture{};
  std::vector<uint32_t> palette;  // the picture's own copy
};

// These throw a GOCL_ERROR_ARGUMENT that names the parameter.
void bind_argument(Runtime& runtime, Kernel& kernel, size_t index, const gocl_arg& arg, Binding& binding);
[[noreturn]] void refuse_argument(const Kernel& kernel, size_t index, std::string_view got, Pieces why);

// "float*", "an image2d_t" and the like, for messages.
std::string describe_argument(const gocl_arg& arg);
// Refuses a picture that contradicts itself, and copies it with its palette.
void keep_picture(const gocl_arg& arg, Binding& binding);
void bind_picture(Runtime& runtime, const Kernel& kernel, const Param& param, const gocl_arg& arg,
                  Binding& binding);
// Once all are bound: a launch's pictures arrive with straight alpha if an output has it, and no other output
// and no device image is premultiplied.
void settle_alpha(const Kernel& kernel, SlabVector<Binding>& bindings);
// Refuses an image that suits none of the functions with which the kernel is known to read or write it.
void check_image_functions(const Kernel& kernel, const Param& param, const gocl_image_spec& spec);
// Refuses a null handle, or another device's.
const Memory::Ptr& memory_of(const Runtime& runtime, const gocl_arg& arg);

// These return why `given` will not do, or nothing if it will. `accepted` saves comparing structs again.
// Writes the value as `wanted` holds it.
std::string convert_value(const gocl_type& wanted, const gocl_type& given, const void* value,
                          RecentHashes& accepted, std::string& bytes);
// For `size` bytes of elements behind a pointer.
std::string match_elements(const gocl_type& wanted, const gocl_type& given, size_t size,
                           RecentHashes& accepted);

// Where the bytes of a GOCL_ARG_VALUE are.
const void* value_of(const gocl_arg& arg);

}  // namespace gocl
