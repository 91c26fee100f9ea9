// Launches and the ABI, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "abi/abi.cc"
#include "abi/device.cc"
#include "abi/launch.cc"
#include "abi/memory.cc"
#include "abi/program.cc"
#include "abi/queue.cc"
#include "launch/binding.cc"
#include "launch/copy.cc"
#include "launch/launch.cc"
#include "launch/memory.cc"
#include "launch/plan.cc"
#include "launch/result.cc"
#include "launch/value.cc"
#include "schedule/event.cc"
#include "schedule/job.cc"
#include "schedule/scheduler.cc"
#include "schedule/tune.cc"
// NOLINTEND(bugprone-suspicious-include)
