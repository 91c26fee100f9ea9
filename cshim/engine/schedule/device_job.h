// Jobs whose batches run on a real device.
#pragma once

#include "schedule/event.h"

namespace gocl {

struct DeviceJob : Job {
  explicit DeviceJob(std::shared_ptr<Runtime> its_runtime, bool profiled = false);
  std::unique_ptr<Batch> new_batch() override;
  void prepare(Needs& needs) const override;

  std::shared_ptr<Runtime> runtime;
  const bool is_profiled;
  Device::QueueLease queue;             // leased by the first command that needs it
  std::atomic<bool> is_exposed{false};  // others may put commands of any length on that queue
};

// The driver's event for the command's end, once it has reached the driver; else null.
cl_event raw_event(Event& event);

}  // namespace gocl
