//go:build conformance

package conformance

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"sync/atomic"
	"testing"

	"github.com/gocl/gocl/gocl"
)

var (
	generated = flag.Int("generated", 0, "also run this many of the generated programs; -1 for all")
	seed      = flag.Uint64("seed", 1, "chooses the sample of generated programs")
)

// quick covers each kind of argument and grid with programs that have few kernels.
var quick = []string{
	"tests/cl/program/execute/attributes.cl",
	"tests/cl/program/execute/builtin/atomic/atomic_add-local.cl",
	"tests/cl/program/execute/calls-struct.cl",
	"tests/cl/program/execute/constant-load.cl",
	"tests/cl/program/execute/get-local-id.cl",
	"tests/cl/program/execute/global-offset.cl",
	"tests/cl/program/execute/image-attributes.cl",
	"tests/cl/program/execute/image-write-2d.cl",
	"tests/cl/program/execute/local-memory.cl",
	"tests/cl/program/execute/reference.cl",
	"tests/cl/program/execute/sampler.cl",
	"tests/cl/program/execute/scalar-load-char.program_test",
	"tests/cl/program/execute/vector-load-int4.cl",
	"tests/cl/program/build/macro-definitions-with-values.cl",
	"tests/cl/program/build/fail/increment-float.cl",
}

type tally struct{ passed, failed, notApplicable, failedUnderPiglit atomic.Int64 }

func TestPiglit(t *testing.T) {
	device, plain := open(t, "0"), open(t, "1")
	suite, err := fetchPiglit(device.Info())
	if err != nil {
		t.Fatal(err)
	}
	paths := quick
	if !testing.Short() {
		sample := programsIn(t, suite, "generated_tests/cl")
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
		if *generated >= 0 {
			sample = sample[:min(*generated, len(sample))]
		}
		paths = append(programsIn(t, suite, "tests/cl/program"), sample...)
	}

	var count tally
	var programs atomic.Int64
	t.Run("programs", func(t *testing.T) {
		for _, file := range paths {
			t.Run(path.Base(file), func(t *testing.T) {
				t.Parallel()
				programs.Add(1)
				testProgram(t, device, plain, suite, file, &count)
			})
		}
	})
	fmt.Printf("piglit on %s, %d programs: %d cases passed, %d failed, %d not applicable, %d fail under piglit's runner\n",
		device.Info().Name, programs.Load(), count.passed.Load(), count.failed.Load(), count.notApplicable.Load(),
		count.failedUnderPiglit.Load())
	if count.passed.Load() == 0 {
		t.Error("no case passed")
	}
}

// open takes the value of the switch that turns every fact and fast path off.
func open(t *testing.T, plain string) *gocl.Device {
	t.Setenv("GOCL_TEST_PLAIN", plain)
	device, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	return device
}

func programsIn(t *testing.T, suite *piglit, folder string) (paths []string) {
	err := fs.WalkDir(os.DirFS(suite.root), folder, func(file string, _ fs.DirEntry, err error) error {
		if extension := path.Ext(file); extension == ".cl" || extension == ".program_test" {
			paths = append(paths, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// testProgram runs only the cases that piglit's runner passes: the others may crash the driver.
func testProgram(t *testing.T, device, plainDevice *gocl.Device, suite *piglit, file string, count *tally) {
	p, err := suite.load(file)
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := suite.baseline(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	fast, plain := &side{device: device}, &side{device: plainDevice}
	defer fast.close()
	defer plain.close()
	for i := range max(len(p.cases), 1) {
		switch theirs.verdict(i) {
		case "pass":
		case "skip":
			count.notApplicable.Add(1)
			continue
		default:
			count.failedUnderPiglit.Add(1)
			continue
		}
		if err := runOnBoth(t.Context(), fast, plain, p, theirs.options, i); err != nil {
			t.Error(err)
			count.failed.Add(1)
		} else {
			count.passed.Add(1)
		}
	}
}
