// cgo compiles each file afresh, headers and all, so the engine is gathered into four units to keep a cold
// build short. This one holds the basics, the loader and devices.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "base/error.cc"
#include "base/file.cc"
#include "base/os_linux.cc"
#include "base/os_posix.cc"
#include "base/os_signals.cc"
#include "base/os_windows.cc"
#include "device/choice.cc"
#include "device/device.cc"
#include "device/fence.cc"
#include "device/list.cc"
#include "device/loader.cc"
#include "device/query.cc"
#include "device/wait.cc"
// NOLINTEND(bugprone-suspicious-include)
