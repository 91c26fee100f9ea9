package algo

import (
	"fmt"
	"slices"
	"sync"
	"weak"

	"github.com/gocl/gocl/gocl"
)

const (
	maxSpareBytes = 256 << 10
	maxSpares     = 16
)

// spares are small scratch buffers of finished jobs. One from the device's pool is zeroed first, and the wait for
// that is as long as a small call. The pointers are weak, so the next garbage collection returns them to the pool.
var spares struct {
	sync.Mutex
	buffers []weak.Pointer[operand]
}

func takeSpare(dev *gocl.Device, typ *number, n int) *operand {
	spares.Lock()
	defer spares.Unlock()
	for i, spare := range spares.buffers {
		if o := spare.Value(); o != nil && o.dev == dev && o.typ == typ && o.n == n {
			spares.buffers = slices.Delete(spares.buffers, i, i+1)
			return o
		}
	}
	return nil
}

// keepSpare adds o, and returns the oldest if that makes too many.
func keepSpare(o *operand) (evicted *operand) {
	spares.Lock()
	defer spares.Unlock()
	if len(spares.buffers) == maxSpares {
		evicted = spares.buffers[0].Value()
		spares.buffers = slices.Delete(spares.buffers, 0, 1)
	}
	spares.buffers = append(spares.buffers, weak.Make(o))
	return evicted
}

// scratch gives memory with any contents, until the job is finished.
func (j *job) scratch(typ *number, n int) operand {
	if j.err != nil {
		return operand{typ: typ, n: n}
	}
	o := takeSpare(j.dev, typ, n)
	if o == nil {
		b, err := typ.newBuffer(j.dev, n)
		if err != nil {
			j.fail(fmt.Errorf("scratch memory: %w", err))
			return operand{typ: typ, n: n}
		}
		fresh := bufferOperand(b, typ)
		o = &fresh
	}
	j.scratches = append(j.scratches, o)
	return *o
}

// zeros is scratch that the commands planned from now on find zeroed.
func (j *job) zeros(typ *number, n int) operand {
	o := j.scratch(typ, n)
	j.commands = append(j.commands, gocl.Fill(o.arg, 0))
	return o
}

// releaseScratch keeps nothing from a job that failed, whose kernels may still be running.
func (j *job) releaseScratch() {
	for _, o := range j.scratches {
		if j.err == nil && o.n*o.typ.size <= maxSpareBytes {
			o = keepSpare(o)
		}
		if o != nil {
			j.fail(o.arg.(buffer).Close())
		}
	}
}
