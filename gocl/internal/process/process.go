// Package process lets a test run in a process of its own, and tells what that process uses.
package process

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

const marker = "GOCL_TEST_CHILD"

// Child says how to start a child process.
type Child struct {
	Wrapper []string // a command that runs its arguments, or none
	Args    []string // more flags for the test
	Env     []string // NAME=value, added to the parent's environment
}

// IsChild reports whether this process was started by a [Child].
func IsChild() bool { return os.Getenv(marker) != "" }

// Command returns a command that runs the top-level test of t again, with [IsChild] true.
func (c Child) Command(t *testing.T) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	test, _, _ := strings.Cut(t.Name(), "/")
	// A child that hangs should dump its goroutines before the parent's time is up.
	var timeout time.Duration
	if deadline, ok := t.Deadline(); ok {
		timeout = time.Until(deadline) * 9 / 10
	}
	args := slices.Concat(c.Wrapper, []string{self, "-test.v", "-test.run=^" + test + "$", "-test.timeout=" + timeout.String()}, c.Args)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = slices.Concat(os.Environ(), c.Env, []string{marker + "=1"})
	return cmd
}

// Run runs [Child.Command], fails t unless the child's test passes, and returns its output.
func (c Child) Run(t *testing.T) string {
	t.Helper()
	out, err := c.Command(t).CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("\n--- PASS")) {
		t.Fatalf("child process: %v\n%s", err, out)
	}
	if testing.Verbose() {
		t.Logf("child process:\n%s", out)
	}
	return string(out)
}

// Eventually polls until done is true, and reports false if that takes a minute.
func Eventually(done func() bool) bool {
	for began := time.Now(); !done(); time.Sleep(time.Since(began)/8 + 50*time.Microsecond) {
		if time.Since(began) > time.Minute {
			return false
		}
	}
	return true
}
