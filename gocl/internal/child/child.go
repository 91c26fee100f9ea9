// Package child runs a function in another process of this program, so that a driver which crashes or hangs
// ends only that process.
package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	jobVariable = "GOCL_CHILD_JOB"
	// mark tells answers from what drivers print.
	mark = "gocl-answer: "
	// The first lines of a crash say what happened. The rest are stacks.
	outputLines = 12
)

var jobs = map[string]func() error{}

// A Job takes an In and gives any number of Outs. Both travel as JSON.
type Job[In, Out any] struct{ name string }

// NewJob must be called before [Serve], as in a package's variable.
func NewJob[In, Out any](name string, work func(in In, answer func(Out))) Job[In, Out] {
	jobs[name] = func() error {
		var in In
		if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
			return err
		}
		work(in, func(out Out) {
			text, err := json.Marshal(out)
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("\n%s%s\n", mark, text)
		})
		return nil
	}
	return Job[In, Out]{name}
}

// Serve does the job and exits, if this process was started for one. It comes first in main.
func Serve() {
	job := jobs[os.Getenv(jobVariable)]
	if job == nil {
		return
	}
	if err := job(); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// Options say how a job runs.
type Options struct {
	Limit time.Duration // the longest wait for each answer
	Env   []string      // NAME=value, added to this process's environment
}

// A Death is the end of a process that crashed, or that hung and was killed.
type Death struct {
	Cause  string
	Output []string // the first lines that it printed since its last answer
}

func (d *Death) Error() string { return strings.Join(append([]string{d.Cause}, d.Output...), "\n") }

// Run passes on each answer as it comes.
func (j Job[In, Out]) Run(ctx context.Context, options Options, in In, receive func(Out)) error {
	p, err := start(j.name, options.Env, in)
	if err != nil {
		return err
	}
	defer p.stop()
	var output []string
	for silence := time.NewTimer(options.Limit); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-silence.C:
			return &Death{fmt.Sprintf("hung: no answer in %v", options.Limit), output}
		case line, running := <-p.lines:
			if !running {
				if exit, failed := errors.AsType[*exec.ExitError](p.end); failed {
					return &Death{"crashed: " + exit.Error(), output}
				}
				return nil
			}
			var out Out
			if text, marked := strings.CutPrefix(line, mark); marked && json.Unmarshal([]byte(text), &out) == nil {
				receive(out)
				output = nil
				silence.Reset(options.Limit)
			} else if line != "" && len(output) < outputLines {
				output = append(output, fmt.Sprintf("%.200s", line))
			}
		}
	}
}

// Call runs a job that gives one answer.
func (j Job[In, Out]) Call(ctx context.Context, options Options, in In) (out Out, err error) {
	answered := false
	err = j.Run(ctx, options, in, func(answer Out) { out, answered = answer, true })
	if err == nil && !answered {
		err = ErrNoAnswer
	}
	return out, err
}

// ErrNoAnswer is for a process that a driver ended with exit(0).
var ErrNoAnswer = errors.New("exited without an answer")
