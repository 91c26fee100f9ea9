#include "memory/stream.h"

namespace gocl {
namespace {

// Drivers send a write this small with its command, which beats a trip over the bus.
constexpr size_t kLargestInlineWrite = 16 << 10;
// NVIDIA fills seven times faster with 8 bytes than with 1, and never ends a fill of 2^31 patterns.
constexpr size_t kBestPattern = 8;
constexpr size_t kLargestFill = 1 << 30;

}  // namespace

// Drivers disagree on what pitches mean for all but 2D images, and one in a worker cannot reach the caller's
// memory.
bool Stream::driver_takes(const Location& on_device, const Location& on_host, const Extent& extent) const {
  if (on_host.picture != nullptr || device().is_isolated()) return false;
  return on_device.image == nullptr || on_device.image->shape == GOCL_IMAGE_2D || on_host.is_tight(extent);
}

// Whether nothing beats handing the caller's memory to the driver.
bool Stream::is_direct(const Location& on_device, const Location& on_host, const Extent& extent) const {
  return driver_takes(on_device, on_host, extent) &&
         (!staging_.is_useful() || staging_.pinned.covers(to_word(on_host.host), on_host.span(extent)));
}

void Stream::transfer(const Location& on_device, const Location& on_host, const Extent& extent,
                      bool to_device) {
  enqueue(
      [&](cl_command_queue queue, cl_event* event) {
        enqueue_transfer(device(), queue, on_device, on_host, extent, to_device, event);
      },
      false);
}

// False, having done nothing, if the staging ring cannot take it.
bool Stream::stage(const Location& on_device, const Location& on_host, const Extent& extent, bool to_device) {
  if (is_cancelled()) return true;
  auto ring = staging_.lease_ring(on_device, on_host, extent, cancellation_ != nullptr && !to_device);
  if (!*ring) return false;
  if (move_through_ring(device(), queue(), **ring, on_device, on_host, extent, to_device, cancellation_))
    return true;
  ring_ = std::move(ring);
  mark();
  return true;
}

Location Stream::bounce_buffer(const Extent& extent) {
  std::byte* start = is_small(extent) || worker ? lease({BlockSpec::kPinned, extent.bytes()}).host()
                                                : scratch(extent.bytes());
  return Location::of_host(start).pitched(extent);
}

void Stream::upload(Location to, Location from, const Extent& extent) {
  if (extent.bytes() == 0) return;
  to = to.pitched(extent);
  from = from.pitched(extent);
  if (from.mem == nullptr) device().stats().add(&gocl_stats::bytes_to_device, extent.bytes());
  if (to.host != nullptr) return copy_on_host(to, from, extent);
  bool tiny = extent.bytes() <= kLargestInlineWrite && to.image == nullptr && driver_takes(to, from, extent);
  if (tiny || is_direct(to, from, extent)) return transfer(to, from, extent, true);
  if (!is_small(extent) && stage(to, from, extent, true)) return;
  if (!is_small(extent) && driver_takes(to, from, extent)) return transfer(to, from, extent, true);
  Location copy = bounce_buffer(extent);
  copy.skips_cache = is_small(extent);
  copy_on_host(copy, from, extent);
  transfer(to, copy, extent, true);
}

void Stream::upload_copy(const Location& to, const void* from, size_t size) {
  device().stats().add(&gocl_stats::bytes_to_device, size);
  transfer(to.pitched({size}), Location::of_host(scratch_copy(from, size)).pitched({size}), {size}, true);
}

void Stream::download(Location to, Location from, const Extent& extent) {
  if (extent.bytes() == 0) return;
  to = to.pitched(extent);
  to.cancellation = cancellation_;
  from = from.pitched(extent);
  device().stats().add(&gocl_stats::bytes_to_host, extent.bytes());
  if (from.host == nullptr) {
    if (cancellation_ == nullptr && is_direct(from, to, extent)) return transfer(from, to, extent, false);
    // A worker may die at any moment, so it hands over everything before the caller's slices change.
    if (is_small(extent) || (worker && !to.is_new)) return download_copy({to, from, extent});
  }
  downloads_.push_back({to, from, extent});
}

void Stream::download_copy(const Download& download) {
  Location copy = bounce_buffer(download.extent);
  transfer(download.from, copy, download.extent, false);
  downloads_.push_back({download.to, copy, download.extent});
}

void Stream::deliver(const Download& download) {
  const auto& [to, from, extent] = download;
  if (from.host != nullptr) return copy_on_host(to, from, extent);
  if (stage(from, to, extent, false)) return;
  cancellation_ != nullptr || !driver_takes(from, to, extent) ? download_copy(download)
                                                              : transfer(from, to, extent, false);
}

// Only a map promises that. Where the device works in the host's memory, it copies nothing.
void Stream::write_back(cl_mem mem, const Extent& extent, bool is_image) {
  const size_t origin[3] = {}, region[3] = {extent.row_bytes / pixel_size(kRgba8), extent.rows, 1};
  size_t pitch = 0;
  void* start = is_image ? GOCL_CREATE(clEnqueueMapImage, queue(), mem, CL_FALSE, CL_MAP_READ, +origin,
                                       +region, &pitch, nullptr, 0, nullptr, nullptr)
                         : GOCL_CREATE(clEnqueueMapBuffer, queue(), mem, CL_FALSE, CL_MAP_READ, 0,
                                       extent.bytes(), 0, nullptr, nullptr);
  enqueue(GOCL_COMMAND(clEnqueueUnmapMemObject, mem, start), false);
}

void Stream::copy(Location to, Location from, const Extent& extent) {
  if (extent.bytes() == 0) return;
  to = to.pitched(extent);
  from = from.pitched(extent);
  bool mixed = (to.image == nullptr) != (from.image == nullptr);
  bool pitched =
      (to.image == nullptr && !to.is_tight(extent)) || (from.image == nullptr && !from.is_tight(extent));
  const Quirks& quirks = device().quirks();
  // OpenCL has no pitches for copies between images and buffers.
  if (pitched && (mixed || quirks.garbles_rectangles ||
                  (device().hardware().parent && quirks.sub_devices_lack_regions))) {
    for (size_t plane = 0; plane < extent.planes; ++plane) {
      for (size_t row = 0; row < extent.rows; ++row)
        copy(to.moved(0, row, plane), from.moved(0, row, plane), {extent.row_bytes});
    }
    return;
  }
  auto box = (to.image != nullptr ? to : from).region(extent);
  const size_t *region = box.data(), *source = from.origin.data(), *target = to.origin.data();
  auto issue = [&](auto command) { enqueue(command, times_copies); };
  if (to.image != nullptr && from.image != nullptr) {
    issue(GOCL_COMMAND(clEnqueueCopyImage, from.mem, to.mem, source, target, region));
  } else if (to.image != nullptr) {
    issue(GOCL_COMMAND(clEnqueueCopyBufferToImage, from.mem, to.mem, from.offset, target, region));
  } else if (from.image != nullptr) {
    issue(GOCL_COMMAND(clEnqueueCopyImageToBuffer, from.mem, to.mem, source, region, to.offset));
  } else if (to.is_tight(extent) && from.is_tight(extent)) {
    issue(GOCL_COMMAND(clEnqueueCopyBuffer, from.mem, to.mem, from.offset, to.offset, extent.bytes()));
  } else {
    issue(GOCL_COMMAND(clEnqueueCopyBufferRect, from.mem, to.mem, from.rect_origin().data(),
                       to.rect_origin().data(), region, from.row_pitch, from.plane_pitch, to.row_pitch,
                       to.plane_pitch));
  }
}

void Stream::fill_natively(const Location& buffer, size_t size, std::string_view pattern) {
  for (size_t done = 0; done < size; done += kLargestFill) {
    size_t at = buffer.offset + done, length = std::min(kLargestFill, size - done);
    // NVIDIA also counts the offset in 31 bits, and then writes outside the buffer.
    if ((at + length) / pattern.size() > INT32_MAX)
      return fill_by_copying(buffer.moved(done), size - done, pattern);
    enqueue(GOCL_COMMAND(clEnqueueFillBuffer, buffer.mem, pattern.data(), pattern.size(), at, length),
            times_copies);
  }
}

void Stream::fill_by_copying(const Location& buffer, size_t size, std::string_view pattern) {
  size_t done = std::min(size, std::max<size_t>(1, (64 << 10) / pattern.size()) * pattern.size());
  std::byte* seed = scratch(done);
  fill_on_host(seed, done, pattern);
  transfer(buffer, Location::of_host(seed), {done}, true);
  for (; done < size; done *= 2) copy(buffer.moved(done), buffer, {std::min(done, size - done)});
}

void Stream::fill(const Location& buffer, size_t size, std::string_view pattern) {
  if (size == 0) return;
  if (buffer.skips_cache && pattern == "\0"sv && size <= kLargestSmallTransfer) {
    static std::byte zeros[kLargestSmallTransfer];  // never written, so they take no memory
    return copy_on_host(buffer, Location::of_host(zeros), {size});
  }
  if (buffer.host != nullptr) return fill_on_host(buffer.host, size, pattern);
  if (pattern.find_first_not_of(pattern[0]) == pattern.npos) pattern = pattern.substr(0, 1);
  // Ragged ends take commands of their own, which only a large fill repays.
  bool widens = (buffer.offset | size) % kBestPattern == 0 || size / pattern.size() > (4 << 20);
  // A GPU fills with a kernel, which costs more than a small write.
  bool native = std::has_single_bit(pattern.size()) && pattern.size() <= 32 &&
                (size > kLargestInlineWrite || !staging_.is_useful() || profiled_);
  if (native && pattern.size() < kBestPattern && widens) {
    std::string wide;
    while (wide.size() < kBestPattern) wide += pattern;
    size_t head = -buffer.offset % kBestPattern;
    size_t bulk = (size - head) / kBestPattern * kBestPattern;
    fill_natively(buffer, head, pattern);
    fill_natively(buffer.moved(head), bulk, wide);
    return fill_natively(buffer.moved(head + bulk), size - head - bulk, pattern);
  }
  native ? fill_natively(buffer, size, pattern) : fill_by_copying(buffer, size, pattern);
}

void Stream::fill_image(const Location& image, const Extent& extent, const void* color) {
  if (extent.bytes() == 0) return;
  enqueue(
      GOCL_COMMAND(clEnqueueFillImage, image.mem, color, image.origin.data(), image.region(extent).data()),
      times_copies);
}

void Stream::clear(Block& block, size_t size) {
  static constexpr char kZeros[16] = {};
  if (block.known_zero) return;
  Location location = Location::of_block(block);
  if (location.image == nullptr || location.host != nullptr)
    return fill(location, location.image != nullptr ? block.spec().size : size, {kZeros, 1});
  fill_image(location, location.whole_image(), kZeros);
}

}  // namespace gocl
