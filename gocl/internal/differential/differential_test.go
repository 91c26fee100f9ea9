package differential

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"os"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

var (
	seed  = flag.Uint64("seed", 1, "chooses the kernels and the calls")
	first = flag.Int("first", 0, "the number of the first case")
	cases = flag.Int("cases", 40*callsPerKernel, "how many calls to make")

	images       = flag.Bool("child.images", false, "tells a child process that the device has images")
	noBreakSpace = flag.Bool("child.nbsp", false, "tells a child process that the compiler takes U+00A0")
)

// After this many reports, the rest get a line and not their source.
const mostListings = 10

func TestFastPathsMatchPlainPath(t *testing.T) {
	if process.IsChild() {
		runSide(t)
		return
	}
	if os.Getenv("GOCL_CACHE") == "" {
		t.Setenv("GOCL_CACHE", "off") // These programs would push the user's own out.
	}
	device, f := probe(t)
	fast, plain := startChild(t, "fast", "0", f), startChild(t, "plain", "1", f)

	var ran, refused, differed int
	kernels, programs, faulty := map[string]bool{}, map[string]bool{}, map[string]bool{}
	reported := map[string]bool{}
	defer func() {
		fmt.Printf("seed %d on %s: %d cases, %d kernels, %d programs; %d refused on both sides; %d differed, in %d kernels\n",
			*seed, device, ran, len(kernels), len(programs), refused, differed, len(faulty))
	}()
	for number, k := range allCases(f) {
		got, fastErr := fast.next()
		want, plainErr := plain.next()
		if err := errors.Join(fastErr, plainErr); err != nil {
			t.Fatalf("%s\n%s", heading(number, k, err.Error()), listing(number, k))
		}
		ran++
		kernels[k.name], programs[k.source] = true, true
		fault := compare(got, want)
		if fault == "" {
			if got.Refusal != "" {
				refused++
			}
			continue
		}
		differed++
		faulty[k.name] = true
		// One report for each kernel and kind of fault.
		if key := fmt.Sprint(k.name, got.Breach != "", got.Refusal != want.Refusal); !reported[key] {
			report := heading(number, k, fault)
			if reported[key] = true; len(reported) <= mostListings {
				report += "\n" + listing(number, k)
			}
			t.Error(report)
		}
	}
	for _, c := range []*child{fast, plain} {
		if _, err := c.next(); !errors.Is(err, errFinished) {
			t.Error("after the last case: ", err)
		}
	}
	if refused > 10+ran/5 {
		t.Errorf("%d of %d calls were refused, so little was compared", refused, ran)
	}
}

// allCases gives the number and the kernel of each case that the flags ask for.
func allCases(f features) iter.Seq2[int, *kernel] {
	return func(yield func(int, *kernel) bool) {
		var kernels [2]*kernel
		for number := *first; number < *first+*cases; number++ {
			if number == *first || number%(2*callsPerKernel) == 0 {
				kernels = generatePair(number/(2*callsPerKernel), f)
			}
			if !yield(number, kernels[number/callsPerKernel%2]) {
				return
			}
		}
	}
}

func probe(t *testing.T) (device string, f features) {
	dev, err := gocl.Open()
	must(t, err)
	defer dev.Close()
	program, err := dev.Build(t.Context(), "kernel void k(global int* p) {\u00a0p[0]\u00a0=\u00a01; }")
	if err == nil {
		must(t, program.Close())
	}
	return dev.Info().Name, features{images: dev.Info().Images, noBreakSpace: err == nil}
}

// compare says what is wrong with a case, or nothing.
func compare(fast, plain outcome) string {
	switch {
	case fast.Breach != "":
		return "on the fast side, " + fast.Breach
	case plain.Breach != "":
		return "on the plain side, " + plain.Breach
	case fast.Refusal != plain.Refusal:
		return fmt.Sprintf("the fast side's error is %q, and the plain side's %q", fast.Refusal, plain.Refusal)
	}
	for i, got := range fast.Memories {
		want := plain.Memories[i]
		if got.Digest == want.Digest {
			continue
		}
		for at := range min(len(got.Bytes), len(want.Bytes)) {
			if got.Bytes[at] != want.Bytes[at] {
				at &^= 15
				return fmt.Sprintf("%s differs: from byte %d, the fast side has % .16x and the plain side % .16x",
					got.Name, at, got.Bytes[at:], want.Bytes[at:])
			}
		}
		return got.Name + " differs"
	}
	return ""
}

func heading(number int, k *kernel, fault string) string {
	return fmt.Sprintf("-seed %d -first %d -cases 1 (tricks: %q): %s", *seed, number, k.tricks, fault)
}

var showInvisible = strings.NewReplacer("\r", "<CR>", "\f", "<FF>", "\v", "<VT>", "\u00a0", "<NBSP>", "\ufeff", "<BOM>")

func listing(number int, k *kernel) string {
	return fmt.Sprintf("%v\n%s", generateCall(number, k), showInvisible.Replace(k.source))
}
