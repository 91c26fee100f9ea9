// cgo compiles each file afresh, headers and all, so the engine is gathered into three units to keep a cold
// build short. This one holds the basics, devices, workers and memory.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "base/error.cc"
#include "base/file.cc"
#include "base/loader.cc"
#include "base/os_linux.cc"
#include "base/os_posix.cc"
#include "base/os_signals.cc"
#include "base/os_windows.cc"
#include "base/type_layout.cc"
#include "device/choice.cc"
#include "device/device.cc"
#include "device/list.cc"
#include "device/query.cc"
#include "device/wait.cc"
#include "isolate/process.cc"
#include "isolate/proxy.cc"
#include "isolate/serve.cc"
#include "isolate/supervisor.cc"
#include "isolate/worker.cc"
#include "memory/block.cc"
#include "memory/image/convert.cc"
#include "memory/location.cc"
#include "memory/pool.cc"
#include "memory/staging.cc"
#include "memory/transfer.cc"
// NOLINTEND(bugprone-suspicious-include)
