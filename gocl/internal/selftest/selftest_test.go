package selftest

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/child"
)

// faultVariable holds "old|new": a change to the kernels on the fast paths, as a faulty driver might make.
const faultVariable = "GOCL_TEST_FAULT"

func TestMain(m *testing.M) {
	if old, wrong, found := strings.Cut(os.Getenv(faultVariable), "|"); found && os.Getenv("GOCL_TEST_PLAIN") != "1" {
		bufferSource = strings.Replace(bufferSource, old, wrong, 1)
	}
	checks = append(checks,
		check{"crash", func(*trial) { panic("in the driver") }},
		check{"exit", func(*trial) { os.Exit(0) }},
		check{"hang", func(*trial) { time.Sleep(time.Hour) }},
		check{"lack", func(*trial) { require(false, "abacus") }},
		check{"refusal", func(*trial) { must(gocl.ErrUnsupported) }},
	)
	child.Serve()
	m.Run()
}

func defaultDevice(t *testing.T) gocl.DeviceInfo {
	t.Helper()
	dev, err := gocl.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	return dev.Info()
}

// expect takes each check's name, and how its outcomes on the plain and the fast paths begin.
func expect(t *testing.T, limit time.Duration, rows ...[3]string) {
	t.Helper()
	results, err := run(t.Context(), defaultDevice(t), limit, tabulate(len(rows), func(i int) string { return rows[i][0] }))
	if err != nil || len(results) != len(rows) {
		t.Fatal(results, err)
	}
	for i, result := range results {
		for side, outcome := range []Outcome{result.Plain, result.Fast} {
			if got, want := string(outcome.Status)+" "+outcome.Detail, rows[i][1+side]; !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %q, want %q", result.Check, got, want)
			}
		}
		if result.Failed() != strings.HasPrefix(rows[i][2], "failed") {
			t.Errorf("%s: Failed is %v", result.Check, result.Failed())
		}
	}
}

func TestOneWrongElementIsCaught(t *testing.T) {
	t.Setenv(faultVariable, "* 3 + b[i]|* 3 + b[i] + (i == 100002)")
	expect(t, time.Hour,
		[3]string{firstKernel, "ok", "ok"},
		[3]string{"prime lengths", "ok", "failed a launch that may be split of 100003: 1 of 100003 elements are wrong; element 100002 "},
		[3]string{"fills", "ok", "ok"},
	)
}

func TestNothingRunsWithoutACompiler(t *testing.T) {
	t.Setenv(faultVariable, "kernel void|#error broken\nkernel void")
	results, err := run(t.Context(), defaultDevice(t), time.Hour, []string{firstKernel, "fills"})
	if err != nil || !strings.Contains(results[0].Fast.Detail, "broken") || !results[0].Failed() ||
		results[1].Plain.Status != Passed || results[1].Fast.Status != NotRun {
		t.Error(results, err)
	}
}

func TestADeathIsThatChecksFailure(t *testing.T) {
	both := func(name, outcome string) [3]string { return [3]string{name, outcome, outcome} }
	expect(t, time.Hour,
		both("lack", "unsupported the device has no abacus"),
		both("crash", "failed crashed: exit status 2\npanic: in the driver"),
		both("exit", "failed exited without an answer"),
		both("refusal", "failed unsupported"),
		both("zeroed buffers", "ok"),
	)
	expect(t, time.Millisecond, both("hang", "failed hung"))
}
