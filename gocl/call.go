package gocl

import (
	"context"
	"fmt"
	"image"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// call describes commands to the engine, and keeps what they use alive meanwhile. It decides nothing
// about them.
type call struct {
	batch *cshim.Batch
	held  []interface{ release() }
}

var calls = sync.Pool{New: func() any { return &call{batch: cshim.NewBatch()} }}

func newCall(commands int) *call {
	c := calls.Get().(*call)
	c.batch.Reserve(commands)
	return c
}

func (c *call) free() {
	c.batch.Reset()
	c.releaseHandles()
	calls.Put(c)
}

func (c *call) releaseHandles() {
	for _, h := range c.held {
		h.release()
	}
	clear(c.held)
	c.held = c.held[:0]
}

func hold[T releaser](c *call, h *handle[T], what string) (raw T, err error) {
	if !h.acquire() {
		return raw, closedError(what)
	}
	c.held = append(c.held, h)
	return h.raw, nil
}

func (c *call) addCommand(kind int, k *Kernel, grid *Grid, args []any) (err error) {
	var kernel cshim.Kernel
	if kind == cshim.Launch {
		if kernel, err = hold(c, orClosed(k).handle, "kernel"); err != nil {
			return err
		}
	}
	c.batch.Begin(kind, kernel, len(args))
	if err := c.setGrid(k, grid); err != nil {
		return err
	}
	for i, arg := range args {
		if box, ok := arg.(Box); ok && (kind == cshim.Copy || kind == cshim.Fill) {
			c.batch.SetBox(cshim.Box{Origin: triple(box.Origin[:]), Size: triple(box.Size[:]), Row: int64(box.Row), Plane: int64(box.Plane)})
			arg = box.Of
		}
		if err := c.addArg(arg); err != nil {
			return argumentClosed(k, i, err)
		}
	}
	return nil
}

func argumentClosed(k *Kernel, index int, err error) error {
	if k == nil {
		return err
	}
	return fmt.Errorf("%w (%s, argument %d)", err, k.name, index+1)
}

func (c *call) setGrid(k *Kernel, grid *Grid) error {
	if grid.fault != "" {
		return invalid("%s: %s", k.Name(), grid.fault)
	}
	c.batch.SetGrid(&grid.shape)
	return nil
}

func addSlice[T any](c *call, t *goType, s []T) {
	c.batch.AddSlice(t.raw, cshim.InOut, unsafe.Pointer(unsafe.SliceData(s)), len(s))
}

// addArg fails only for a closed object. Whatever else is wrong, the engine reports with its parameter.
func (c *call) addArg(arg any) error {
	switch v := arg.(type) {
	case []float32:
		addSlice(c, float32Type, v)
	case []float64:
		addSlice(c, float64Type, v)
	case []int32:
		addSlice(c, int32Type, v)
	case []uint32:
		addSlice(c, uint32Type, v)
	case []byte:
		addSlice(c, byteType, v)
	case int:
		c.batch.AddValue(intType.raw, unsafe.Pointer(&v))
	case int32:
		c.batch.AddValue(int32Type.raw, unsafe.Pointer(&v))
	case uint32:
		c.batch.AddValue(uint32Type.raw, unsafe.Pointer(&v))
	case float32:
		c.batch.AddValue(float32Type.raw, unsafe.Pointer(&v))
	case float64:
		c.batch.AddValue(float64Type.raw, unsafe.Pointer(&v))
	case Arg:
		c.addMarked(v)
	case deviceMemory:
		h, what := v.memoryHandle()
		raw, err := hold(c, h, what)
		c.batch.AddMemory(raw)
		return err
	case Sampler:
		c.batch.AddSampler(v.Normalized, v.Address.openCLMode(), v.Linear)
	case DeviceQueue:
		c.batch.AddDeviceQueue()
	case image.Image:
		c.addImage(v)
	case nil:
		c.batch.AddForeign("nil", "nil is no argument; a null pointer is gocl.Null")
	case Grid, Box:
		c.batch.AddForeign(reflect.TypeOf(arg).String(), "a "+reflect.TypeOf(arg).Name()+" does not belong here")
	default:
		c.addOther(arg)
	}
	return nil
}

func (c *call) addMarked(arg Arg) {
	switch {
	case arg.element == nil:
		c.batch.AddNull()
	case arg.element.fault != "":
		c.batch.AddForeign("[]"+arg.element.name, arg.element.fault)
	case arg.local:
		c.batch.AddLocal(arg.element.raw, arg.count)
	default:
		c.batch.AddSlice(arg.element.raw, arg.access, arg.data, arg.count)
	}
}

func (c *call) addOther(arg any) {
	switch t := goTypeOf(reflect.TypeOf(arg)); {
	case t.element != nil:
		v := reflect.ValueOf(arg)
		c.batch.AddSlice(t.element.raw, cshim.InOut, v.UnsafePointer(), v.Len())
	case t.fault != "":
		c.batch.AddForeign(t.name, t.fault)
	default:
		// An interface's second word points to any value that holds no pointer.
		c.batch.AddValue(t.raw, (*[2]unsafe.Pointer)(unsafe.Pointer(&arg))[1])
	}
}

// run runs the commands, unless describing them failed, and frees the call. The zero raw device means
// that of the first kernel or buffer. With an error it gives the position of the first command not to succeed.
func (c *call) run(ctx context.Context, d *Device, raw cshim.Device, err error) (int, error) {
	ctx = orBackground(ctx)
	if err == nil {
		err = d.calls.enter(ctx)
	}
	if err != nil {
		c.free()
		return 0, err
	}
	job, err := c.batch.Do(raw, isCancellable(ctx))
	if job == (cshim.Event{}) {
		c.leave(d)
	} else {
		err = waitInEngine(ctx, job)
		c.releaseHandles() // a job keeps what it needs, and a cancelled one must not hold up Close
		releaseJob(job, func() { c.leave(d) })
	}
	if failure, ok := err.(*cshim.Error); ok { //nolint:errorlint // the engine's errors are never wrapped
		return max(failure.Command, 0), translateCall(ctx, err)
	}
	return 0, nil
}

func (c *call) leave(d *Device) {
	d.calls.leave()
	c.free()
}
