package stdout

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const handleVariable = "GOCL_STDOUT_HANDLE"

// Each C library in a process keeps the handle that it found when it was loaded, so only a new process will do.
func reserve() (*os.File, error) {
	if handle, err := strconv.ParseUint(os.Getenv(handleVariable), 10, 64); err == nil {
		return os.NewFile(uintptr(handle), "standard output"), os.Unsetenv(handleVariable)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process, err := syscall.GetCurrentProcess()
	if err != nil {
		return nil, err
	}
	var kept syscall.Handle
	const inherited = true
	err = syscall.DuplicateHandle(process, syscall.Stdout, process, &kept, 0, inherited, syscall.DUPLICATE_SAME_ACCESS)
	if err != nil {
		return nil, err
	}
	again := exec.Command(self, os.Args[1:]...)
	again.Stdin, again.Stdout, again.Stderr = os.Stdin, os.Stderr, os.Stderr
	again.Env = append(os.Environ(), fmt.Sprintf("%s=%d", handleVariable, kept))
	again.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{kept}}
	if err = again.Run(); again.ProcessState != nil {
		os.Exit(again.ProcessState.ExitCode())
	}
	return nil, err
}
