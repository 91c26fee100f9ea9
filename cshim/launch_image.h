// Pictures as arguments of a launch.
#pragma once

#include "launch_binding.h"

namespace gocl {

// An image that holds the picture, or zeros if the picture is only an output. It lasts as long as the
// stream's other leases.
Block& send_picture(Stream& stream, const Binding& binding);

// Downloads the image to `pixels`, which are laid out as the binding's picture is.
void fetch_picture(Stream& stream, const Binding& binding, const Block& image, std::byte* pixels);

}  // namespace gocl
