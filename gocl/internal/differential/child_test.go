package differential

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl/internal/process"
)

const (
	plainVariable = "GOCL_TEST_PLAIN"
	outcomeMark   = "outcome: "
)

// A child is the parent's end of a side. Both sides are children, so that a crash is reported with its case.
type child struct {
	name   string
	cmd    *exec.Cmd
	output *bufio.Reader
	pace   io.Writer // takes a byte for each case that the child may start; nil if it never waits
}

func startChild(t *testing.T, name, plain string, f features) *child {
	cmd := process.Child{
		Env: []string{plainVariable + "=" + plain},
		Args: []string{
			fmt.Sprint("-seed=", *seed), fmt.Sprint("-first=", *first), fmt.Sprint("-cases=", *cases),
			fmt.Sprint("-child.images=", f.images), fmt.Sprint("-child.nbsp=", f.noBreakSpace),
		},
	}.Command(t)
	output, input, err := os.Pipe()
	must(t, err)
	defer input.Close()
	cmd.Stdout, cmd.Stderr = input, input
	var pace io.Writer
	if plain == "1" { // It follows the fast side, and so finds their programs in the driver's cache.
		pace, err = cmd.StdinPipe()
		must(t, err)
	}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // The test's context has ended a child that was still running.
		output.Close()
	})
	return &child{name, cmd, bufio.NewReader(output), pace}
}

var errFinished = errors.New("it has finished")

// next waits for the next outcome. If the child ends first, the error holds its last words.
func (c *child) next() (o outcome, err error) {
	if c.pace != nil {
		_, _ = c.pace.Write([]byte{0}) // fails if it has ended
	}
	var other strings.Builder
	for {
		line, err := c.output.ReadString('\n')
		if _, text, found := strings.Cut(line, outcomeMark); found && err == nil {
			return o, json.Unmarshal([]byte(text), &o)
		}
		if other.WriteString(line); err != nil {
			break
		}
	}
	if err = c.cmd.Wait(); err == nil {
		err = errFinished
	}
	return o, fmt.Errorf("the %s side: %w\n%s", c.name, err, &other)
}
