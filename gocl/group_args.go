package gocl

import (
	"fmt"
	"image"
	"reflect"
	"unsafe"

	"github.com/gocl/gocl/cshim"
)

// ShardArg is an argument of [Group.Run] that differs from shard to shard.
type ShardArg struct {
	slice       Arg
	elementSize int
	position    func(rowSpan) int // instead of a slice
	image       image.Image       // instead of a slice; sortArg then makes that its bytes
}

// ShardStart and ShardLen give an integer parameter the shard's first row and its number of rows.
var (
	ShardStart = ShardArg{position: func(rows rowSpan) int { return rows.start }}
	ShardLen   = ShardArg{position: func(rows rowSpan) int { return rows.length }}
)

// Split gives each shard its own rows of s, to read and write. The slice has the same number of elements
// for each row. It costs a copy on the host, from which a failed shard is put back.
func Split[T any](s []T) ShardArg { return splitArg(s, cshim.InOut) }

// SplitIn is [Split] for a slice that is never changed, as with [In].
func SplitIn[T any](s []T) ShardArg { return splitArg(s, cshim.In) }

// SplitOut is [Split] for a slice that the kernel only writes, as with [Out].
func SplitOut[T any](s []T) ShardArg { return splitArg(s, cshim.Out) }

func splitArg[T any](s []T, access int) ShardArg {
	return ShardArg{slice: sliceArg(s, access), elementSize: int(unsafe.Sizeof(s[0]))}
}

func (a ShardArg) bytes() []byte {
	return unsafe.Slice((*byte)(a.slice.data), a.slice.count*a.elementSize)
}

// part is a shard's rows of a slice that has so many in all.
func (a ShardArg) part(shard rowSpan, rows int) ShardArg {
	if a.slice.count > 0 {
		perRow := a.slice.count / rows
		a.slice.data, a.slice.count = unsafe.Add(a.slice.data, shard.start*perRow*a.elementSize), shard.length*perRow
	}
	return a
}

// sharedArg is a slice or an image that is sent once to each device.
type sharedArg struct{ value any }

// sortArg gives a ShardArg, a sharedArg, or a value to pass to every launch as it is, and the host memory
// that it covers. A fault says why a group cannot take the argument.
func sortArg(arg any, param Param, rows int) (sorted any, covers []byte, fault string) {
	const everyShard = "every shard would write it; mark it with Split or SplitOut, or declare it const"
	if v := reflect.ValueOf(arg); v.Kind() == reflect.Slice {
		arg = Arg{element: goTypeOf(v.Type().Elem()), data: v.UnsafePointer(), count: v.Len()}
	}
	switch a := arg.(type) {
	case ShardArg:
		if a.image != nil {
			return sortSplitImage(a.image, param, rows)
		}
		if a.slice.count > 0 && (rows == 0 || a.slice.count%rows != 0) {
			return nil, nil, fmt.Sprintf("%d elements do not divide into the grid's %d rows", a.slice.count, rows)
		} else if param.ReadOnly && a.slice.access == cshim.InOut {
			a.slice.access = cshim.In
		}
		if a.position == nil && (a.slice.element == nil || a.slice.element.fault != "") {
			return a.slice, nil, "" // for Run to judge
		}
		return a, a.bytes(), ""
	case Arg:
		if a.element == nil || a.element.fault != "" || a.local || param.Kind != GlobalParam && param.Kind != ConstantParam {
			break
		}
		covers = ShardArg{slice: a, elementSize: a.element.raw.Info().Size}.bytes()
		if param.ReadOnly {
			return sharedArg{a}, covers, ""
		} else if a.access != cshim.In {
			return nil, nil, everyShard
		}
	case deviceMemory:
		return nil, nil, "it belongs to one device; a group takes slices and Go images"
	case image.Image:
		if param.Kind == ImageParam && !param.ReadOnly {
			return nil, nil, "every shard would write the image; mark it with SplitImage"
		} else if p, fault := pictureOf(a); param.Kind == ImageParam && fault == "" {
			return sharedArg{p.holder}, p.Pixels, ""
		}
	}
	return arg, covers, ""
}

// sortArgs sorts a job's arguments, and refuses those that shards could not keep apart.
func sortArgs(kernel *Kernel, args []any, rows int) ([]any, error) {
	params := kernel.Params()
	if len(args) != len(params) {
		return make([]any, len(args)), nil // Run words that error
	}
	sorted, covered := make([]any, len(args)), make([][]byte, len(args))
	refuse := func(i int, fault string) error {
		p := params[i]
		message := fmt.Sprintf("gocl: %s: argument %d (%s %s): %s", kernel.name, i+1, p.Name, p.TypeName, fault)
		return &ArgError{kernel.name, i, p.Name, p.TypeName, fmt.Sprintf("%T", args[i]), message}
	}
	for i, arg := range args {
		var fault string
		if sorted[i], covered[i], fault = sortArg(arg, params[i], rows); fault != "" {
			return nil, refuse(i, fault)
		}
	}
	for i, arg := range sorted {
		if written, ok := arg.(ShardArg); ok && written.slice.access != cshim.In {
			for other := range args {
				if other != i && sharesBytes(covered[i], covered[other]) {
					return nil, refuse(i, fmt.Sprintf("it overlaps argument %d, so one shard's results could reach another", other+1))
				}
			}
		}
	}
	keepStraightAlpha(sorted)
	return sorted, nil
}

func sharesBytes(a, b []byte) bool {
	address := func(s []byte) uintptr { return uintptr(unsafe.Pointer(&s[0])) }
	return len(a) > 0 && len(b) > 0 && address(a) < address(b)+uintptr(len(b)) && address(b) < address(a)+uintptr(len(a))
}
