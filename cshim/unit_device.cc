// cgo compiles each file afresh, headers and all, so the engine is gathered into four units to keep a cold
// build short. This one holds the basics, the loader and devices.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "crew.cc"
#include "device.cc"
#include "device_choice.cc"
#include "device_fence.cc"
#include "device_list.cc"
#include "device_query.cc"
#include "device_wait.cc"
#include "error.cc"
#include "file.cc"
#include "journal.cc"
#include "loader.cc"
#include "os_posix.cc"
#include "os_signals.cc"
#include "os_windows.cc"
#include "text.cc"
// NOLINTEND(bugprone-suspicious-include)
