package cshim

/*
#cgo noescape run_commands
#cgo nocallback run_commands
#cgo noescape gocl_job_wait
#cgo nocallback gocl_job_wait
#cgo noescape gocl_execute
#cgo nocallback gocl_execute
#include "gocl.h"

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

// Job is a gocl_job. The zero Job is one that is done.
type Job struct{ c *C.gocl_job }

// Do is gocl_do. Only a cancellable call returns an unfinished job.
func (b *Batch) Do(d Device, cancellable bool) (Job, error) {

	job := &allocate[*C.gocl_job](&b.arena, 1)[0]
	out := job
	if !cancellable {
		out = nil
	}
	err := take(C.run_commands(address(unsafe.Pointer(d.c)), address(unsafe.Pointer(unsafe.SliceData(b.commands))),
		C.uint32_t(len(b.commands)), address(unsafe.Pointer(out))))
	return Job{*job}, err
}

func address(p unsafe.Pointer) C.uintptr_t { return C.uintptr_t(uintptr(p)) }

// Wait is gocl_job_wait.
func (j Job) Wait(timeout time.Duration) (bool, error) {
	var done C.uint32_t
	err := take(C.gocl_job_wait(j.c, C.int64_t(timeout), &done))
	return done != 0 || err != nil, err
}

// Abandon is gocl_job_abandon.
func (j Job) Abandon() { C.gocl_job_abandon(j.c) }

// Release is gocl_job_release.
func (j Job) Release() { C.gocl_job_release(j.c) }

// Result is what gocl_execute says of its result.
type Result struct{ Size, Width, Height int }

// Execute is gocl_execute on the first command. The zero Type asks for a picture.
func (b *Batch) Execute(t Type, room []byte) (Result, error) {
	c := &allocate[C.gocl_result](&b.arena, 1)[0]
	c._type, c.data, c.capacity = t.c, b.pin(unsafe.Pointer(unsafe.SliceData(room))), C.uint64_t(len(room))
	err := take(C.gocl_execute(&b.commands[0], c))
	return Result{int(c.size), int(c.width), int(c.height)}, err
}

// Tune is gocl_tune on the first command.
func (b *Batch) Tune(budget time.Duration, stop *uint32) (Grid, error) {
	var best C.gocl_grid
	err := take(C.gocl_tune(&b.commands[0], C.int64_t(budget), (*C.uint32_t)(stop), &best))
	return *(*Grid)(unsafe.Pointer(&best)), err
}
