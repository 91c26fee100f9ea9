package selftest

import (
	"errors"
	"sync"

	"github.com/gocl/gocl/gocl"
)

// chains are longer than what the driver is given at once, and change the kernel's arguments as they go.
func chains(t *trial) {
	advance := t.kernel("advance")
	for _, ctx := range t.contexts() {
		want := [2][]uint32{random(small), random(small)}
		buffers := [2]*gocl.Buffer[uint32]{t.bufferOf(want[0]), t.bufferOf(want[1])}
		var commands []gocl.Command
		for step := range uint32(300) {
			which := step / 3 % 2
			commands = append(commands, advance.Call(gocl.Over(small), buffers[which], step))
			want[which] = advanced(want[which], step)
		}
		got := make([]uint32, small)
		must(t.dev.Do(ctx, append(commands, gocl.Copy(got, buffers[0]))...))
		same("a read at the end of a chain", got, want[0])
		same("a chain's other buffer", read(t, buffers[1]), want[1])
	}
}

func queues(t *trial) {
	advance := t.kernel("advance")
	inOrder, outOfOrder := need(t.dev.NewQueue()), need(t.dev.NewQueue(gocl.OutOfOrder()))
	for _, pair := range [][2]*gocl.Queue{{inOrder, inOrder}, {outOfOrder, outOfOrder}, {inOrder, outOfOrder}} {
		start, got := random(medium), make([]uint32, medium)
		buffer, want := t.bufferOf(random(medium)), start
		gate, open := gocl.NewUserEvent()
		last := pair[0].Submit(gocl.Copy(buffer, start), gate)
		for step := range uint32(20) {
			last = pair[step%2].Submit(advance.Call(gocl.Over(medium), buffer, step), last)
			want = advanced(want, step)
		}
		last = pair[0].Submit(gocl.Copy(got, buffer), last)
		open(nil)
		<-last.Done() // no call waits, so this hangs if the work is never flushed
		must(last.Err())
		same("queued commands", got, want)
	}
}

func goroutines(t *trial) {
	const count, steps = 8, 10
	advance := t.kernel("advance")
	all := random(count * medium)
	want := all
	for step := range uint32(steps) {
		want = advanced(want, step)
	}
	var running sync.WaitGroup
	failures := make([]error, count)
	for i := range count {
		running.Go(func() {
			for step := 0; step < steps && failures[i] == nil; step++ {
				failures[i] = advance.Run(t.contexts()[i%2], gocl.Over(medium), all[i*medium:][:medium], step)
			}
		})
	}
	running.Wait()
	must(errors.Join(failures...))
	same("one kernel on adjacent slices", all, want)
}
