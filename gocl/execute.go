package gocl

import (
	"image"
	"strings"
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// Best is the platform and the device that stand for whatever [Open] would choose.
const Best = -1

// Execute runs the kernel programName of the source program and returns its result. The platform and
// device are those of [Devices], or [Best].
//
// The kernel's last parameter is the result, and takes no argument. What the kernel does not write there
// is zero. The arguments are never changed.
//
// One work-item runs for each element of the slices, counted in their parameters' types, and the result
// has as many elements. A [Grid] among the arguments sets both instead; the result then reaches to its
// last global id.
//
// Devices, programs and kernels are cached, so only the first call builds anything. The exception is a
// program with program-scope variables, of which each call gets its own.
func Execute(program, programName string, platform, device int, progArgs ...any) ([]float32, error) {
	return executeAs[float32](float32Type.raw, program, programName, platform, device, progArgs)
}

// ExecuteAs is [Execute] for a result of any element type.
func ExecuteAs[T any](program, programName string, platform, device int, progArgs ...any) ([]T, error) {
	t, err := elementType[T]()
	if err != nil {
		return nil, err
	}
	return executeAs[T](t, program, programName, platform, device, progArgs)
}

// ExecuteImage is [Execute] for a kernel whose last parameter is a write_only image2d_t. The last image
// among the arguments sets the grid and the result's bounds, unless a [Grid] does.
//
// The bytes of an *image.RGBA pass untouched. Other images arrive as image/draw would convert them, and
// those of 16 bits keep them all. For a result of another type, use [Kernel.Run].
func ExecuteImage(program, programName string, platform, device int, progArgs ...any) (*image.RGBA, error) {
	pixels, result, err := execute(cshim.Type{}, kernelKey{program, programName, platform, device}, progArgs)
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, result.Width, result.Height)
	if result.Model >= 0 {
		bounds = progArgs[result.Model].(image.Image).Bounds()
	}
	return &image.RGBA{Pix: pixels, Stride: 4 * result.Width, Rect: bounds}, nil
}

func executeAs[T any](t cshim.Type, program, name string, platform, device int, args []any) ([]T, error) {
	bytes, _, err := execute(t, kernelKey{program, name, platform, device}, args)
	if err != nil {
		return nil, err
	}
	var element T
	if len(bytes) == 0 {
		return []T{}, nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&bytes[0])), len(bytes)/int(unsafe.Sizeof(element))), nil
}

// execute offers the engine room for the result, whose size only the engine knows. That is enough unless
// the result is large and of a new size, when the engine says how large, and is called again.
func execute(t cshim.Type, key kernelKey, args []any) ([]byte, cshim.Result, error) {
	c := newCall(1)
	defer c.free()
	entry, err := kernelCache.hold(c, &key)
	if err == nil {
		err = c.addExecution(entry.kernel, args)
	}
	if err != nil {
		return nil, cshim.Result{}, kernelCache.noteFailure(&key, err)
	}
	entry.kernel.device.calls.take()
	defer entry.kernel.device.calls.leave()
	room := c.batch.Room
	if size := entry.expectedSize(c.batch.Shape()); size > len(c.batch.Room) {
		room = uncleared(size)
	}
	result, err := c.batch.Execute(t, room)
	if err == nil && result.Size > len(room) {
		entry.noteSize(c.batch.Shape(), result.Size)
		room = uncleared(result.Size)
		_, err = c.batch.Execute(t, room)
	}
	if err != nil {
		return nil, result, kernelCache.noteFailure(&key, translate(err))
	}
	if len(room) == result.Size && result.Size > len(c.batch.Room) {
		return room, result, nil
	}
	bytes := uncleared(result.Size)
	copy(bytes, room)
	return bytes, result, nil
}

// addExecution takes a kernel that the call already holds.
func (c *call) addExecution(k *Kernel, args []any) error {
	c.batch.Begin(cshim.Launch, k.handle.raw, len(args))
	hasGrid := false
	for i, arg := range args {
		if grid, ok := arg.(Grid); !ok {
			if err := c.addArg(arg); err != nil {
				return argumentClosed(k, i, err)
			}
		} else if hasGrid {
			return invalid("%s: there is more than one Grid among the arguments", k.name)
		} else if err := c.setGrid(k, &grid); err != nil {
			return err
		} else {
			hasGrid = true
		}
	}
	return nil
}

// uncleared allocates bytes that hold garbage, aligned for any number. The engine writes or zeroes them
// all, on several threads, where make would first clear them on one. A strings.Builder is the one
// exported way to get such memory.
func uncleared(size int) []byte {
	var b strings.Builder
	b.Grow((max(size, 1) + 15) &^ 15)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}
