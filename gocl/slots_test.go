package gocl

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestSlotsHoldTheirBoundAndLoseNoneToCancellation(t *testing.T) {
	const bound = 3
	s := newSlots(bound)
	var inside, entered atomic.Int64
	var done sync.WaitGroup
	for caller := range 40 {
		done.Go(func() {
			for i := range 300 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i%20*(caller%4))*5*time.Microsecond)
				if caller%4 == 0 {
					ctx = context.Background()
				}
				if s.enter(ctx) == nil {
					if entered.Add(1); inside.Add(1) > bound {
						t.Error("too many are inside")
					}
					runtime.Gosched()
					inside.Add(-1)
					s.leave()
				}
				cancel()
			}
		})
	}
	done.Wait()
	if entered.Load() < 10*300 || s.free.Load() != bound || len(s.handed) != 0 {
		t.Errorf("%d entered; %d slots are free and %d handed", entered.Load(), s.free.Load(), len(s.handed))
	}
}
