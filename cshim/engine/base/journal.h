// A bounded record of what the engine does, which a binding reads for its log and its trace.
#pragma once

#include "base/clock.h"
#include "gocl.h"

namespace gocl::journal {

inline std::atomic<uint32_t> kept_kinds{0};

inline bool keeps(uint32_t kind) { return (kept_kinds.load(std::memory_order_relaxed) & kind) != 0; }

void note(uint32_t kind, std::string_view device, std::string_view name, std::string_view detail) noexcept;
void span(std::string_view device, std::string_view name, uint32_t track, Nanos start, Nanos end,
          int64_t bytes) noexcept;
uint32_t read(gocl_record* records, uint32_t capacity);

}  // namespace gocl::journal
