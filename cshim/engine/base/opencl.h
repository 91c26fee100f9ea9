// The Khronos headers, for their types and constants. Calls go through loader.h.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#if __has_include(<CL/cl.h>)
#include <CL/cl.h>
#else
#error "gocl needs the OpenCL headers: install opencl-c-headers (Debian, Ubuntu) or opencl-headers (others)"
#include <the OpenCL headers are missing>  // stops the compiler, which would bury the line above
#endif
