package child

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A process is this program again, doing a job.
type process struct {
	cmd     *exec.Cmd
	lines   chan string // of both its outputs; closed once it has ended
	end     error       // set before that
	stopped chan struct{}
}

func start(job string, env []string, in any) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	reader, writer := io.Pipe()
	p := &process{cmd: exec.Command(self), lines: make(chan string), stopped: make(chan struct{})}
	p.cmd.Env = slices.Concat(os.Environ(), env, []string{jobVariable + "=" + job})
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = bytes.NewReader(input), writer, writer
	p.cmd.WaitDelay = 5 * time.Second // a driver's own children may keep the pipe open
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.end = p.cmd.Wait()
		_ = writer.Close()
	}()
	go p.readLines(bufio.NewReader(reader))
	return p, nil
}

func (p *process) readLines(output *bufio.Reader) {
	defer close(p.lines)
	for {
		line, err := output.ReadString('\n')
		select {
		case p.lines <- strings.TrimRight(line, "\r\n"):
		case <-p.stopped:
		}
		if err != nil {
			return
		}
	}
}

// stop does not wait: a process that is stuck in a kernel module may never end.
func (p *process) stop() {
	_ = p.cmd.Process.Kill() // fails if it has ended
	close(p.stopped)
}
