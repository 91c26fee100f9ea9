package main

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/gocl/gocl/gocl"
)

//go:embed pyopencl_rows.py
var pythonScript string

// python is a process that runs PyOpenCL's side of each row. It waits for requests, one JSON array a line,
// so that its samples interleave with the others'.
type python struct {
	interpreter string
	device      gocl.DeviceInfo
	version     string
	process     *exec.Cmd
	requests    io.WriteCloser
	replies     *json.Decoder
}

// startPython returns nil where the interpreter or PyOpenCL is missing.
func startPython(interpreter string, device gocl.DeviceInfo) (p *python, err error) {
	const installed = "import importlib.util, sys; sys.exit(importlib.util.find_spec('pyopencl') is None)"
	if exec.Command(interpreter, "-c", installed).Run() != nil {
		return nil, nil //nolint:nilerr // an optional contender
	}
	p = &python{interpreter: interpreter, device: device}
	p.process = p.command("serve")
	p.process.Stderr = os.Stderr
	if p.requests, err = p.process.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = json.NewDecoder(bufio.NewReader(replies))
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.ask(&p.version, "version"); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *python) command(mode string) *exec.Cmd {
	return exec.Command(p.interpreter, "-c", pythonScript,
		mode, p.device.PlatformName, strconv.Itoa(p.device.Index), mainSource)
}

func (p *python) ask(reply any, request ...any) error {
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		return fmt.Errorf("PyOpenCL has stopped: %w", err)
	}
	if err := p.replies.Decode(reply); err != nil {
		return fmt.Errorf("PyOpenCL did not answer: %w", err)
	}
	return nil
}

// Close ends the process.
func (p *python) Close() error { return errors.Join(p.requests.Close(), p.process.Wait()) }

// inPython sets up a row of the script: its name, then its arguments.
func (b *bench) inPython(row ...any) *contender {
	p := b.python
	if p == nil {
		return nil
	}
	check(p.ask(new(any), append([]any{"start"}, row...)...))
	b.cleanups = append(b.cleanups, func() { _ = p.ask(new(any), "stop") })
	return &contender{
		name: "PyOpenCL",
		sample: func(n int) (time.Duration, error) {
			var nanoseconds time.Duration
			err := p.ask(&nanoseconds, "sample", n)
			return nanoseconds, err
		},
		verify: func() error {
			var right bool
			if err := p.ask(&right, "verify"); err != nil || right {
				return err
			}
			return errWrongResult
		},
	}
}
