package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestMain(m *testing.M) {
	exitIfChild()
	sampleTime = 0
	os.Exit(m.Run())
}

func run(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	if err := try(func() { command(args, &out, &log) }); err != nil {
		t.Fatal(err, "\n", log.String())
	}
	return out.String(), log.String()
}

// measured runs the benchmark as briefly as it can be run. A peer may be missing, but must not fail.
func measured(t *testing.T, args ...string) []result {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.json")
	_, stderr := run(t, append(args, "-time=0", "-shrink=65536", "-json", path)...)
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "bench: ") && !strings.HasPrefix(line, "bench: no ") {
			t.Error(line)
		}
	}
	return readReport(path).Results
}

func TestEveryRowRuns(t *testing.T) {
	if got, want := len(measured(t)), len(mainTrials()); got != want {
		t.Errorf("%d main rows, want %d", got, want)
	}
	if results := measured(t, "-growth"); len(results) != len(growthTrials()) || results[1].Reference != results[0].Gocl {
		t.Errorf("growth gave %+v", results)
	}
	measured(t, "-algo")
	measured(t, "-algo", "-wide", "-run=/1000/|uint64")
}

func TestEveryWideRowRunsAndTheWorstComesFirst(t *testing.T) {
	results := measured(t, "-wide", "-run=/7$")
	if least := 10*(len(wideJobs)-1) + 4*len(wideTransfers); len(results) < least {
		t.Fatalf("%d rows, want %d or more", len(results), least)
	}
	for i, res := range results[1:] {
		if res.speedup() == 0 || res.speedup() < results[i].speedup() {
			t.Errorf("%s comes after the better %s", res.Name, results[i].Name)
		}
	}
}

func TestAMissingPeerCostsOneLine(t *testing.T) {
	stdout, stderr := run(t, "-algo", "-run=^sum/5000$", "-time=0", "-python=no-such-python", "-clblast=no-such-library")
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	if !strings.Contains(stdout, "sum/5000") || !strings.HasPrefix(lines[0], "bench: no CLBlast") || !strings.HasPrefix(lines[1], "bench: no NumPy") {
		t.Errorf("stdout:\n%s\nstderr:\n%s", stdout, stderr)
	}
}

func TestAWrongResultFailsOnlyItsContender(t *testing.T) {
	wrong := squaring("echo", slices.Clone, []float32{2})
	right := squaring("square", func([]float32) []float32 { return []float32{4} }, []float32{2})
	if measure([]*contender{wrong, right}, 0); wrong.err == nil || right.err != nil || len(right.samples) != minSamples {
		t.Errorf("wrong: %+v, right: %+v", wrong, right)
	}
}

func TestEveryAlgoCheckCanFail(t *testing.T) {
	b := &bench{device: must(gocl.Open())}
	keep(b, b.device)
	defer b.cleanUp(0)
	for _, c := range flatCases[float32](5000) {
		p := c.pose(b, false)
		if p.spoil(); try(p.verify) == nil {
			t.Errorf("%s passed without a call", c.name)
		}
	}
}

func TestTargets(t *testing.T) {
	r := result{Gocl: 20 * microsecond, Peers: map[string]float64{"plain": 50 * microsecond}, Reference: 15 * microsecond}
	for _, pair := range [][2]target{
		{timesPlain(2), timesPlain(3)}, {atMost(21 * microsecond), atMost(17 * microsecond)}, {withinReference(2), withinReference(1.2)},
	} {
		for i, goal := range pair {
			if text, met := goal(r); met != (i == 0) {
				t.Errorf("%s: met is %v", text, met)
			}
		}
	}
}

func TestTableAndChartKeepNamesAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	check(os.WriteFile(path, must(json.Marshal(report{Machine: "<GPU> & co", Peers: []string{"plain", "absent"}, Results: []result{
		{Title: "a|b", Gocl: 12.34 * microsecond, Peers: map[string]float64{"plain": 1.5 * millisecond}, Target: "2× plain", Met: true},
	}})), 0o600))

	const row = `| a\|b | 12.3 µs | 1.5 ms | 122× | 0 |` + "\n"
	if table, _ := run(t, "-markdown", path); !strings.HasSuffix(table, row) {
		t.Errorf("no row %s in\n%s", row, table)
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	text, _ := run(t, "-svg", path)
	check(xml.Unmarshal([]byte(text), &svg))
	if !slices.Contains(svg.Texts, "<GPU> & co") || !slices.Contains(svg.Texts, "a|b") {
		t.Errorf("the chart says %q", svg.Texts)
	}
}

func TestAlgoTablesJoinLengths(t *testing.T) {
	var got strings.Builder
	writeMarkdown(&got, report{Algo: true, Peers: []string{"CLBlast", "NumPy"}, Results: []result{
		{Title: "Sum", Length: 5, Gocl: 1, Peers: map[string]float64{"NumPy": 2}}, {Title: "Sum", Length: 7000, Gocl: 3},
		{Title: "Product", Gocl: 4, Peers: map[string]float64{"CLBlast": 5}},
	}})
	const want = "\n\n| 5 / 7,000 elements | gocl | NumPy |\n| --- | --: | --: |\n| Sum | 1 s / 3 s | 2 s / – |\n" +
		"\n| Case | gocl | CLBlast |\n| --- | --: | --: |\n| Product | 4 s | 5 s |\n"
	if got.String() != want {
		t.Errorf("got%swant%s", &got, want)
	}
}
