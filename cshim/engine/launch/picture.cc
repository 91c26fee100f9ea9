// Checks the pictures of a launch, and places them.
#include "launch/image.h"
#include "launch/memory.h"

namespace gocl {
namespace {

constexpr size_t kPaletteSize = 256;

void keep_palette(Picture& picture, std::vector<uint32_t>& palette) {
  palette.resize(2 * kPaletteSize);
  auto* straight = reinterpret_cast<std::byte*>(&palette[kPaletteSize]);
  picture.palette = std::memcpy(palette.data(), picture.palette, kPaletteSize * sizeof(uint32_t));
  if (picture.cb != nullptr) {
    std::memcpy(straight, picture.cb, kPaletteSize * sizeof(uint32_t));
    return;
  }
  Picture entries{};
  entries.width = kPaletteSize;
  entries.pixels = palette.data();
  entries.is_straight = true;
  unpack_row(entries, 0, straight);
}

// Whether it is a device image that could hold a picture with alpha.
bool is_premultiplied_image(const Binding& binding) {
  if (!binding.memory || !binding.memory->is_image()) return false;
  const gocl_image_spec& spec = binding.memory->block().spec().image;
  return spec.shape == GOCL_IMAGE_2D && Picture{}.converts_to(spec.format);
}

}  // namespace

void keep_picture(const gocl_arg& arg, Binding& binding) {
  if (arg.data == nullptr) refuse({"the picture is null"});
  Picture& picture = binding.picture = {*static_cast<const gocl_picture*>(arg.data)};
  if (picture.layout >= std::size(kPixelLayouts)) refuse({"unknown pixel layout ", picture.layout});
  if (picture.width == 0 || picture.height == 0) return;
  size_t row_bytes = size_t{picture.width} * picture.traits().bytes;
  auto is_ratio = [](uint32_t pixels) { return pixels == 1 || pixels == 2 || pixels == 4; };
  if (picture.pixels == nullptr || picture.stride < row_bytes ||
      (picture.layout == GOCL_PIXELS_PALETTED && picture.palette == nullptr) ||
      (picture.layout == GOCL_PIXELS_YCBCR && (picture.cb == nullptr || picture.cr == nullptr ||
                                               !is_ratio(picture.chroma_x) || !is_ratio(picture.chroma_y)))) {
    refuse({"the picture lacks pixels, or its rows overlap"});
  }
  binding.element = number_type(GOCL_UCHAR + 2 * std::countr_zero(picture.traits().bytes), 1);  // a pixel
  binding.host = static_cast<std::byte*>(picture.pixels);
  binding.size = checked_product(picture.stride, picture.height - 1) + row_bytes;
  if (picture.layout == GOCL_PIXELS_PALETTED) keep_palette(picture, binding.palette);
}

void bind_picture(Runtime& runtime, const Kernel& kernel, const Param& param, const gocl_arg& arg,
                  Binding& binding) {
  if (kernel.signature().misreads_pictures)
    refuse({"here read_imageui and its kin cannot use its bytes; use read_imagef, or an integer image"});
  keep_picture(arg, binding);
  Picture& picture = binding.picture;
  if (binding.comes_back() && !picture.is_writable()) refuse({"a kernel can write only ", kWritablePictures});
  picture.format = picture.traits().is_deep ? kRgba16 : kRgba8;
  check_image_functions(kernel, param, image_spec_of(picture));
  if (binding.size == 0) return;
  runtime.pool->check_size(
      BlockSpec::of_image(settle_image_spec(*runtime.device, image_spec_of(picture))).size);
}

void settle_alpha(const Kernel& kernel, SlabVector<Binding>& bindings) {
  if (!std::ranges::contains(bindings, uint32_t{GOCL_ARG_PICTURE}, &Binding::kind)) return;
  auto has_output = [&](PixelLayout::Colour colour) {
    return std::ranges::any_of(bindings, [&](const Binding& binding) {
      return binding.kind == GOCL_ARG_PICTURE && binding.comes_back() && binding.size > 0 &&
             binding.picture.traits().colour == colour;
    });
  };
  bool is_straight = has_output(PixelLayout::kStraight) && !has_output(PixelLayout::kPremultiplied) &&
                     std::ranges::none_of(bindings, is_premultiplied_image);
  bool has_deep_output = std::ranges::any_of(bindings, [](const Binding& binding) {
    return binding.kind == GOCL_ARG_PICTURE && binding.comes_back() && binding.picture.traits().is_deep;
  });
  for (size_t i = 0; i < bindings.size(); ++i) {
    Picture& picture = bindings[i].picture;
    picture.is_straight = is_straight;
    // A change of alpha makes bits that 8 would drop.
    bool changes =
        picture.traits().colour == (is_straight ? PixelLayout::kPremultiplied : PixelLayout::kStraight);
    if (has_deep_output && changes && (kernel.signature().params[i].facts & (kUsedAsInt | kUsedAsUint)) == 0)
      picture.format = kRgba16;
    picture.keeps_unchanged = changes;
  }
}

void check_image_functions(const Kernel& kernel, const Param& param, const gocl_image_spec& spec) {
  uint32_t used = param.facts & kUsedAsAny, scalar = color_scalar(spec.format);
  uint32_t fits = scalar == GOCL_FLOAT ? kUsedAsFloat : scalar == GOCL_INT ? kUsedAsInt : kUsedAsUint;
  // See integer_images.cc.
  bool has_bytes = spec.shape == GOCL_IMAGE_2D && spec.format.type == CL_UNORM_INT8 &&
                   !kernel.signature().misreads_pictures;
  if (used == 0 || (used & fits) != 0 || has_bytes) return;
  auto function = [&](uint32_t uses) {
    return cat({param.readable ? "read_image" : "write_image", (uses & kUsedAsFloat) != 0  ? "f"
                                                               : (uses & kUsedAsUint) != 0 ? "ui"
                                                                                           : "i"});
  };
  uint32_t channel = channel_scalar(spec.format);
  if (channel == GOCL_OPAQUE) return;  // another library's image, in a format that gocl does not know
  refuse({"the kernel calls ", function(used), " on it, but its ",
          scalar == GOCL_FLOAT && is_integer(channel) ? "normalised " : "", "channels of ",
          number_type(channel, 1)->name, " need ", function(fits)});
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
