// Shows, with neither Go nor gocl, why Go programs hang on Wine's own OpenCL.dll.
//
// That library calls the host's driver. PoCL's LLVM then takes SIGUSR1, with which Wine stops a thread. Go
// preempts a goroutine by stopping its thread and reading its registers, and that read now never returns.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <windows.h>

#define CALL(name, ...) \
  ((__typeof__(&name))(void (*)(void))GetProcAddress(LoadLibraryA("OpenCL.dll"), #name))(__VA_ARGS__)

static DWORD WINAPI idle(void* started) {
  SetEvent(started);
  return SleepEx(INFINITE, FALSE);
}

static DWORD WINAPI preempt(void* thread) {
  CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
  SuspendThread(thread);
  GetThreadContext(thread, &registers);
  return ResumeThread(thread);
}

static bool can_preempt(void) {
  HANDLE started = CreateEventA(nullptr, FALSE, FALSE, nullptr);
  HANDLE thread = CreateThread(nullptr, 0, idle, started, 0, nullptr);
  WaitForSingleObject(started, INFINITE);
  return WaitForSingleObject(CreateThread(nullptr, 0, preempt, thread, 0, nullptr), 3000) == WAIT_OBJECT_0;
}

static bool can_build(void) {
  const char* source = "kernel void k(global int* out) { *out = 1; }";
  cl_platform_id platform;
  cl_device_id device;
  if (CALL(clGetPlatformIDs, 1, &platform, nullptr) != CL_SUCCESS) return false;
  if (CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) return false;
  cl_context context = CALL(clCreateContext, nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, nullptr, nullptr);
  return CALL(clBuildProgram, program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS;
}

int main(void) {
  bool before = can_preempt(), built = can_build(), after = can_preempt();
  printf("Stopping a thread %s before a build, which %s, and %s after it.\n", before ? "works" : "hangs",
         built ? "succeeds" : "fails", after ? "works" : "hangs");
  fflush(stdout);
  TerminateProcess(GetCurrentProcess(), 0);  // perhaps by SIGQUIT, which LLVM has taken too
}
