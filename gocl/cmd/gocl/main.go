// Gocl lists OpenCL devices, checks and runs kernels, and generates typed Go for them.
// Run "gocl help" for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gocl/gocl/gocl/internal/child"
)

type command struct {
	name, arguments, summary string
	help                     string // what follows the usage line
	// setUp declares the command's flags and returns what runs once they are parsed.
	setUp func(flags *flag.FlagSet) action
}

type action func(ctx context.Context, args []string) error

var commands = []command{devicesCommand, doctorCommand, checkCommand, runCommand, genCommand, cacheCommand, versionCommand}

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported is a failure whose explanation is already printed.
var errReported = errors.New("failed")

func main() {
	child.Serve()
	os.Exit(dispatch(os.Args[1:]))
}

// dispatch gives the exit code: 1 for a failure, 2 for a wrong command line.
func dispatch(args []string) int {
	if len(args) == 0 {
		printOverview(os.Stderr)
		return 2
	}
	if word := strings.TrimLeft(args[0], "-"); word == "help" || word == "h" {
		if len(args) == 1 {
			printOverview(os.Stdout)
			return 0
		}
		args = []string{args[1], "-h"}
	}
	if args[0] == "-version" || args[0] == "--version" {
		args[0] = "version"
	}
	for _, c := range commands {
		if c.name == args[0] {
			return c.exitCode(c.run(args[1:]))
		}
	}
	fmt.Fprintf(os.Stderr, "gocl: unknown command %q\nRun 'gocl help' for usage.\n", args[0])
	return 2
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "Gocl lists OpenCL devices, checks and runs kernels, and generates typed Go for them.\n\n"+
		"usage: gocl COMMAND [flags] [arguments]\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-9s%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nRun 'gocl help COMMAND' for its flags and examples.\n")
}

func (c command) run(args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.setUp(flags)
	args, err := parseAnywhere(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Printf("usage: %s\n%s\nFlags:\n", strings.TrimSpace("gocl "+c.name+" [flags] "+c.arguments), c.help)
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError{err}
	case c.arguments == "" && len(args) > 0:
		return usagef("unexpected argument %q", args[0])
	case strings.HasPrefix(c.arguments, "FILE") && len(args) == 0:
		return usagef("name a .cl file")
	}
	return act(context.Background(), args)
}

func (c command) exitCode(err error) int {
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintf(os.Stderr, "gocl %s: %s\n", c.name, message(err))
	}
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "Run 'gocl help %s' for usage.\n", c.name)
		return 2
	}
	return 1
}

// message is an error's text without the library's prefix.
func message(err error) string { return strings.TrimPrefix(err.Error(), "gocl: ") }
