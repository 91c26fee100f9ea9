package gocl

import (
	"sync"
	"weak"

	"github.com/gocl/gocl/cshim"
)

// svmBuffers makes each of a device's open SVM buffers keep all the others from the garbage collector, which
// cannot see the pointers that they hold to each other.
type svmBuffers struct {
	mutex sync.Mutex
	open  weak.Pointer[svmSet]
}

type svmSet map[*handle[cshim.Memory]]bool

func (s *svmBuffers) add(h *handle[cshim.Memory]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	set := s.open.Value()
	if set == nil {
		set = &svmSet{}
		s.open = weak.Make(set)
	}
	(*set)[h], h.keeps = true, set
}

func (s *svmBuffers) remove(h *handle[cshim.Memory]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(*h.keeps.(*svmSet), h)
}
