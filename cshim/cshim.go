// Package cshim is the engine of gocl, in C++, and the Go spelling of its C ABI (gocl.h).
// It checks nothing itself and is not safe to use directly: import package gocl instead.
package cshim

/*
// With -I the go command would put the whole path in its cache's key, and compile each copy of the module anew.
#cgo CXXFLAGS: -isystem engine -std=c++23 -O2 -g0 -fvisibility=hidden -fvisibility-inlines-hidden
#cgo linux LDFLAGS: -ldl
#cgo windows LDFLAGS: -static
#include <stdlib.h>
#include "gocl_binding.h"
*/
import "C"

import (
	"strings"
	"unsafe"
)

// The codes of an Error.
const (
	ErrorInvalid     = C.GOCL_ERROR_INVALID
	ErrorNoDevice    = C.GOCL_ERROR_NO_DEVICE
	ErrorOutOfMemory = C.GOCL_ERROR_OUT_OF_MEMORY
	ErrorDeviceLost  = C.GOCL_ERROR_DEVICE_LOST
	ErrorUnsupported = C.GOCL_ERROR_UNSUPPORTED
	ErrorBuild       = C.GOCL_ERROR_BUILD
	ErrorArgument    = C.GOCL_ERROR_ARGUMENT
	ErrorCanceled    = C.GOCL_ERROR_CANCELED
)

// Error is a copy of a gocl_error.
type Error struct {
	Code                       int
	Message                    string
	Log                        Log
	Kernel, Param, Wanted, Got string
	Index, Status, Command     int
}

func (e *Error) Error() string { return e.Message }

// Log is a copy of a gocl_log.
type Log struct {
	Text        string
	Diagnostics []Diagnostic
}

// Diagnostic is a copy of a gocl_diagnostic.
type Diagnostic struct {
	File              string
	Line, Column      int
	Severity, Message string
}

func logOf(c *C.gocl_log) Log {
	log := Log{Text: C.GoString(c.text)}
	for _, d := range unsafe.Slice(c.diagnostics, c.diagnostic_count) {
		log.Diagnostics = append(log.Diagnostics,
			Diagnostic{C.GoString(d.file), int(d.line), int(d.column), C.GoString(d.severity), C.GoString(d.message)})
	}
	return log
}

// take copies and frees an error.
func take(c *C.gocl_error) error {
	if c == nil {
		return nil
	}
	defer C.gocl_error_free(c)
	return &Error{
		Code: int(c.code), Message: C.GoString(c.message), Log: logOf(&c.log),
		Index: int(c.index), Status: int(c.status), Command: int(c.command),
		Kernel: C.GoString(c.kernel), Param: C.GoString(c.param), Wanted: C.GoString(c.wanted), Got: C.GoString(c.got),
	}
}

// takeText copies and frees a string.
func takeText(c *C.char) string {
	defer C.gocl_free(unsafe.Pointer(c))
	return C.GoString(c)
}

func flag(set bool) C.uint32_t {
	if set {
		return 1
	}
	return 0
}

// arena hands out zeroed C memory, in which the ABI's structs can point to each other.
type arena struct {
	block  []byte // kept by reset
	used   int
	spill  []byte // what is left of the last of the extras
	extras []unsafe.Pointer
	undo   []func() // for reset to call
}

func cBytes(size int) unsafe.Pointer {
	p := C.malloc(C.size_t(size + 1))
	clear(unsafe.Slice((*byte)(p), size+1))
	return p
}

func (a *arena) bytes(size int) unsafe.Pointer {
	size = (size + 16) &^ 15
	if size <= len(a.block)-a.used {
		a.used += size
		return unsafe.Pointer(&a.block[a.used-size])
	}
	if size > len(a.spill) {
		room := max(size, len(a.block))
		a.extras = append(a.extras, cBytes(room))
		a.spill = unsafe.Slice((*byte)(a.extras[len(a.extras)-1]), room)
	}
	p := unsafe.Pointer(&a.spill[0])
	a.spill = a.spill[size:]
	return p
}

func allocate[T any](a *arena, n int) []T {
	var element T
	return unsafe.Slice((*T)(a.bytes(n*int(unsafe.Sizeof(element)))), n)
}

// text makes a C string. A NUL in s would cut it short unseen, so it is spelled out.
func (a *arena) text(s string) *C.char {
	s = strings.ReplaceAll(s, "\x00", `\0`)
	p := a.bytes(len(s))
	copy(unsafe.Slice((*byte)(p), len(s)), s)
	return (*C.char)(p)
}

func (a *arena) reset() {
	clear(a.block[:a.used])
	for _, p := range a.extras {
		C.free(p)
	}
	for _, f := range a.undo {
		f()
	}
	a.used, a.spill, a.extras, a.undo = 0, nil, nil, nil
}
