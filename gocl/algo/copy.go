package algo

import (
	"reflect"
	"unsafe"

	"github.com/gocl/gocl/gocl"
)

// copy plans setting dst to src, which is broadcast, or is flat and as long. Their types may differ.
func (j *job) copy(dst, src operand) {
	switch {
	case dst.n == src.n && dst.typ == src.typ && dst.argType == src.argType &&
		dst.isWhole() && src.isWhole() && (!dst.host || !src.host):
		j.commands = append(j.commands, gocl.Copy(dst.arg, src.arg))
		return
	case dst.n == src.n && len(src.dims) == 1:
		src.layout, _ = src.reshaped(dst.dims)
	case dst.n == src.n && len(dst.dims) == 1:
		dst.layout, _ = dst.reshaped(src.dims)
	}
	if dst.typ == src.typ {
		dst, src = dst.bits(), src.bits()
	}
	e := elements(src)
	e.dims = dst.dims
	j.assign(dst, e)
}

// snapshot gives a compact copy of o on the device.
func (j *job) snapshot(o operand) operand {
	duplicate := j.scratchOf(o.typ, o.dims)
	j.copy(duplicate, o)
	return duplicate
}

// compact gives o in a form whose element i is element i of its argument.
func (j *job) compact(o operand) operand {
	if o.isCompact() {
		return o
	}
	return j.snapshot(o)
}

// resident gives o in a form that several kernels can read with no transfer for each.
func (j *job) resident(o operand) operand {
	if o.host && j.err == nil && !j.dev.SharesMemory() {
		return j.snapshot(o)
	}
	return o
}

// write has plan set every element of an array that then is, or is copied to, dst. Unless isDirect, that is compact
// scratch memory, and dst is unchanged if one of plan's steps fails.
func (j *job) write(dst operand, isDirect bool, plan func(out operand)) {
	switch {
	case dst.arg == nil: // the result of a blocking call
		j.result = j.scratchOf(dst.typ, dst.dims)
		plan(j.result)
	case !isDirect:
		out := j.scratchOf(dst.typ, dst.dims)
		plan(out)
		j.copy(dst, out)
	case dst.host && dst.hasGaps():
		// A slice comes back from a kernel whole, which would undo what other goroutines have written to the gaps.
		out := hostScratch(dst)
		plan(out)
		j.copyOnHost(dst, out)
	default:
		plan(dst)
	}
}

// update is write for a plan that changes o's elements in place, and needs them compact.
func (j *job) update(o operand, plan func(operand)) {
	if o.isCompact() {
		plan(o)
		return
	}
	duplicate := j.snapshot(o)
	plan(duplicate)
	j.copy(o, duplicate)
}

// deferred gives dst in a form that a step other than the last may write. A worker's death must leave a slice as it
// was, so there a copy stands in for it until the job has succeeded.
func (j *job) deferred(dst operand) operand {
	if !dst.host || !j.blocking || !j.state.isolated {
		return dst
	}
	own := hostScratch(dst)
	copyOnHost(own, dst)
	j.deferrals = append(j.deferrals, [2]operand{dst, own})
	return own
}

func hostScratch(like operand) operand {
	s := reflect.MakeSlice(reflect.TypeOf(like.arg), like.n, like.n).Interface()
	o := sliceOperand(s, like.argType).viewed(rowMajor(like.dims...))
	o.typ = like.typ
	return o
}

func (j *job) copyOnHost(dst, src operand) {
	j.onHost(func() error {
		copyOnHost(dst, src)
		return nil
	})
}

// copyOnHost copies between two views of slices that have one shape and type.
func copyOnHost(dst, src operand) {
	size := dst.typ.size
	bytesOf := func(o operand) []byte {
		return unsafe.Slice((*byte)(reflect.ValueOf(o.arg).UnsafePointer()), o.length*size)
	}
	to, from, run := bytesOf(dst), bytesOf(src), size
	loops := spaceOf(elements(src), dst.layout).sortedBy(axis.targetStride).merged().withRow(1)
	if last := loops.last(); last.target == 1 && last.strides[0] == 1 {
		loops, run = loops.rows(), last.length*size
	}
	var walk func(loops space, t, f int)
	walk = func(loops space, t, f int) {
		if len(loops) == 0 {
			copy(to[t*size:][:run], from[f*size:])
			return
		}
		for i := range loops[0].length {
			walk(loops[1:], t+i*loops[0].target, f+i*loops[0].strides[0])
		}
	}
	walk(loops, 0, 0)
}
