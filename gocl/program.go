package gocl

import "github.com/gocl/gocl/cshim"

// Program is a built program.
type Program struct {
	handle *handle[cshim.Program]
	device *Device
}

// Kernel gives the kernel of that name.
func (p *Program) Kernel(name string) (*Kernel, error) {
	return ask(orClosed(p).handle, "program", func(raw cshim.Program) (*Kernel, error) {
		kernel, err := raw.Kernel(name)
		if err != nil {
			return nil, err
		}
		return &Kernel{newHandle(kernel), p.device, name}, nil
	})
}

// Kernels names the program's kernels.
func (p *Program) Kernels() []string { return peek(orClosed(p).handle, cshim.Program.Kernels) }

// Source gives the source with its defines and every file that it might include, as one text that
// [Device.Build] takes on any machine. It is empty for a program that was not built from source.
func (p *Program) Source() string { return peek(orClosed(p).handle, cshim.Program.Source) }

// Log gives what the compiler said.
func (p *Program) Log() string { return peek(orClosed(p).handle, cshim.Program.Log).Text }

// Diagnostics gives the compiler's warnings and notes.
func (p *Program) Diagnostics() []Diagnostic {
	return diagnosticsOf(peek(orClosed(p).handle, cshim.Program.Log))
}

// saving bounds the threads in Binary, for which a driver may compile.
var saving = newSlots(8)

// Binary saves the program, with its signatures and without its source, for [Device.BuildBinary] on the
// same device and driver.
func (p *Program) Binary() ([]byte, error) {
	return ask(orClosed(p).handle, "program", func(raw cshim.Program) ([]byte, error) {
		return within(saving, raw.Binary)
	})
}

// Handle gives the cl_program.
func (p *Program) Handle() uintptr { return peek(orClosed(p).handle, cshim.Program.Raw) }

// Close lets go of the program. Its kernels keep working.
func (p *Program) Close() error {
	orClosed(p).handle.close()
	return nil
}
