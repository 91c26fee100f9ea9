package gocl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gocl/gocl/cshim"
)

// The kinds of failure that a caller may want to tell apart, with [errors.Is].
var (
	// ErrInvalid means that a grid, a size, an option or an argument is wrong.
	ErrInvalid = errors.New("gocl: invalid")
	// ErrNoDevice means that there is no OpenCL loader, no driver, or no device of the kind asked for.
	ErrNoDevice = errors.New("gocl: no device")
	// ErrOutOfMemory means that the device, its budget or one allocation cannot hold the data.
	ErrOutOfMemory = errors.New("gocl: out of memory")
	// ErrDeviceLost means that the device no longer answers, as after a kernel's bad access on a GPU.
	// On an [Isolated] device it means that the worker died, and the next call gets a new one.
	ErrDeviceLost = errors.New("gocl: device lost")
	// ErrUnsupported means that the device lacks a feature, which the message names. It also matches
	// [errors.ErrUnsupported].
	ErrUnsupported error = &kindError{"gocl: unsupported", errors.ErrUnsupported}
	// ErrClosed means that an object was used after its Close.
	ErrClosed = errors.New("gocl: closed")
)

// BuildError reports a program that does not compile or link.
type BuildError struct {
	Log         string       // all that the compiler said
	Diagnostics []Diagnostic // the parts of it that point into the source
	message     string
}

// Error gives the first errors, as file:line:column lines.
func (e *BuildError) Error() string { return e.message }

// Diagnostic is one message from the compiler.
type Diagnostic struct {
	File              string // "<source>" for the string given to Build
	Line, Column      int    // from 1
	Severity, Message string // the severity is "error", "warning" or "note"
}

// String gives the form that editors follow, file:line:column: severity: message.
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s:%d:%d: %s: %s", d.File, d.Line, d.Column, d.Severity, d.Message)
}

func diagnosticsOf(log cshim.Log) []Diagnostic {
	return mapSlice(log.Diagnostics, func(d cshim.Diagnostic) Diagnostic { return Diagnostic(d) })
}

// ArgError reports an argument that does not suit its parameter, or is missing or one too many.
type ArgError struct {
	Kernel  string
	Index   int    // in [Kernel.Params], from 0; the message counts from 1
	Param   string // the parameter's name
	Want    string // its OpenCL type
	Got     string
	message string
}

// Error names the kernel, the parameter and the cause.
func (e *ArgError) Error() string { return e.message }

// Unwrap gives [ErrInvalid].
func (e *ArgError) Unwrap() error { return ErrInvalid }

// DriverError reports a failure of the driver. It may also match [ErrOutOfMemory], [ErrDeviceLost] or
// [ErrUnsupported].
type DriverError struct {
	Status int // what the driver returned, such as -5 for CL_OUT_OF_RESOURCES
	kindError
}

// CommandError is the error of [Device.Do].
type CommandError struct {
	// Index is the position, from 0, of the command that failed. After a cancellation it is the number of
	// commands that ran to their end. The next one may have run in part if it has a slice or a Go image.
	Index int
	Err   error
	count int
}

// Error gives the position, counted from 1, or the number of commands that ran.
func (e *CommandError) Error() string {
	if errors.Is(e.Err, context.Canceled) || errors.Is(e.Err, context.DeadlineExceeded) {
		return fmt.Sprintf("gocl: %d of %d commands ran: %v", e.Index, e.count, e.Err)
	}
	return fmt.Sprintf("gocl: command %d of %d: %s", e.Index+1, e.count, strings.TrimPrefix(e.Err.Error(), "gocl: "))
}

// Unwrap gives Err.
func (e *CommandError) Unwrap() error { return e.Err }

// kindError is a message that is also one of the Err values.
type kindError struct {
	message string
	kind    error
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func invalid(format string, args ...any) error {
	return &kindError{"gocl: " + fmt.Sprintf(format, args...), ErrInvalid}
}

func closedError(what string) error {
	return &kindError{"gocl: the " + what + " is closed or nil", ErrClosed}
}

var errorKinds = map[int]error{
	cshim.ErrorInvalid:     ErrInvalid,
	cshim.ErrorNoDevice:    ErrNoDevice,
	cshim.ErrorOutOfMemory: ErrOutOfMemory,
	cshim.ErrorDeviceLost:  ErrDeviceLost,
	cshim.ErrorUnsupported: ErrUnsupported,
	cshim.ErrorCanceled:    context.Canceled,
}

// goNames turns the C functions that the engine's remedies name into this package's.
var goNames = strings.NewReplacer("with gocl_over", "with Over", "use gocl_run", "use Run",
	"with gocl_execute", "with ExecuteAs", "(gocl_local)", "(Local)")

// translate turns the engine's errors into this package's, and passes others through.
func translate(err error) error {
	e, ok := err.(*cshim.Error) //nolint:errorlint // the engine's errors are never wrapped
	if !ok {
		return err
	}
	if e.Code == cshim.ErrorBuild {
		return &BuildError{e.Log.Text, diagnosticsOf(e.Log), "gocl: " + e.Message}
	}
	failure := kindError{"gocl: " + goNames.Replace(e.Message), errorKinds[e.Code]}
	switch {
	case e.Code == cshim.ErrorArgument:
		return &ArgError{e.Kernel, e.Index, e.Param, e.Wanted, e.Got, failure.message}
	case e.Status != 0:
		return &DriverError{e.Status, failure}
	}
	return &failure
}

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	var to []To
	for _, v := range from {
		to = append(to, convert(v))
	}
	return to
}
