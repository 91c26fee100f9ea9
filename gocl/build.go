package gocl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/gocl/gocl/cshim"
)

// Build compiles OpenCL C. Its includes are looked for in the working folder and any [IncludeDir].
// The same source and options are built once: later calls, and later processes, find them in a cache.
// Program-scope variables belong to one call's Program all the same. A source that does not compile is a [BuildError].
func (d *Device) Build(ctx context.Context, source string, opts ...BuildOption) (*Program, error) {
	return d.build(ctx, cshim.FromSource, source, applyOptions(opts))
}

// BuildKernel is [Device.Build] for a source of which one kernel is wanted.
func (d *Device) BuildKernel(ctx context.Context, source, name string, opts ...BuildOption) (*Kernel, error) {
	program, err := d.Build(ctx, source, opts...)
	if err != nil {
		return nil, err
	}
	defer program.handle.close()
	return program.Kernel(name)
}

// BuildFile compiles the file at path. Its includes are looked for beside the file that names them.
func (d *Device) BuildFile(ctx context.Context, path string, opts ...BuildOption) (*Program, error) {
	return d.build(ctx, cshim.FromFile, path, applyOptions(opts))
}

// BuildFS is like [Device.BuildFile], but takes the file and its includes from fsys, such as an embed.FS.
func (d *Device) BuildFS(ctx context.Context, fsys fs.FS, name string, opts ...BuildOption) (*Program, error) {
	if fsys == nil {
		return nil, invalid("the file system is nil")
	}
	o := applyOptions(opts)
	o.IncludeDirs = append(o.IncludeDirs, ".")
	var unreadable atomic.Pointer[error] // a cancelled build goes on reading
	o.Read = func(path string) ([]byte, bool) {
		contents, err := readSource(fsys, path)
		if err != nil && fs.ValidPath(path) && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			unreadable.Store(&err)
		}
		return contents, err == nil
	}
	program, err := d.build(ctx, cshim.FromFile, name, o)
	if cause := unreadable.Load(); cause != nil {
		_ = program.Close()
		return nil, fmt.Errorf("gocl: %w", *cause)
	}
	return program, err
}

// readSource gives a file's bytes or, for a path that ends in a slash, a folder's names.
func readSource(fsys fs.FS, path string) ([]byte, error) {
	const beyondAnySource = 64 << 20 // the engine refuses what is cut here
	if folder, wantsNames := strings.CutSuffix(path, "/"); wantsNames {
		entries, _ := fs.ReadDir(fsys, folder) // what cannot be listed has no names
		return []byte(strings.Join(mapSlice(entries, fs.DirEntry.Name), "\n")), nil
	}
	file, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return io.ReadAll(io.LimitReader(file, beyondAnySource))
}

// BuildBinary loads what [Program.Binary] saved on the same device and driver.
func (d *Device) BuildBinary(ctx context.Context, saved []byte) (*Program, error) {
	return d.build(ctx, cshim.FromBinary, string(saved), new(buildOptions))
}

// BuildNative loads a binary that another OpenCL library or the driver's own compiler has made for this device, such as PTX.
//
// The declarations say what its kernels take, as in "kernel void scale(global float* x, float by);", after any types that they use.
// If they are empty, the driver is asked, and not all drivers can tell. [Flags] apply to both, and the other options to the declarations.
func (d *Device) BuildNative(ctx context.Context, binary []byte, declarations string, opts ...BuildOption) (*Program, error) {
	o := applyOptions(opts)
	o.Native, o.Declarations = true, declarations
	return d.build(ctx, cshim.FromSource, string(binary), o)
}

// BuildSPIRV builds a SPIR-V module.
func (d *Device) BuildSPIRV(ctx context.Context, module []byte, opts ...BuildOption) (*Program, error) {
	return d.build(ctx, cshim.FromSPIRV, string(module), applyOptions(opts))
}

// BuildBuiltin makes a program of some of the device's [DeviceInfo.BuiltinKernels].
func (d *Device) BuildBuiltin(ctx context.Context, names ...string) (*Program, error) {
	return d.build(ctx, cshim.FromBuiltin, strings.Join(names, ";"), new(buildOptions))
}

// Link joins programs that were built with [CompileOnly]. Of the options, only [Flags] applies.
func (d *Device) Link(ctx context.Context, objects []*Program, opts ...BuildOption) (*Program, error) {
	handles := mapSlice(objects, func(p *Program) *handle[cshim.Program] { return orClosed(p).handle })
	o := applyOptions(opts)
	if o.err != nil {
		return nil, o.err
	}
	var raws []cshim.Program
	for _, h := range handles {
		if !h.acquire() {
			return nil, closedError("program")
		}
		defer h.release()
		raws = append(raws, h.raw)
	}
	return d.compile(ctx, func(raw cshim.Device, cancellable bool) cshim.Pending[cshim.Program] {
		return raw.Link(raws, o.Flags, cancellable)
	})
}

func (d *Device) build(ctx context.Context, from int, input string, o *buildOptions) (*Program, error) {
	if o.err != nil {
		return nil, o.err
	}
	o.From = from
	return d.compile(ctx, func(raw cshim.Device, cancellable bool) cshim.Pending[cshim.Program] {
		return raw.Build(input, &o.BuildOptions, cancellable)
	})
}

// compile runs the compiler, which cannot be stopped, so a cancelled caller leaves it to finish alone.
func (d *Device) compile(ctx context.Context, begin func(cshim.Device, bool) cshim.Pending[cshim.Program]) (*Program, error) {
	ctx = orBackground(ctx)
	return ask(orClosed(d).handle, "device", func(raw cshim.Device) (*Program, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		defer journal.drainIfLogging()
		program, err := await(ctx, begin(raw, isCancellable(ctx)), waitInGo, cshim.Program.Release)
		if err != nil {
			return nil, err
		}
		return &Program{newHandle(program), d}, nil
	})
}
