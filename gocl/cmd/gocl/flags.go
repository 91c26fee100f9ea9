package main

import (
	"flag"
	"os"
	"regexp"
	"strings"
)

var (
	negativeNumber = regexp.MustCompile(`(?i)^-([\d.]|inf\b)`)
	attachedValue  = regexp.MustCompile(`^-[DI][^=]`) // -DN=4, as C compilers take it
)

// parseAnywhere takes flags after other arguments too, and returns the others. A negative number is no flag.
func parseAnywhere(flags *flag.FlagSet, args []string) (others []string, err error) {
	var options []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(others, args[i+1:]...), flags.Parse(options)
		case len(arg) < 2 || arg[0] != '-' || negativeNumber.MatchString(arg):
			others = append(others, arg)
		case attachedValue.MatchString(arg):
			options = append(options, arg[:2], arg[2:])
		case takesValue(flags.Lookup(strings.TrimLeft(arg, "-"))) && i+1 < len(args):
			i++
			options = append(options, arg, args[i])
		default:
			options = append(options, arg)
		}
	}
	return others, flags.Parse(options)
}

func takesValue(f *flag.Flag) bool {
	if f == nil {
		return false
	}
	valueName, _ := flag.UnquoteUsage(f)
	return valueName != ""
}

func jsonFlag(flags *flag.FlagSet) *bool { return flags.Bool("json", false, "print JSON") }

func deviceFlag(flags *flag.FlagSet) {
	flags.Func("device", "use this `device`: gpu, cpu, an index such as 1:0, or part of a name (default $GOCL_DEVICE)",
		func(choice string) error { return os.Setenv("GOCL_DEVICE", choice) })
}
