package cshim

/*
#cgo noescape run_commands
#cgo nocallback run_commands
#cgo noescape gocl_execute_like
#cgo nocallback gocl_execute_like
#include "gocl_binding.h"

// All three are C memory. As numbers they skip cgo's check for Go pointers.
static gocl_error* run_commands(uintptr_t device, uintptr_t commands, uint32_t count, uintptr_t job) {
  return gocl_do((gocl_device*)device, (const gocl_command*)commands, count, (gocl_job**)job);
}
*/
import "C"

import (
	"time"
	"unsafe"
)

// Do is gocl_do. Only a cancellable call returns the event of an unfinished job; else that is zero.
func (b *Batch) Do(d Device, cancellable bool) (Event, error) {
	var job Event
	var out *Event
	if cancellable {
		out = &allocate[Event](&b.arena, 1)[0]
	}
	err := take(C.run_commands(address(unsafe.Pointer(d.c)), address(unsafe.Pointer(unsafe.SliceData(b.commands))),
		C.uint32_t(len(b.commands)), address(unsafe.Pointer(out))))
	if cancellable {
		job = *out
	}
	return job, err
}

func address(p unsafe.Pointer) C.uintptr_t { return C.uintptr_t(uintptr(p)) }

// Result is what gocl_execute_like says of its result.
type Result struct{ Size, Width, Height, Model int }

// Execute is gocl_execute_like on the first command. The room is b.Room, or larger. The zero Type asks for a picture.
func (b *Batch) Execute(t Type, room []byte) (Result, error) {
	c := &allocate[C.gocl_result](&b.arena, 1)[0]
	c._type, c.data, c.capacity = t.c, unsafe.Pointer(&b.Room[0]), C.uint64_t(len(room))
	if len(room) > len(b.Room) {
		c.data = b.pin(unsafe.Pointer(&room[0]))
	}
	var model C.int32_t
	err := take(C.gocl_execute_like(&b.commands[0], c, &model))
	return Result{int(c.size), int(c.width), int(c.height), int(model)}, err
}

// Tune is gocl_begin_tune on the first command.
func (b *Batch) Tune(budget time.Duration, cancellable bool) Pending[Grid] {
	return begin(new(arena), cancellable, func(best *Grid, pending *C.gocl_pending) *C.gocl_error {
		return C.gocl_begin_tune(&b.commands[0], C.int64_t(budget), (*C.gocl_grid)(unsafe.Pointer(best)), pending)
	})
}

// The values of Grid.SPMD.
const (
	GridSPMD    = C.GOCL_GRID_SPMD
	GridRoundUp = C.GOCL_GRID_ROUND_UP
)

// AddDeviceQueue adds the device's own queue.
func (b *Batch) AddDeviceQueue() { b.next(C.GOCL_ARG_DEVICE_QUEUE, Type{}) }
