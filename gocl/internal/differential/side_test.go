package differential

import (
	"encoding/json"
	"fmt"
	"hash/crc64"
	"os"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// An outcome is what one side made of a case.
type outcome struct {
	Refusal  string
	Breach   string // of a promise about the caller's memory
	Memories []memory
}

// A memory is a result or an array after the call.
type memory struct {
	Name   string
	Digest uint64
	Bytes  []byte // only in a run of one case
}

// A side is a child process that makes the calls.
type side struct {
	dev            *gocl.Device
	queues         map[method]*gocl.Queue
	built, dirtier *gocl.Kernel
}

// runSide prints each case's outcome for the parent.
func runSide(t *testing.T) {
	dev, err := gocl.Open()
	must(t, err)
	defer dev.Close()
	if os.Getenv(plainVariable) == "1" && dev.SharesMemory() {
		t.Fatal(plainVariable, " has no effect")
	}
	s := &side{dev: dev, queues: map[method]*gocl.Queue{}}
	s.queues[byQueue], err = dev.NewQueue()
	must(t, err)
	s.queues[byOutOfOrder], err = dev.NewQueue(gocl.OutOfOrder())
	must(t, err)
	s.dirtier, err = dev.BuildKernel(t.Context(), dirtySource, "dirty")
	must(t, err)

	var current *kernel
	for number, k := range allCases(features{*images, *noBreakSpace}) {
		_, _ = os.Stdin.Read(make([]byte, 1)) // waits for the parent, if that sets the pace
		if k != current {
			if current != nil {
				must(t, s.built.Close())
			}
			current = k
			s.built, err = dev.BuildKernel(t.Context(), k.source, k.name)
			must(t, err)
		}
		line, err := json.Marshal(s.run(t, generateCall(number, k)))
		must(t, err)
		fmt.Printf("%s%s\n", outcomeMark, line)
	}
}

func (s *side) run(t *testing.T, c *call) (o outcome) {
	l := &launch{side: s, call: c, buffers: map[*array]buffer{}}
	if c.dirtyFirst {
		must(t, l.dirty())
	}
	for _, a := range c.arrays {
		a.remember()
	}
	result, err := l.run()
	if err != nil {
		o.Refusal = err.Error()
	}
	o.Memories = []memory{newMemory("the result", result)}
	for _, a := range c.arrays {
		o.Memories = append(o.Memories, newMemory(a.name, a.bytes))
		if err := a.check(); err != nil {
			o.Breach = err.Error()
		}
	}
	return o
}

var crcTable = crc64.MakeTable(crc64.ECMA)

func newMemory(name string, bytes []byte) memory {
	m := memory{Name: name, Digest: crc64.Checksum(bytes, crcTable)}
	if *cases == 1 {
		m.Bytes = bytes
	}
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
