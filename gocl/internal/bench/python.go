package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/gocl/gocl/gocl"
)

//go:embed peer.py
var pythonScript string

// python is the process that runs the side of PyOpenCL, NumPy and PyTorch. It waits for requests, one JSON array
// a line, so that its samples interleave with the others'. A request starts it, or starts it again.
type python struct {
	interpreter string
	device      gocl.DeviceInfo
	versions    map[string]string // of the libraries that loaded
	process     *exec.Cmd
	requests    io.WriteCloser
	replies     *json.Decoder
	stderr      strings.Builder
}

func (p *python) command(args ...string) *exec.Cmd {
	command := exec.Command(p.interpreter,
		append([]string{"-c", pythonScript, p.device.PlatformName, strconv.Itoa(p.device.Index)}, args...)...)
	command.Env = append(os.Environ(), "OPENBLAS_THREAD_TIMEOUT=20") // or its threads spin through the next sample
	return command
}

func (p *python) ask[T any](request ...any) T {
	if p.process == nil {
		process := p.command()
		process.Stderr = &p.stderr
		p.requests, p.replies = must(process.StdinPipe()), json.NewDecoder(must(process.StdoutPipe()))
		check(process.Start())
		p.process = process
	}
	process := p.process.Process
	defer time.AfterFunc(time.Minute, func() { _ = process.Kill() }).Stop()
	var reply struct {
		Value T
		Error string
	}
	if errors.Join(json.NewEncoder(p.requests).Encode(request), p.replies.Decode(&reply)) != nil {
		err := p.Close()
		panic(fmt.Sprintf("Python stopped (%v): %s", err, lastLine(p.stderr.String())))
	}
	if reply.Error != "" {
		panic(reply.Error)
	}
	return reply.Value
}

func lastLine(text string) string {
	return lo.LastOrEmpty(strings.Split(strings.TrimSpace(text), "\n"))
}

// Close ends the process.
func (p *python) Close() error {
	if p.process == nil {
		return nil
	}
	defer func() { p.process = nil }()
	return errors.Join(p.requests.Close(), p.process.Wait())
}

// inPython is a library at a row of the script: its name, then its arguments. It is nil if the library is missing.
func (b *bench) inPython(library string, row ...any) *contender {
	if b.peer.versions[library] == "" {
		return nil
	}
	c := &contender{
		name:   library,
		sample: func(n int) time.Duration { return b.peer.ask[time.Duration]("sample", library, n) },
		verify: func() { expect(b.peer.ask[bool]("inspect", library)) },
	}
	b.later(func() { b.peer.ask[any]("stop", library) })
	c.attempt(func() { b.peer.ask[any](append([]any{"start", library}, row...)...) })
	return c
}
