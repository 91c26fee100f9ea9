#include "launch/box.h"

namespace gocl {
namespace {

using Triple = std::array<size_t, 3>;

// The box's size, in which a missing dimension is 1; zeros if it has none at all.
Triple size_of_box(const gocl_box& box, const char* role) {
  auto negative = [](int64_t value) { return value < 0; };
  if (std::any_of(box.origin, box.origin + 3, negative) || std::any_of(box.size, box.size + 3, negative) ||
      box.row < 0 || box.plane < 0) {
    refuse({"the box of the ", role, " has a negative number"});
  }
  if (box.size[0] == 0) {
    if ((box.size[1] | box.size[2] | box.origin[0] | box.origin[1] | box.origin[2] | box.row | box.plane) !=
        0) {
      refuse({"the box of the ", role, " has no width"});
    }
    return {};
  }
  return {static_cast<size_t>(box.size[0]), std::max<size_t>(box.size[1], 1),
          std::max<size_t>(box.size[2], 1)};
}

void cut_pixels(Operand& operand, const Triple& whole, const gocl_box& box, const char* role) {
  Triple size = size_of_box(box, role);
  if (size[0] == 0) size = whole;
  if (box.row != 0 || box.plane != 0)
    refuse({"the ", role, " is an image, which has its own rows and planes"});
  for (size_t d = 0; d < 3; ++d) {
    if (size[d] + box.origin[d] <= whole[d]) continue;
    refuse({"the box of the ", role, " reaches ", size[d] + box.origin[d], " in dimension ", d,
            " of an image that has ", whole[d]});
  }
  if (operand.location.picture != nullptr && size[0] != whole[0])
    refuse({"the ", role, " is not RGBA, so take a sub-image instead of a box"});
  size_t pixel = pixel_size(operand.format);
  operand.location = operand.location.moved(box.origin[0] * pixel, box.origin[1], box.origin[2]);
  operand.extent = {size[0] * pixel, size[1], size[2]};
  operand.shaped = true;
}

void cut_elements(Operand& operand, size_t bytes, const gocl_box& box, const char* role) {
  Triple size = size_of_box(box, role);
  operand.extent = {bytes};
  if (size[0] == 0) return;
  size_t element = operand.type->size;
  size_t row = box.row != 0 ? box.row : size[0];
  size_t plane = box.plane != 0 ? box.plane : checked_product(row, size[1] + box.origin[1]);
  bool rows_fit = box.row == 0 ? size[1] == 1 || box.origin[0] == 0 : size[0] + box.origin[0] <= row;
  if (!rows_fit || plane % row != 0 || size[1] + box.origin[1] > plane / row) {
    refuse(
        {"the box of the ", role, " does not fit in rows of ", row, " and planes of ", plane, " elements"});
  }
  uint64_t end =
      checked_product(size[2] - 1 + box.origin[2], plane) + checked_product(size[1] - 1 + box.origin[1], row);
  if (end > bytes / element || size[0] + box.origin[0] > bytes / element - end) {
    refuse({"the box of the ", role, " reaches past its ", bytes / element, " elements"});
  }
  operand.location.row_pitch = checked_product(row, element);
  operand.location.plane_pitch = checked_product(plane, element);
  operand.location = operand.location.moved(box.origin[0] * element, box.origin[1], box.origin[2]);
  operand.extent = {size[0] * element, size[1], size[2]};
  operand.shaped = size[1] * size[2] > 1;
  if (!operand.shaped) operand.location.row_pitch = operand.location.plane_pitch = 0;
}

}  // namespace

Operand::Operand(const Runtime& runtime, const gocl_arg& arg, const gocl_box& box, const char* role,
                 Binding& binding) {
  binding.kind = arg.kind;
  if (arg.kind == GOCL_ARG_FOREIGN) refuse({"the ", role, ": ", static_cast<const char*>(arg.data)});
  if (arg.kind == GOCL_ARG_MEMORY) binding.memory = memory_of(runtime, arg);
  if (arg.kind == GOCL_ARG_PICTURE) {
    keep_picture(arg, binding);
    location = Location::of_picture(binding.picture);
    format = kRgba8;
    cut_pixels(*this, {binding.picture.width, binding.picture.height, 1}, box, role);
  } else if (arg.kind == GOCL_ARG_SLICE) {
    binding.size = size_of_elements(type = arg.type, arg.count, role);
    if (arg.data == nullptr && arg.count > 0) refuse({"the ", role, " has no data"});
    location = Location::of_host(arg.data);
    cut_elements(*this, binding.size, box, role);
  } else if (binding.memory && binding.memory->is_image()) {
    location = binding.memory->location();
    format = location.image->format;
    cut_pixels(*this, image_size(*location.image), box, role);
  } else if (binding.memory && binding.memory->is_buffer()) {
    location = binding.memory->location();
    type = binding.memory->type();
    cut_elements(*this, binding.memory->size(), box, role);
  } else {
    refuse({"the ", role, " must be a slice, a buffer or an image, not ", describe_argument(arg)});
  }
}

size_t Operand::span() const {
  Location pitched = location.pitched(extent);
  return (extent.planes - 1) * pitched.plane_pitch + (extent.rows - 1) * pitched.row_pitch + extent.row_bytes;
}

}  // namespace gocl
