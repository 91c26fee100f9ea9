package main

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/gocl/gocl/gocl/internal/bench/plain"
)

// startPeers says which peers are missing, and returns the versions of those in Python.
func (b *bench) startPeers(names []string, trials []trial) (versions string) {
	info := b.device.Info()
	b.peer = python{interpreter: b.python, device: info, versions: map[string]string{}}
	keep(b, &b.peer)
	var compiling sync.WaitGroup
	defer compiling.Wait()
	for _, name := range names {
		err := try(func() {
			switch {
			case name == "plain":
				device := plain.Open(info.PlatformName, info.Index, b.later)
				b.plain, b.baseline = device, device.Build(b.source)
			case name == "CLBlast" && b.clblast != "":
				b.blas = plain.LoadCLBlast(b.clblast)
			case strings.Contains(name, "Py") && b.python != "":
				b.peer.versions[name] = b.peer.ask[string]("load", name)
				versions += fmt.Sprintf("; %s %s", name, b.peer.versions[name])
			}
		})
		if err != nil {
			fmt.Fprintf(b.stderr, "bench: no %s: %v\n", name, err)
		}
		if name == "CLBlast" && !b.onCPU() { // the last peer in this process
			b.compileAhead(trials, &compiling)
		}
	}
	return versions
}

// compileAhead runs trials once, several at a time, while Python loads. A GPU's compiler would otherwise take
// longer than all the measuring. A failure is left for the trial itself to report.
func (b *bench) compileAhead(trials []trial, group *sync.WaitGroup) {
	slots := make(chan struct{}, runtime.NumCPU())
	for _, t := range trials {
		own := &bench{settings: b.settings, device: b.device, blas: b.blas}
		group.Go(func() {
			slots <- struct{}{}
			defer func() { own.cleanUp(0); <-slots }()
			_ = try(func() {
				r := t.setUp(own)[0]
				for _, c := range append(r.peers, r.gocl) {
					c.attempt(func() { c.sample(1) })
				}
			})
		})
	}
}
