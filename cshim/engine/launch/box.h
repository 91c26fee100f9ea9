// One side of a copy or a fill: memory, and a checked box within it.
#pragma once

#include "launch/binding.h"

namespace gocl {

struct Operand {
  // `role` names it in errors. The binding keeps the memory alive, and must not move.
  Operand(const Runtime& runtime, const gocl_arg& arg, const gocl_box& box, const char* role,
          Binding& binding) {
    binding.kind = arg.kind;
    if (arg.kind == GOCL_ARG_FOREIGN) refuse({"the ", role, ": ", static_cast<const char*>(arg.data)});
    if (arg.kind == GOCL_ARG_MEMORY) binding.memory = memory_of(runtime, arg);
    if (arg.kind == GOCL_ARG_PICTURE) {
      keep_picture(arg, binding);
    } else if (arg.kind == GOCL_ARG_SLICE) {
      binding.size = size_of_elements(type = arg.type, arg.count, role);
      if (arg.data == nullptr && arg.count > 0) refuse({"the ", role, " has no data"});
      location = Location::of_host(arg.data);
      cut_elements(binding.size, box, role);
    } else if (binding.memory && binding.memory->is_image()) {
      location = binding.memory->location();
      format = location.image->format;
      cut_pixels(image_size(*location.image), box, role);
    } else if (binding.memory && binding.memory->is_buffer()) {
      location = binding.memory->location();
      type = binding.memory->type();
      cut_elements(binding.memory->size(), box, role);
    } else {
      refuse({"the ", role, " must be a slice, a buffer or an image, not ", describe_argument(arg)});
    }
  }

  // A picture has no location until it is given the format of the other side.
  void convert_for(const Operand& other, const gocl_box& box, const char* role, Binding& binding) {
    Picture& picture = binding.picture;
    uint32_t scalar = other.type != nullptr ? other.type->scalar : uint32_t{GOCL_OPAQUE};
    format = other.type == nullptr ? other.format : scalar == GOCL_USHORT ? kRgba16 : kRgba8;
    if (scalar == GOCL_FLOAT) format.type = CL_FLOAT;
    if (!picture.converts_to(format)) {
      refuse(
          {"the images' formats differ: a picture on the host needs RGBA, or one channel if it is grey or "
           "alpha, "
           "of Unorm8, Unorm16, floats, or unsigned integers as wide as its own"});
    }
    picture.format = format;
    location = Location::of_picture(picture, binding.host);
    cut_pixels({picture.width, picture.height, 1}, box, role);
  }

  size_t span() const { return location.pitched(extent).span(extent); }

  Location location;
  Extent extent;
  const gocl_type* type = nullptr;  // of a slice's or a buffer's elements
  gocl_format format{};             // of pixels
  bool shaped = false;              // has rows of its own; a flat run can take any shape of its size

 private:
  using Triple = std::array<size_t, 3>;

  // The box's size, in which a missing dimension is 1; zeros if it has none at all.
  static Triple size_of_box(const gocl_box& box, const char* role) {
    const int64_t numbers[] = {box.origin[0], box.origin[1], box.origin[2], box.size[0],
                               box.size[1],   box.size[2],   box.row,       box.plane};
    if (std::ranges::min(numbers) < 0) refuse({"the box of the ", role, " has a negative number"});
    if (std::ranges::max(numbers) == 0) return {};
    if (box.size[0] == 0) refuse({"the box of the ", role, " has no width"});
    return {static_cast<size_t>(box.size[0]), std::max<size_t>(box.size[1], 1),
            std::max<size_t>(box.size[2], 1)};
  }

  void cut_pixels(const Triple& whole, const gocl_box& box, const char* role) {
    Triple size = size_of_box(box, role);
    if (size[0] == 0) size = whole;
    if (box.row != 0 || box.plane != 0)
      refuse({"the ", role, " is an image, which has its own rows and planes"});
    for (size_t d = 0; d < 3; ++d) {
      if (size[d] + box.origin[d] <= whole[d]) continue;
      refuse({"the box of the ", role, " reaches ", size[d] + box.origin[d], " in dimension ", d,
              " of an image that has ", whole[d]});
    }
    if (location.picture != nullptr && size[0] != whole[0])
      refuse({"the ", role, " has to be converted, so take a sub-image instead of a box"});
    size_t pixel = pixel_size(format);
    location = location.moved(box.origin[0] * pixel, box.origin[1], box.origin[2]);
    extent = {size[0] * pixel, size[1], size[2]};
    shaped = true;
  }

  void cut_elements(size_t bytes, const gocl_box& box, const char* role) {
    Triple size = size_of_box(box, role);
    extent = {bytes};
    if (size[0] == 0) return;
    size_t element = type->size;
    size_t row = box.row != 0 ? box.row : size[0];
    size_t plane = box.plane != 0 ? box.plane : checked_product(row, size[1] + box.origin[1]);
    bool rows_fit = box.row == 0 ? size[1] == 1 || box.origin[0] == 0 : size[0] + box.origin[0] <= row;
    if (!rows_fit || plane % row != 0 || size[1] + box.origin[1] > plane / row) {
      refuse(
          {"the box of the ", role, " does not fit in rows of ", row, " and planes of ", plane, " elements"});
    }
    uint64_t end = checked_product(size[2] - 1 + box.origin[2], plane) +
                   checked_product(size[1] - 1 + box.origin[1], row);
    if (end > bytes / element || size[0] + box.origin[0] > bytes / element - end)
      refuse({"the box of the ", role, " reaches past its ", bytes / element, " elements"});
    location.row_pitch = checked_product(row, element);
    location.plane_pitch = checked_product(plane, element);
    location = location.moved(box.origin[0] * element, box.origin[1], box.origin[2]);
    extent = {size[0] * element, size[1], size[2]};
    shaped = size[1] * size[2] > 1;
    if (!shaped) location.row_pitch = location.plane_pitch = 0;
  }
};

}  // namespace gocl
