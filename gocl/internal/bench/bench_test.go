package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	exitIfChild()
	os.Exit(m.Run())
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	var output strings.Builder
	if err := command(args, &output, io.Discard); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

// measured runs the benchmark as briefly as it can be run.
func measured(t *testing.T, args ...string) (r report) {
	t.Helper()
	defer func(usual time.Duration) { sampleTime = usual }(sampleTime)
	sampleTime = 0
	path := filepath.Join(t.TempDir(), "run.json")
	run(t, append(args, "-time=0", "-python=", "-json", path)...)
	if err := json.Unmarshal(must(os.ReadFile(path)), &r); err != nil {
		t.Fatal(err)
	}
	for _, res := range r.Results {
		if res.Gocl <= 0 || res.Plain+res.Reference <= 0 && res.Name != "isolated-recovery" {
			t.Errorf("%s was not measured: %+v", res.Name, res)
		}
	}
	return r
}

func TestEveryMainRowRuns(t *testing.T) {
	if got, want := len(measured(t, "-shrink=65536").Results), len(mainTrials()); got != want {
		t.Errorf("%d rows, want %d", got, want)
	}
}

func TestEveryWideRowRunsAndTheWorstComesFirst(t *testing.T) {
	results := measured(t, "-wide", "-run=/7$").Results
	if least := 10*(len(wideJobs)-1) + 4*len(wideTransfers); len(results) < least {
		t.Fatalf("%d rows, want %d or more", len(results), least)
	}
	for i, res := range results[1:] {
		if res.speedup() < results[i].speedup() {
			t.Errorf("%s comes after the better %s", res.Name, results[i].Name)
		}
	}
}

func TestEveryGrowthRowRuns(t *testing.T) {
	if got, want := strings.Count(run(t, "-growth", "-shrink=65536", "-time=0"), "× |"), len(growers()); got != want {
		t.Errorf("%d rows, want %d", got, want)
	}
}

func TestAWrongResultFailsTheRow(t *testing.T) {
	in := randomFloats(3)
	echo := func(in []float32) ([]float32, error) { return in, nil }
	if err := measure([]*contender{squaring("echo", echo, always(in))}, 0); err == nil {
		t.Error("an input passed for its squares")
	}
}

func TestTargets(t *testing.T) {
	r := result{Gocl: 20 * microsecond, Plain: 50 * microsecond, Reference: 15 * microsecond}
	for _, c := range []struct {
		goal target
		met  bool
	}{
		{timesPlain(2), true}, {timesPlain(3), false},
		{atMost(21 * microsecond), true}, {atMost(17 * microsecond), false},
		{withinReference(2), true}, {withinReference(1.2), false},
	} {
		if text, met := c.goal(r); met != c.met {
			t.Errorf("%s: met is %v", text, met)
		}
	}
}

func TestTableAndChartKeepNamesAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	check(os.WriteFile(path, must(json.Marshal(report{Device: "<GPU> & co", Results: []result{
		{Title: "a|b", Gocl: 12.34 * microsecond, Plain: 1.5 * millisecond, Target: "2× plain", Met: true},
	}})), 0o600))

	const row = `| a\|b | 12.3 µs | 1.5 ms | 122× | 0 | 2× plain | yes |`
	if table := run(t, "-markdown", path); !strings.Contains(table, row) {
		t.Errorf("no row %s in\n%s", row, table)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	check(xml.Unmarshal([]byte(run(t, "-svg", path)), &svg))
	if texts := strings.Join(svg.Texts, "\n"); !strings.Contains(texts, "<GPU> & co") || !strings.Contains(texts, "122×") {
		t.Errorf("the chart says:\n%s", texts)
	}
	if err := command([]string{"-svg", path + ".missing"}, io.Discard, io.Discard); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}
