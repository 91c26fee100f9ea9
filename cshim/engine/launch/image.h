// Pictures as arguments of a launch.
#pragma once

#include "launch/binding.h"

namespace gocl {

// Whether every image is RGBA8 that the host can address, and no sampler is linear.
bool suits_inline_variant(const std::vector<Binding>& bindings);

// Whether an inline kernel on the picture's own pixels does just what it would on a copy of them.
bool may_use_in_place(const Binding& picture, const std::vector<Binding>& all, bool may_write_in_place);
// The picture's own pixels, which are zeroed if it is only an output.
InlineImage use_in_place(const Binding& binding);

// An image that holds the picture, or zeros if the picture is only an output. It lasts as long as the
// stream's other leases.
Block& send_picture(Stream& stream, const Binding& binding);

// Downloads the image to `pixels`, which are laid out as the binding's picture is.
void fetch_picture(Stream& stream, const Binding& binding, const Block& image, std::byte* pixels);

}  // namespace gocl
