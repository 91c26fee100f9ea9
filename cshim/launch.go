package cshim

/*
#cgo noescape gocl_do
#cgo nocallback gocl_do
#cgo noescape gocl_job_wait
#cgo nocallback gocl_job_wait
#cgo noescape gocl_execute
#cgo nocallback gocl_execute
#include "gocl.h"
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
	// In C memory, since cgo's check of a Go pointer to a pointer would move it to the heap.
	job := &allocate[*C.gocl_job](&b.arena, 1)[0]
	out := job
	if !cancellable {
		out = nil
	}
	err := take(C.gocl_do(d.c, unsafe.SliceData(b.commands), C.uint32_t(len(b.commands)), out))
	return Job{*job}, err
}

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
