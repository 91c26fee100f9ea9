// Squares runs a kernel on a slice in one call.
package main

import (
	"fmt"
	"log"

	"github.com/gocl/gocl/gocl"
)

const source = `
kernel void square(global const float* numbers, global float* squares) {
  size_t i = get_global_id(0);
  squares[i] = numbers[i] * numbers[i];
}`

func main() {
	// One work-item runs for each number, and the kernel's last parameter is the result.
	squares, err := gocl.Execute(source, "square", gocl.Best, gocl.Best, []float32{0.5, 1.5, 1, 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(squares)
}
