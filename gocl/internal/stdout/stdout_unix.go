//go:build unix

package stdout

// #include <unistd.h>
import "C"

import (
	"os"
	"syscall"
)

func reserve() (*os.File, error) {
	kept, err := syscall.Dup(syscall.Stdout)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(kept)
	// Package syscall has Dup2 only on some processors.
	if result, err := C.dup2(C.STDERR_FILENO, C.STDOUT_FILENO); result < 0 {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "standard output"), nil
}
