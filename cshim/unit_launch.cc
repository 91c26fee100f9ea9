// Launches and the ABI, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "abi/abi.cc"
#include "abi/device.cc"
#include "abi/launch.cc"
#include "abi/memory.cc"
#include "abi/program.cc"
#include "abi/queue.cc"
#include "launch/arguments.cc"
#include "launch/binding.cc"
#include "launch/commands.cc"
#include "launch/launch.cc"
#include "launch/memory.cc"
#include "launch/plan.cc"
#include "launch/result.cc"
#include "launch/tune.cc"
#include "launch/value.cc"
#include "schedule/admission.cc"
#include "schedule/device_job.cc"
#include "schedule/outcomes.cc"
#include "schedule/scheduler.cc"
#include "schedule/threads.cc"
// NOLINTEND(bugprone-suspicious-include)
