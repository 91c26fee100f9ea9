// OpenCL's types and constants. Calls go through loader.h.
#pragma once

// macOS has only 1.2. Every system asks for the same, so that what compiles on one compiles there.
#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION

#if __has_include(<CL/cl.h>)
#include <CL/cl.h>
#elif __has_include(<OpenCL/cl.h>)
#include <OpenCL/cl.h>
#else
#error "gocl needs the OpenCL headers: install opencl-c-headers (Debian, Ubuntu) or opencl-headers (others)"
#include <the OpenCL headers are missing>  // stops the compiler, which would bury the line above
#endif

// What the engine uses of later versions.
#define CL_ABGR 0x10C3
#define CL_DEVICE_IL_VERSION 0x105B
#define CL_DEVICE_MAX_ON_DEVICE_QUEUES 0x1051
#define CL_DEVICE_MAX_PIPE_ARGS 0x1055
#define CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT 0x1065
#define CL_DEVICE_PIPE_MAX_PACKET_SIZE 0x1057
#define CL_DEVICE_SVM_CAPABILITIES 0x1053
#define CL_INVALID_SPEC_ID (-71)
#define CL_KERNEL_ARG_TYPE_PIPE (1 << 3)
#define CL_KERNEL_EXEC_INFO_SVM_PTRS 0x11B6
#define CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE 0x1185
#define CL_QUEUE_ON_DEVICE (1 << 2)
#define CL_QUEUE_ON_DEVICE_DEFAULT (1 << 3)
#define CL_sBGRA 0x10C2
#define CL_sRGBA 0x10C1

extern "C" {
cl_command_queue CL_API_CALL clCreateCommandQueueWithProperties(cl_context, cl_device_id, const cl_bitfield*,
                                                                cl_int*);
cl_mem CL_API_CALL clCreatePipe(cl_context, cl_mem_flags, cl_uint, cl_uint, const intptr_t*, cl_int*);
cl_program CL_API_CALL clCreateProgramWithIL(cl_context, const void*, size_t, cl_int*);
cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void*);
cl_int CL_API_CALL clSetKernelExecInfo(cl_kernel, cl_uint, size_t, const void*);
cl_int CL_API_CALL clSetProgramSpecializationConstant(cl_program, cl_uint, size_t, const void*);
void* CL_API_CALL clSVMAlloc(cl_context, cl_bitfield, size_t, cl_uint);
void CL_API_CALL clSVMFree(cl_context, void*);
}
