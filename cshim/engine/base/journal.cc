#include "base/journal.h"

#include <cstdio>

namespace gocl::journal {
namespace {

constexpr size_t kCapacity = 1 << 15;

struct Ring {
  std::mutex mutex;
  std::unique_ptr<gocl_record[]> records{new (std::nothrow) gocl_record[kCapacity]};
  uint64_t written = 0, taken = 0, dropped = 0;
};

Ring& ring() {
  static auto* state = new Ring;
  return *state;
}

gocl_record make_record(uint32_t kind, std::string_view device, std::string_view name) {
  gocl_record record{};
  record.kind = kind;
  record.start = record.end = now();
  device.copy(record.device, sizeof record.device - 1);
  name.copy(record.name, sizeof record.name - 1);
  return record;
}

void push(const gocl_record& record) {
  Ring& state = ring();
  std::lock_guard lock(state.mutex);
  if (!state.records || state.written - state.taken == kCapacity) {
    ++state.dropped;
  } else {
    state.records[state.written++ % kCapacity] = record;
  }
}

}  // namespace

void note(uint32_t kind, std::string_view device, std::string_view name, std::string_view detail) noexcept {
  if (!keeps(kind)) return;
  gocl_record record = make_record(kind, device, name);
  detail.copy(record.detail, sizeof record.detail - 1);
  push(record);
}

void span(std::string_view device, std::string_view name, uint32_t track, Nanos start, Nanos end,
          int64_t bytes) noexcept {
  if (!keeps(GOCL_RECORD_SPAN)) return;
  gocl_record record = make_record(GOCL_RECORD_SPAN, device, name);
  record.track = track;
  record.start = start;
  record.end = end;
  record.bytes = bytes;
  push(record);
}

uint32_t read(gocl_record* records, uint32_t capacity) {
  Ring& state = ring();
  std::lock_guard lock(state.mutex);
  uint32_t count = 0;
  while (count < capacity && state.taken < state.written) {
    records[count++] = state.records[state.taken++ % kCapacity];
  }
  if (count < capacity && state.dropped > 0) {
    gocl_record& record = records[count++] = make_record(GOCL_RECORD_WARNING, "", "records dropped");
    std::snprintf(record.detail, sizeof record.detail, "%llu",
                  static_cast<unsigned long long>(state.dropped));
    state.dropped = 0;
  }
  return count;
}

}  // namespace gocl::journal
