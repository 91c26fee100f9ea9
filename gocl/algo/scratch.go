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

// scratch gives memory with any contents, until the job is finished.
func (j *job) scratch(typ *number, n int) operand {
	if j.err != nil {
		return operand{typ: typ, n: n}
	}
	o := j.state.takeSpare(typ, n)
	for o != nil && j.state.isolated && private.IsLost(o.arg) {
		j.fail(o.arg.(buffer).Close())
		o = j.state.takeSpare(typ, n)
	}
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
			o = j.state.keepSpare(o)
		}
		if o != nil {
			j.fail(o.arg.(buffer).Close())
		}
	}
}
