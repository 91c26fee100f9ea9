// Checks the pictures of a launch, and places them.
#include "launch/image.h"
#include "launch/memory.h"

namespace gocl {

void keep_picture(const gocl_arg& arg, Binding& binding) {
  constexpr size_t kPixelBytes[] = {4, 4, 8, 8, 1, 2, 4, 1, 1};
  if (arg.data == nullptr) refuse({"the picture is null"});
  gocl_picture& picture = binding.picture = *static_cast<const gocl_picture*>(arg.data);
  if (picture.layout >= std::size(kPixelBytes)) refuse({"unknown pixel layout ", picture.layout});
  if (picture.width == 0 || picture.height == 0) return;
  size_t row_bytes = picture.width * kPixelBytes[picture.layout];
  auto is_ratio = [](uint32_t pixels) { return pixels == 1 || pixels == 2 || pixels == 4; };
  if (picture.pixels == nullptr || picture.stride < row_bytes ||
      (picture.layout == GOCL_PIXELS_PALETTED && picture.palette == nullptr) ||
      (picture.layout == GOCL_PIXELS_YCBCR && (picture.cb == nullptr || picture.cr == nullptr ||
                                               !is_ratio(picture.chroma_x) || !is_ratio(picture.chroma_y)))) {
    refuse({"the picture lacks pixels, or its rows overlap"});
  }
  binding.element = number_type(GOCL_UINT, 1);
  binding.host = static_cast<std::byte*>(picture.pixels);
  binding.size = checked_product(picture.stride, picture.height - 1) + row_bytes;
  if (picture.layout != GOCL_PIXELS_PALETTED) return;
  binding.palette.resize(256);
  picture.palette = std::memcpy(binding.palette.data(), picture.palette, 256 * sizeof(uint32_t));
}

void bind_picture(Runtime& runtime, const Kernel& kernel, const gocl_arg& arg, Binding& binding) {
  if (kernel.signature().misreads_pictures)
    refuse({"here read_imageui and its kin cannot use its bytes; use read_imagef, or an integer image"});
  keep_picture(arg, binding);
  const gocl_picture& picture = binding.picture;
  if (binding.comes_back() && !is_writable(picture)) refuse({"a kernel can write only an RGBA image"});
  if (binding.size == 0) return;
  gocl_image_spec spec{GOCL_IMAGE_2D, kRgba8, picture.width, picture.height, 1};
  runtime.pool->check_size(BlockSpec::of_image(settle_image_spec(*runtime.device, spec)).size);
}

void LaunchMemory::place_picture(const Context& context, size_t index) {
  const Binding& binding = bindings_[index];
  Placement& placement = placements_[index];
  Device& device = context.stream.device();
  // A driver may touch all of an image's rows, and the gaps between them are not the argument's.
  bool may_map =
      device.maps_memory() && binding.size == extent_of(binding.picture).bytes() && may_wrap(context, index);
  if (((context.inline_images && device.shares_memory()) || may_map) &&
      may_use_in_place(binding, bindings_, context.may_write_in_place())) {
    placement.image = use_in_place(binding);
    placement.wrapped = true;
    if (!may_map) return;
    placement.mem = context.stream.hold(
        create_image(device, image_spec_of(binding.picture), binding.host, placement.access()));
    return;
  }
  watch_changes(context.stream, index);
  placement.block = &send_picture(context.stream, binding);
  placement.mem = placement.block->mem();
  placement.image = placement.block->inline_image();
}

}  // namespace gocl
