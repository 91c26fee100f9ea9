package gocl

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"strings"
	"sync"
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
		return nil, errors.New("gocl: the file system is nil")
	}
	o := applyOptions(opts)
	o.IncludeDirs = append(o.IncludeDirs, ".")
	o.Read = func(path string) ([]byte, bool) {
		contents, err := readSource(fsys, path)
		if err != nil && fs.ValidPath(path) && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			o.err = fmt.Errorf("gocl: %w", err)
		}
		return contents, err == nil
	}
	return d.build(ctx, cshim.FromFile, name, o)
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
	return d.compile(ctx, "", func(raw cshim.Device) (cshim.Program, error) {
		var raws []cshim.Program
		for _, h := range handles {
			if !h.acquire() {
				return cshim.Program{}, closedError("program")
			}
			defer h.release()
			raws = append(raws, h.raw)
		}
		return raw.Link(raws, o.Flags)
	})
}

func (d *Device) build(ctx context.Context, from int, input string, o *buildOptions) (*Program, error) {
	if o.err != nil {
		return nil, o.err
	}
	o.From = from
	key := input
	if o.Flags != "" || o.Defines != nil {
		key = fmt.Sprint(maphash.String(flightSeed, input), o.Flags, o.Defines)
	}
	return d.compile(ctx, key, func(raw cshim.Device) (cshim.Program, error) {
		program, err := raw.Build(input, &o.BuildOptions)
		if o.err != nil { // from reading a file
			program.Release()
			return cshim.Program{}, o.err
		}
		return program, err
	})
}

// compile runs the compiler, which cannot be stopped, so a cancelled caller leaves it to finish alone.
func (d *Device) compile(ctx context.Context, key string, run func(cshim.Device) (cshim.Program, error)) (*Program, error) {
	ctx = orBackground(ctx)
	if orClosed(d).handle == nil {
		return nil, closedError("device")
	}
	land, err := d.building.join(ctx, key)
	if err != nil {
		return nil, err
	}
	if err := d.builds.enter(ctx); err != nil {
		land()
		return nil, err
	}
	finish := func() (*Program, error) {
		defer land()
		defer d.builds.leave()
		defer journal.drainIfLogging()
		raw, err := ask(d.handle, "device", run)
		if err != nil {
			return nil, err
		}
		return &Program{newHandle(raw), d}, nil
	}
	return unlessCancelled(ctx, finish, func(p *Program) { _ = p.Close() })
}

// unlessCancelled gives f's result, or the context's error as soon as there is one. Then f goes on in
// the background, and its result is discarded.
func unlessCancelled[R any](ctx context.Context, f func() (R, error), discard func(R)) (R, error) {
	if ctx.Done() == nil {
		return f()
	}
	var result, zero R
	finished := make(chan error)
	go func() {
		var err error
		result, err = f()
		select {
		case finished <- err:
		case <-ctx.Done():
			discard(result)
		}
	}()
	select {
	case err := <-finished:
		return result, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

var flightSeed = maphash.MakeSeed()

// flights keeps callers who want what is already being built from taking up the build slots. They wait
// here, and then find it in the engine's cache.
type flights struct {
	mutex  sync.Mutex
	landed map[string]chan struct{}
}

func (f *flights) join(ctx context.Context, key string) (land func(), err error) {
	f.mutex.Lock()
	landed, inFlight := f.landed[key]
	if !inFlight {
		if f.landed == nil {
			f.landed = map[string]chan struct{}{}
		}
		landed = make(chan struct{})
		f.landed[key] = landed
	}
	f.mutex.Unlock()
	if !inFlight {
		return func() {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			delete(f.landed, key)
			close(landed)
		}, nil
	}
	select {
	case <-landed:
		return func() {}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
