// A bounded record of what the engine does, which a binding reads for its log and its trace.
#pragma once

#include "base/clock.h"
#include "gocl.h"

namespace gocl::journal {

inline std::atomic<uint32_t> kept_kinds{0};

inline bool keeps(uint32_t kind) { return (kept_kinds.load(std::memory_order_relaxed) & kind) != 0; }

struct Ring {
  static constexpr size_t kCapacity = 1 << 15;

  void push(const gocl_record& record) {
    std::lock_guard lock(mutex);
    if (records && written - taken < kCapacity) {
      records[written++ % kCapacity] = record;
    } else {
      ++dropped;
    }
  }

  std::mutex mutex;
  std::unique_ptr<gocl_record[]> records{new (std::nothrow) gocl_record[kCapacity]};
  uint64_t written = 0, taken = 0, dropped = 0;
};

inline Ring& ring() {
  static auto* state = new Ring;
  return *state;
}

inline gocl_record labelled(gocl_record record, std::string_view device, std::string_view name,
                            std::string_view detail) {
  device.copy(record.device, sizeof record.device - 1);
  name.copy(record.name, sizeof record.name - 1);
  detail.copy(record.detail, sizeof record.detail - 1);
  return record;
}

inline gocl_record instant(uint32_t kind, Nanos time = now()) { return {kind, 0, time, time, 0, {}, {}, {}}; }

inline void note(uint32_t kind, std::string_view device, std::string_view name,
                 std::string_view detail) noexcept {
  if (keeps(kind)) ring().push(labelled(instant(kind), device, name, detail));
}

inline void span(std::string_view device, std::string_view name, uint32_t track, Nanos start, Nanos end,
                 int64_t bytes) noexcept {
  if (!keeps(GOCL_RECORD_SPAN)) return;
  ring().push(labelled({GOCL_RECORD_SPAN, track, start, end, bytes, {}, {}, {}}, device, name, ""));
}

inline uint32_t read(gocl_record* out, uint32_t capacity) {
  auto& [mutex, records, written, taken, dropped] = ring();
  std::lock_guard lock(mutex);
  uint32_t count = 0;
  while (count < capacity && taken < written) out[count++] = records[taken++ % Ring::kCapacity];
  if (count < capacity && dropped > 0) {
    std::string number = std::to_string(std::exchange(dropped, 0));  // too short to allocate
    out[count++] = labelled(instant(GOCL_RECORD_WARNING), "", "records dropped", number);
  }
  return count;
}

}  // namespace gocl::journal
