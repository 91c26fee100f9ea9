// Launches and the ABI, as one unit: see unit_device.cc.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "abi.cc"
#include "abi_device.cc"
#include "abi_launch.cc"
#include "abi_memory.cc"
#include "abi_program.cc"
#include "abi_queue.cc"
#include "launch_binding.cc"
#include "launch_box.cc"
#include "launch_copy.cc"
#include "launch_event.cc"
#include "launch_guard.cc"
#include "launch_image.cc"
#include "launch_job.cc"
#include "launch_kernel.cc"
#include "launch_memory.cc"
#include "launch_plan.cc"
#include "launch_result.cc"
#include "launch_scheduler.cc"
#include "launch_tune.cc"
#include "launch_value.cc"
// NOLINTEND(bugprone-suspicious-include)
