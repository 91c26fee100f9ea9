package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asTool makes the test binary act as the tool, which these tests drive as a user would. Building the tool
// would need the go command, which an emulated system lacks.
const asTool = "GOCL_TEST_AS_TOOL"

func TestMain(m *testing.M) {
	if os.Getenv(asTool) != "" {
		main()
	}
	m.Run()
}

// A shell is a folder and an environment in which to run the tool.
type shell struct {
	*testing.T
	dir string
	env []string
}

// newShell makes a folder with an awkward name, holding the given files.
func newShell(t *testing.T, files map[string]string) shell {
	s := shell{T: t, dir: filepath.Join(t.TempDir(), "mes données")}
	s.write(".keep", "")
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) write(name, text string) {
	s.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(s.path(name)), 0o700), os.WriteFile(s.path(name), []byte(text), 0o600))
	if err != nil {
		s.Fatal(err)
	}
}

func (s shell) read(name string) string {
	s.Helper()
	text, err := os.ReadFile(s.path(name))
	if err != nil {
		s.Fatal(err)
	}
	return string(text)
}

func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

// run takes words that blanks separate; a ~ stands for a blank inside a word.
func (s shell) run(line string) (code int, stdout, stderr string) {
	s.Helper()
	self, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	tool := exec.Command(self)
	for word := range strings.FieldsSeq(line) {
		tool.Args = append(tool.Args, strings.ReplaceAll(word, "~", " "))
	}
	var out, errs strings.Builder
	tool.Dir, tool.Stdout, tool.Stderr = s.dir, &out, &errs
	tool.Env = slices.Concat(tool.Environ(), s.env, []string{asTool + "=1"})
	if err := tool.Run(); tool.ProcessState == nil {
		s.Fatal(err)
	}
	return tool.ProcessState.ExitCode(), out.String(), errs.String()
}

// succeeds gives what the tool printed.
func (s shell) succeeds(line string) string {
	s.Helper()
	code, stdout, stderr := s.run(line)
	if code != 0 {
		s.Fatalf("gocl %s: exit code %d\n%s%s", line, code, stdout, stderr)
	}
	return stdout
}

func (s shell) prints(line, want string) {
	s.Helper()
	if got := s.succeeds(line); got != want {
		s.Errorf("gocl %s: got %q, want %q", line, got, want)
	}
}

// fails expects the exit code, the phrases on standard error, and nothing on standard output.
func (s shell) fails(line string, wantCode int, phrases ...string) {
	s.Helper()
	code, stdout, stderr := s.run(line)
	if code != wantCode || stdout != "" {
		s.Errorf("gocl %s: exit code %d, want %d\n%s%s", line, code, wantCode, stdout, stderr)
	}
	s.holds(stderr, phrases...)
}

func (s shell) holds(text string, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

// asWindowsSavesIt adds a byte-order mark and CRLF.
func asWindowsSavesIt(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestHelp(t *testing.T) {
	s := newShell(t, nil)
	overview := s.succeeds("help")
	s.prints("--help", overview)
	for _, c := range commands {
		help := s.succeeds("help " + c.name)
		s.holds(overview, c.summary)
		s.holds(help, fmt.Sprintf("usage: gocl %s [flags]", c.name), "Examples:", "Flags:\n  -")
		s.prints(c.name+" -h", help)
	}
}

func TestWrongCommandLines(t *testing.T) {
	s := newShell(t, nil)
	s.fails("", 2, "usage: gocl COMMAND")
	s.fails("divices", 2, `unknown command "divices"`)
	s.fails("devices now", 2, `unexpected argument "now"`, "gocl help devices")
	s.fails("check", 2, "name a .cl file")
	s.fails("run a.cl -nope", 2, "-nope")
	s.fails("run a.cl -o", 2, "needs an argument")
	s.fails("run a.cl -grid 4x0", 2, `"4x0" is not a size`)
	s.fails("doctor -timeout 0", 2, "must be positive")
	s.fails("cache clean", 2, `"clear"`)
}
