package algo

import (
	"fmt"
	"slices"
	"weak"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

const (
	maxSpareBytes = 256 << 10
	maxSpares     = 16
)

func (s *deviceState) takeSpare(typ *number, n int) *operand {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, spare := range s.spares {
		if o := spare.Value(); o != nil && o.typ == typ && o.n == n {
			s.spares = slices.Delete(s.spares, i, i+1)
			return o
		}
	}
	return nil
}

// keepSpare adds o, and returns the oldest if that makes too many.
func (s *deviceState) keepSpare(o *operand) (evicted *operand) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return o
	}
	if len(s.spares) == maxSpares {
		evicted = s.spares[0].Value()
		s.spares = slices.Delete(s.spares, 0, 1)
	}
	s.spares = append(s.spares, weak.Make(o))
	return evicted
}

// A scratchPool has the scratch memory of jobs that run one after the other. The next may use what the last has,
// even before that has run.
type scratchPool struct {
	state  *deviceState
	idle   []*operand // the latest last
	passes int        // large launches so far
}

func (p *scratchPool) take(typ *number, n int) *operand {
	for i, o := range slices.Backward(p.idle) {
		if o.typ == typ && o.n == n {
			p.idle = slices.Delete(p.idle, i, i+1)
			return o
		}
	}
	return p.state.takeSpare(typ, n)
}

// Trim is that of a private.Sequence.
func (p *scratchPool) Trim() {
	extra := max(len(p.idle)-maxSpares, 0)
	for _, o := range p.idle[:extra] {
		closeScratch(o)
	}
	p.idle = slices.Delete(p.idle, 0, extra)
}

// Release is that of a private.Sequence.
func (p *scratchPool) Release(isIdle bool) {
	for _, o := range p.idle {
		if isIdle && o.n*o.typ.size <= maxSpareBytes {
			o = p.state.keepSpare(o)
		}
		closeScratch(o)
	}
	p.idle = nil
}

func closeScratch(o *operand) {
	if o != nil {
		_ = o.arg.(buffer).Close() // which never fails
	}
}

// keptZero is a type of scratch memory that is zeroed when new, and that kernels leave so.
var keptZero = describe[uint32]()

func newScratch(dev *gocl.Device, typ *number, n int) (any, error) {
	if typ == keptZero {
		return gocl.NewBuffer[uint32](dev, n)
	}
	return private.NewScratch(dev, typ.nilBuffer, n)
}

// scratch gives memory with any contents, until the job is finished.
func (j *job) scratch(typ *number, n int) operand {
	if j.hasState = true; j.err != nil {
		return operand{layout: rowMajor(n), typ: typ, n: n}
	}
	o := j.pool.take(typ, n)
	for o != nil && j.state.isolated && private.IsLost(o.arg) {
		closeScratch(o)
		o = j.pool.take(typ, n)
	}
	if o == nil {
		b, err := newScratch(j.dev, typ, n)
		if err != nil {
			j.fail(fmt.Errorf("scratch memory: %w", err))
			return j.scratch(typ, n)
		}
		o = new(bufferOperand(b.(buffer), typ))
	}
	j.scratches = append(j.scratches, o)
	return *o
}

// scratchOf is scratch with a shape.
func (j *job) scratchOf(typ *number, dims []int) operand {
	return j.scratch(typ, sizeOf(dims)).viewed(rowMajor(dims...))
}

// zeros is scratch that the commands planned from now on find zeroed.
func (j *job) zeros(typ *number, n int) operand {
	o := j.scratch(typ, n)
	j.commands = append(j.commands, gocl.Fill(o.arg, 0))
	return o
}

// returnScratch follows the job's planning.
func (j *job) returnScratch() {
	if len(j.pool.idle) == 0 {
		j.pool.idle = j.scratches
	} else {
		j.pool.idle = append(j.pool.idle, j.scratches...)
	}
}
