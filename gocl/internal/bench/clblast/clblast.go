// Package clblast multiplies matrices with CLBlast, which it loads at run time. A failed call panics.
package clblast

/*
#cgo LDFLAGS: -ldl
#cgo linux LDFLAGS: -lOpenCL
#cgo darwin LDFLAGS: -framework OpenCL
#define CL_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include "../plain/opencl.h"

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSED = 112 };
typedef uintptr_t mem;
typedef int sgemm(int, int, int, size_t, size_t, size_t, float, mem, size_t, size_t, mem, size_t, size_t, float, mem,
                  size_t, size_t, uintptr_t*, void*);
typedef int sgemv(int, int, size_t, size_t, float, mem, size_t, size_t, mem, size_t, size_t, float, mem, size_t, size_t,
                  uintptr_t*, void*);

static int multiply(void* gemm, void* gemv, uintptr_t queue, mem c, mem a, mem b, size_t m, size_t n, size_t k, _Bool bt) {
  int status = n == 1 ? ((sgemv*)gemv)(ROW_MAJOR, AS_IS, m, k, 1, a, 0, k, b, 0, 1, 0, c, 0, 1, &queue, NULL)
                      : ((sgemm*)gemm)(ROW_MAJOR, AS_IS, bt ? TRANSPOSED : AS_IS, m, n, k, 1, a, 0, k, b, 0, bt ? k : n,
                                       0, c, 0, n, &queue, NULL);
  return status ? status : clFinish((cl_command_queue)queue);
}

static const char* load(const char* path, void** gemm, void** gemv) {
  void* library = dlopen(path, RTLD_NOW);
  return library && (*gemm = dlsym(library, "CLBlastSgemm")) && (*gemv = dlsym(library, "CLBlastSgemv")) ? NULL : dlerror();
}
*/
import "C"

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

// Library is a loaded CLBlast.
type Library struct {
	gemm, gemv unsafe.Pointer
	lock       sync.Mutex // or each caller would compile the same kernels
}

// Load opens the shared library at path.
func Load(path string) *Library {
	text, l := C.CString(path), new(Library)
	defer C.free(unsafe.Pointer(text))
	runtime.LockOSThread() // which owns the message
	defer runtime.UnlockOSThread()
	if message := C.load(text, &l.gemm, &l.gemv); message != nil {
		panic(C.GoString(message))
	}
	return l
}

// Multiply sets the buffer c, of m×n floats, to a, of m×k, times b, and waits. b is k×n, or n×k if it is transposed.
func (l *Library) Multiply(queue, c, a, b uintptr, m, n, k int, transposed bool) {
	l.lock.Lock()
	defer l.lock.Unlock()
	status := C.multiply(l.gemm, l.gemv, C.uintptr_t(queue), C.mem(c), C.mem(a), C.mem(b),
		C.size_t(m), C.size_t(n), C.size_t(k), C._Bool(transposed))
	if status != 0 {
		panic(fmt.Sprint("failed with status ", status))
	}
}
