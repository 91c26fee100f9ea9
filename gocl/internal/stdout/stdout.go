// Package stdout keeps what drivers and kernels print out of a program's own output.
package stdout

import (
	"fmt"
	"os"
)

// Reserve gives the only file that still leads to standard output. Whatever else this process and its children
// write there goes to standard error from now on. Call it before any other work: on Windows it starts the program
// again, and returns only in the new process.
func Reserve() (*os.File, error) {
	file, err := reserve()
	if err != nil {
		return nil, fmt.Errorf("setting standard output aside: %w", err)
	}
	return file, nil
}
