package gocl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A modelDevice is a device on a simulated clock.
type modelDevice struct {
	rate, latency float64
	sharesMemory  bool
	crowded       float64 // slows it by this factor when it has company
	hangsAt       float64 // seconds into each job, if not zero
	failsAt       float64
}

func (m modelDevice) alone(rows int) float64 { return m.latency + float64(rows)/m.rate }

// simulateJob runs a job as Group.Run would, checks that each row is done once, and returns the job's seconds.
func simulateJob(t *testing.T, h *history, models []modelDevice, rows int) (now float64) {
	t.Helper()
	members := make([]pace, len(models))
	for i, m := range models {
		members[i] = pace{sharesMemory: m.sharesMemory, capacity: rows}
	}
	lineUp, par := h.prepare(members, 1)
	s, ends := newSchedule(rows, 256, members, par), make([]float64, len(models))
	var done []rowSpan
	for steps := 0; len(s.pending) > 0 || s.anyBusy(); steps++ {
		next := -1
		for i, m := range models {
			if shard := s.assign(i, now); shard != nil {
				if ends[i] = now + m.alone(shard.length); lineUp == everyone {
					ends[i] = now + m.alone(shard.length)*max(m.crowded, 1)
				}
				if m.hangsAt > 0 && ends[i] > m.hangsAt {
					ends[i] = math.Inf(1)
				}
			}
			if members[i].busy != nil && (next < 0 || ends[i] < ends[next]) {
				next = i
			}
		}
		if next < 0 || steps > 10_000 {
			t.Fatalf("stuck at %g s with %v pending", now, s.pending)
		}
		if late, at := s.nextRecall(now); late >= 0 && at < ends[next] {
			now, members[late].busy.recalled = max(now, at), true
			s.returned(late, now, false)
		} else if now = ends[next]; models[next].failsAt > 0 && now > models[next].failsAt {
			s.returned(next, now, false)
		} else {
			done = append(done, members[next].busy.rowSpan)
			s.finished(next, now)
		}
	}
	slices.SortFunc(done, func(a, b rowSpan) int { return a.start - b.start })
	covered := 0
	for _, shard := range done {
		if shard.start != covered || shard.start%256 != 0 {
			t.Fatalf("shards %v do not tile the job", done)
		}
		covered += shard.length
	}
	if covered != rows {
		t.Fatalf("%d rows of %d are done", covered, rows)
	}
	h.learn(lineUp, members, rows, 1, now)
	return now
}

func TestGroupPace(t *testing.T) {
	const rows = 50_000_001
	fast := modelDevice{rate: 1e8, latency: 1e-4}
	for name, c := range map[string]struct {
		other modelDevice
		most  float64 // of the fast member's time alone
	}{
		"an equal halves the time":  {fast, 0.55},
		"a slow one still helps":    {modelDevice{rate: 2e7, latency: 1e-4, sharesMemory: true}, 0.9},
		"a crawler is left behind":  {modelDevice{rate: 10, latency: 1e-4, sharesMemory: true}, 1.02},
		"a distant one helps":       {modelDevice{rate: 1e8, latency: 0.03}, 0.75},
		"one too distant is no use": {modelDevice{rate: 1e9, latency: 2}, 1.02},
		"one that hangs":            {modelDevice{rate: 1e8, latency: 1e-4, hangsAt: 0.1}, 1.02},
		"the leader hangs":          {modelDevice{rate: 3e8, latency: 1e-4, hangsAt: 0.05}, 1.35},
		"the leader fails":          {modelDevice{rate: 3e8, latency: 1e-4, failsAt: 0.05}, 1.02},
	} {
		t.Run(name, func(t *testing.T) {
			for _, models := range [][]modelDevice{{fast, c.other}, {c.other, fast}} {
				h := newHistory(2)
				for job := range firstTries {
					if ratio := simulateJob(t, h, models, rows) / fast.alone(rows); ratio > c.most {
						t.Errorf("job %d took %.2f of the time alone, want %g at most", job, ratio, c.most)
					}
				}
			}
		})
	}
}

func TestGroupKeepsUpWithItsBestMemberWhateverTheMembers(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	for range 300 {
		rows, models, best := int(between(1e7, 1e9)), make([]modelDevice, 2+random.IntN(3)), math.Inf(1)
		for i := range models {
			models[i] = modelDevice{
				rate: between(1e6, 1e9), latency: between(1e-5, 2e-4), sharesMemory: random.IntN(2) == 0,
				crowded: between(1, float64(len(models)+1)),
			}
			best = min(best, models[i].alone(rows))
		}
		h, total := newHistory(len(models)), 0.0
		for range firstTries * (len(models) + 1) {
			simulateJob(t, h, models, rows)
		}
		for range 40 {
			total += simulateJob(t, h, models, rows)
		}
		if ratio := total / 40 / best; ratio > 1.1 {
			t.Errorf("%d rows on %+v: %.2f of the best member's time", rows, models, ratio)
		}
	}
}

func TestGroupFindsABestMemberThatItsCompanyStarves(t *testing.T) {
	const rows = 1 << 26
	h := newHistory(2)
	models := []modelDevice{{rate: 8e9, latency: 3e-5, sharesMemory: true, crowded: 200}, {rate: 4e9, latency: 5e-4}}
	for range 3 * firstTries {
		simulateJob(t, h, models, rows)
	}
	if took := simulateJob(t, h, models, rows); took > 1.1*models[0].alone(rows) {
		t.Errorf("%g s, and %g s for member 0 alone", took, models[0].alone(rows))
	}
}

func TestGroupNoticesThatTheJobChanged(t *testing.T) {
	const rows = 1 << 26
	heavy := []modelDevice{{rate: 1e6, latency: 3e-5, sharesMemory: true}, {rate: 1e8, latency: 1e-4}}
	for best, c := range []struct{ cpuRate, most float64 }{{8e9, heavy[0].alone(rows) / 4}, {3e9, 1.5 * heavy[1].alone(rows)}} {
		h := newHistory(2)
		light := []modelDevice{{rate: c.cpuRate, latency: 3e-5, sharesMemory: true, crowded: 3}, {rate: 4e9, latency: 1e-4, crowded: 2}}
		for range 7 {
			simulateJob(t, h, light, rows)
		}
		if lineUp := h.lineUp(); lineUp != best {
			t.Fatalf("line-up %d for a job that member %d does best alone", lineUp, best)
		}
		if took := simulateJob(t, h, heavy, rows); took > c.most {
			t.Errorf("after member %d ran alone, the heavy job took %g s", best, took)
		}
		if took := simulateJob(t, h, heavy, rows); took > 1.1*heavy[1].alone(rows) {
			t.Errorf("the second heavy job took %g s", took)
		}
	}
}
