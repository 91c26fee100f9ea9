#include "memory/staging.h"

#include "base/thread_pool.h"

namespace gocl {
namespace {

constexpr size_t kRingBytes = 32 << 20;
constexpr size_t kSmallestChunk = 64 << 10;
constexpr size_t kLargestChunk = 512 << 10;
constexpr size_t kLargestBatch = 4 << 20;
constexpr size_t kMostSlots = kRingBytes / (kSmallestChunk / 2);

bool moves_by_rows(const Location& on_device, const Location& on_host, const Extent& extent) {
  return extent.rows > 1 || on_device.image != nullptr || on_host.picture != nullptr;
}

// Chunks pass two stages, the host's copy and the device's, in the order of the transfer's direction.
// Chunk i uses slot i % slots_, so the first stage runs at most slots_ ahead of the second.
class Pipeline {
 public:
  Pipeline(const Device& device, cl_command_queue queue, std::byte* ring, const Location& on_device,
           const Location& on_host, const Extent& extent, bool to_device)
      : device_(device),
        queue_(queue),
        ring_(ring),
        on_device_(on_device),
        on_host_(on_host),
        to_device_(to_device),
        by_rows_(moves_by_rows(on_device, on_host, extent)),
        unit_bytes_(by_rows_ ? extent.row_bytes : 1),
        units_(extent.bytes() / unit_bytes_) {
    size_t share = extent.bytes() / (size_t{2} * copy_thread_count());
    size_t wanted = std::clamp(share, kSmallestChunk, kLargestChunk) & ~size_t{4095};
    chunk_units_ = std::max<size_t>(1, wanted / unit_bytes_);
    chunks_ = (units_ + chunk_units_ - 1) / chunk_units_;
    slots_ = std::min(kMostSlots, kRingBytes / (chunk_units_ * unit_bytes_));
    // Each submission costs about as much as 200 KiB on the bus.
    batch_ = std::max<size_t>(
        1, std::clamp<size_t>(extent.bytes() / 4, 256 << 10, kLargestBatch) / (chunk_units_ * unit_bytes_));
    host_limit_ = to_device ? std::min(slots_, chunks_) : 0;
  }

  bool run(const Cancellation* cancellation) {
    auto assist = [this] {
      ++helpers_;
      while (!stopped_ && populate_page()) {
      }
      for (unsigned idle = 0; !stopped_ && next_ < chunks_;) {
        idle = copy_chunk() ? 0 : idle + 1;
        idle % 256 == 255 ? std::this_thread::yield() : relax_cpu();
      }
    };
    ParallelWork parallel(chunks_ - (to_device_ ? 1 : 0), assist);
    try {
      while (arrived_ < chunks_ || copied_ < chunks_) {
        if (cancellation != nullptr && cancellation->is_set()) {
          stopped_ = true;
          return false;
        }
        bool busy = submit();
        busy = collect() || busy;
        // With enough helpers, a copy here would only hold up the submissions.
        bool short_handed = helpers_ < 4 || (!to_device_ && arrived_ == chunks_);
        if (!busy && !(short_handed && copy_chunk())) std::this_thread::yield();
      }
    } catch (...) {
      stopped_ = true;
      drain(queue_);
      throw;
    }
    return true;
  }

 private:
  Extent extent_of(size_t first, size_t end) const {
    size_t units = std::min(end * chunk_units_, units_) - first * chunk_units_;
    return by_rows_ ? Extent{unit_bytes_, units} : Extent{units};
  }

  Location at_chunk(const Location& location, size_t chunk) const {
    return by_rows_ ? location.moved(0, chunk * chunk_units_) : location.moved(chunk * chunk_units_);
  }

  Location slot_of(size_t chunk, const Extent& extent) const {
    return Location::of_host(ring_ + chunk % slots_ * chunk_units_ * unit_bytes_).pitched(extent);
  }

  // Threads that first touch one huge page together would each clear a page of their own, so a new
  // destination is made ready a page to a thread, while the first chunks are on the bus.
  bool populate_page() {
    if (to_device_ || !on_host_.is_new) return false;
    size_t skew = reinterpret_cast<uintptr_t>(on_host_.host) % os::kHugePage;
    size_t end = ++populated_ * os::kHugePage - skew;
    size_t start = end - std::min(end, os::kHugePage);
    size_t size = units_ * unit_bytes_;
    if (start < size) os::populate_pages(on_host_.host + start, std::min(end, size) - start);
    return start < size;
  }

  bool copy_chunk() {
    size_t chunk = next_;
    if (chunk >= host_limit_ || !next_.compare_exchange_weak(chunk, chunk + 1)) return false;
    Extent extent = extent_of(chunk, chunk + 1);
    Location slot = slot_of(chunk, extent);
    Location user = at_chunk(on_host_, chunk);
    slot.skips_cache = true;
    copy_on_this_thread(to_device_ ? slot : user, to_device_ ? user : slot, extent);
    finished_[chunk % slots_].store(chunk + 1, std::memory_order_release);
    return true;
  }

  bool submit() {
    while (copied_ < chunks_ && finished_[copied_ % slots_].load(std::memory_order_acquire) == copied_ + 1)
      ++copied_;
    size_t ready = to_device_ ? copied_ : std::min(chunks_, copied_ + slots_);
    size_t whole = std::min({chunks_, submitted_ + batch_, (submitted_ / slots_ + 1) * slots_});
    size_t end = std::min(ready, whole);
    if (end == submitted_ || (end < whole && !in_flight_.empty())) return false;
    Extent extent = extent_of(submitted_, end);
    cl_event event = nullptr;
    enqueue_transfer(device_, queue_, at_chunk(on_device_, submitted_), slot_of(submitted_, extent), extent,
                     to_device_, &event);
    in_flight_.emplace_back(Completion(event), submitted_ = end);
    GOCL_CALL(clFlush, queue_);
    return true;
  }

  bool collect() {
    if (in_flight_.empty() || !in_flight_.front().first.poll(device_.hardware())) return false;
    arrived_ = in_flight_.front().second;
    in_flight_.pop_front();
    host_limit_ = to_device_ ? std::min(chunks_, arrived_ + slots_) : arrived_;
    return true;
  }

  const Device& device_;
  cl_command_queue queue_;
  std::byte* ring_;
  Location on_device_, on_host_;
  bool to_device_, by_rows_;
  size_t unit_bytes_, units_, chunk_units_, chunks_, slots_, batch_;
  size_t copied_ = 0, submitted_ = 0, arrived_ = 0;  // each counts chunks from the start, with no gap
  std::deque<std::pair<Completion, size_t>> in_flight_;
  alignas(64) std::atomic<size_t> next_{0};
  std::atomic<size_t> host_limit_{0}, helpers_{0}, populated_{0};
  std::atomic<bool> stopped_{false};
  alignas(64) std::array<std::atomic<size_t>, kMostSlots> finished_{};
};

}  // namespace

void enqueue_transfer(const Device& device, cl_command_queue queue, const Location& on_device,
                      const Location& on_host, const Extent& extent, bool to_device, cl_event* event) {
  cl_mem mem = on_device.mem;
  auto region = on_device.region(extent);
  auto either = [&](const char* call, auto write, auto read, auto... args) {
    check(to_device ? write(queue, mem, CL_FALSE, args..., on_host.host, 0, nullptr, event)
                    : read(queue, mem, CL_FALSE, args..., on_host.host, 0, nullptr, event),
          call);
  };
  if (on_device.image != nullptr) {
    either(to_device ? "clEnqueueWriteImage" : "clEnqueueReadImage", api.clEnqueueWriteImage,
           api.clEnqueueReadImage, on_device.origin.data(), region.data(),
           on_host.is_tight(extent) ? 0 : on_host.row_pitch, 0);
  } else if (on_device.is_tight(extent) && on_host.is_tight(extent)) {
    either(to_device ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer", api.clEnqueueWriteBuffer,
           api.clEnqueueReadBuffer, on_device.offset, extent.bytes());
  } else if (device.quirks().garbles_rectangles) {
    for (size_t i = 0, count = extent.rows * extent.planes; i < count; ++i) {
      size_t row = i % extent.rows, plane = i / extent.rows;
      enqueue_transfer(device, queue, on_device.moved(0, row, plane), on_host.moved(0, row, plane),
                       {extent.row_bytes}, to_device, i + 1 == count ? event : nullptr);
    }
  } else {
    const size_t zero[3] = {};
    either(to_device ? "clEnqueueWriteBufferRect" : "clEnqueueReadBufferRect", api.clEnqueueWriteBufferRect,
           api.clEnqueueReadBufferRect, on_device.rect_origin().data(), +zero, region.data(),
           on_device.row_pitch, on_device.plane_pitch, on_host.row_pitch, on_host.plane_pitch);
  }
}

// OpenCL does not promise that a device sees memory which the host has mapped, so this is tried.
bool Staging::try_host_visible() try {
  if (find_host_visible_allocator(device_->hardware()) == nullptr) return false;
  Block block(*device_, {BlockSpec::kHostVisible, 256});
  return device_->carries(block.host()[0], block.host()[128],
                          GOCL_COMMAND(clEnqueueCopyBuffer, block.mem(), block.mem(), 0, 128, 4));
} catch (const Error&) {
  return false;
}

Staging::Ring Staging::lease_ring(const Location& on_device, const Location& on_host, const Extent& extent,
                                  bool needed) {
  // One or two threads stage more slowly than the driver does.
  if (!useful_ || (copy_thread_count() < 3 && !needed && !device_->is_isolated()) || extent.planes > 1 ||
      (moves_by_rows(on_device, on_host, extent) && extent.row_bytes > kLargestChunk))
    return {};
  Ring ring = rings_.borrow();
  if (*ring && is_dead((*ring)->mem())) ring->reset();
  if (!*ring && !ring.is_spare())
    *ring = std::make_unique<Block>(*device_, BlockSpec{BlockSpec::kPinned, kRingBytes});
  return ring;
}

bool move_through_ring(const Device& device, cl_command_queue queue, Block& ring, const Location& on_device,
                       const Location& on_host, const Extent& extent, bool to_device,
                       const Cancellation* cancellation) {
  return Pipeline(device, queue, ring.host(), on_device, on_host, extent, to_device).run(cancellation);
}

}  // namespace gocl
