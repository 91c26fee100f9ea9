package plain

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include "opencl.h"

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
*/
import "C"

import (
	"sync"
	"unsafe"
)

// A Multiplier sets the buffer c, of m×n floats, to a, of m×k, times b, and waits. b is k×n, or n×k if it is transposed.
type Multiplier func(queue, c, a, b uintptr, m, n, k int, transposed bool)

// LoadCLBlast opens the shared library at path.
func LoadCLBlast(path string) Multiplier {
	library := withText(path, func(text *C.char) unsafe.Pointer { return C.dlopen(text, C.RTLD_NOW) })
	symbol := func(text *C.char) unsafe.Pointer { return C.dlsym(library, text) }
	gemm, gemv := withText("CLBlastSgemm", symbol), withText("CLBlastSgemv", symbol)
	if library == nil || gemm == nil || gemv == nil {
		panic("cannot load " + path)
	}
	var lock sync.Mutex // or each caller would compile the same kernels
	return func(queue, c, a, b uintptr, m, n, k int, transposed bool) {
		lock.Lock()
		defer lock.Unlock()
		check("CLBlast", C.multiply(gemm, gemv, C.uintptr_t(queue), C.mem(c), C.mem(a), C.mem(b),
			C.size_t(m), C.size_t(n), C.size_t(k), C._Bool(transposed)))
	}
}
