//go:build clblast

// Clblast hands gocl's buffers and queue to another OpenCL library, CLBlast, to multiply matrices.
// It needs CLBlast's headers (Debian: libclblast-dev), so it is behind a build tag:
//
//	go run -tags clblast ./examples/clblast
package main

/*
#cgo LDFLAGS: -lclblast
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdint.h>

static int multiply(uintptr_t queue, size_t rows, size_t inner, size_t columns, uintptr_t a, uintptr_t b, uintptr_t product) {
  cl_command_queue q = (cl_command_queue)queue;
  return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, rows, columns, inner,
                      1, (cl_mem)a, 0, inner, (cl_mem)b, 0, columns, 0, (cl_mem)product, 0, columns, &q, NULL);
}
*/
import "C"

import (
	"context"
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	const rows, inner, columns = 2, 3, 2
	a, b := []float32{1, 2, 3, 4, 5, 6}, []float32{7, 8, 9, 10, 11, 12}
	product := make([]float32, rows*columns)

	dev, err := gocl.Open()
	if err != nil {
		return err
	}
	defer dev.Close()
	queue, err := dev.NewQueue()
	if err != nil {
		return err
	}
	defer queue.Close()
	var buffers [3]*gocl.Buffer[float32]
	for i, cells := range [][]float32{a, b, product} {
		if buffers[i], err = gocl.BufferOf(dev, cells); err != nil {
			return err
		}
		defer buffers[i].Close() // a handle is valid until its object is closed
	}

	status := C.multiply(C.uintptr_t(queue.Handle()), rows, inner, columns,
		C.uintptr_t(buffers[0].Handle()), C.uintptr_t(buffers[1].Handle()), C.uintptr_t(buffers[2].Handle()))
	if status != 0 {
		return fmt.Errorf("CLBlastSgemm failed with status %d", status)
	}
	// The queue runs in order, so this copy follows CLBlast's kernels.
	if err := queue.Submit(gocl.Copy(product, buffers[2])).Wait(ctx); err != nil {
		return err
	}
	fmt.Println(product)
	return nil
}
