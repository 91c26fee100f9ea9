package gocl

import (
	"math"
	"slices"
)

const (
	everyone      = -1   // the line-up in which all members play
	firstTries    = 2    // of a line-up, before its time is believed
	retryShare    = 0.02 // of a group's time may be lost on checking that slower line-ups are still slower
	mostExcused   = 5    // seconds
	retryInterval = 8    // jobs, at least, between two such checks
)

// A lineUpRecord is how a line-up has done.
type lineUpRecord struct {
	cost  float64 // seconds a work-item
	tries int
	since int // jobs since it last ran
}

// A history remembers jobs of one size. Members that compete for the host's cores or memory can be slower
// together than one of them is alone, which no member's own rate shows. So a repeated job tries each
// member alone, and keeps to the line-up that was fastest.
type history struct {
	rates          []float64 // of each member, in work-items a second
	failed, proven []bool
	records        []lineUpRecord // everyone's, then each member's alone
	excused        float64        // seconds of jobs that were not learned from
}

func newHistory(members int) *history {
	return &history{make([]float64, members), make([]bool, members), make([]bool, members), make([]lineUpRecord, members+1), 0}
}

// best gives the fastest line-up so far, and its cost.
func (h *history) best() (lineUp int, cost float64) {
	lineUp, cost = everyone, h.records[0].cost
	for member, alone := range h.records[1:] {
		if !h.failed[member] && alone.tries > 0 && alone.cost < cost {
			lineUp, cost = member, alone.cost
		}
	}
	return lineUp, cost
}

// lineUp chooses the member that runs the next job alone, or everyone. A try costs little, since the
// schedule calls the others back once the member proves slow.
func (h *history) lineUp() int {
	if h.records[0].tries < firstTries || len(h.rates) == 1 {
		return everyone
	}
	for member, alone := range h.records[1:] {
		if !h.failed[member] && alone.tries < firstTries {
			return member
		}
	}
	best, least := h.best()
	for i, other := range h.records {
		affordable := float64(other.since)*least*retryShare/float64(len(h.rates)) > other.cost-least
		if other.tries > 0 && other.since >= retryInterval && affordable {
			return i - 1
		}
	}
	return best
}

// prepare tells the members' paces what is known, and returns the line-up and the rows a second to expect.
func (h *history) prepare(members []pace, rowItems float64) (lineUp int, par float64) {
	lineUp = h.lineUp()
	if _, cost := h.best(); cost > 0 {
		par = 1 / (cost * rowItems)
	}
	for i := range members {
		members[i].rate, members[i].proven = h.rates[i]/rowItems, h.proven[i]
		members[i].benched = lineUp != everyone && lineUp != i
	}
	return lineUp, par
}

// excuse reports whether a job during which a driver compiled should be forgotten, as it says nothing of
// the members' speed. A member that never stops compiling is slow all the same.
func (h *history) excuse(seconds float64) bool {
	h.excused += seconds
	return h.excused < mostExcused
}

// learn takes in a finished job.
func (h *history) learn(lineUp int, members []pace, rows int, rowItems float64, seconds float64) {
	for i, m := range members {
		if rate := max(m.peak, m.rate); !m.benched {
			h.rates[i], h.failed[i], h.proven[i] = rate*rowItems, m.failed, m.proven
		}
	}
	cost, r := seconds/(float64(rows)*rowItems), &h.records[lineUp+1]
	if _, least := h.best(); lineUp != everyone && !slices.ContainsFunc(members, func(m pace) bool { return m.benched }) {
		cost = max(cost, 2*least) // the member needed help, so the time is not its own
	}
	if r.since == 0 && r.tries >= firstTries && math.Abs(math.Log(cost/r.cost)) > math.Log(surprise) {
		clear(h.records)
		return
	}
	if r.tries > 0 {
		cost = min(cost, 1.1*r.cost) // one slow run is most likely noise
	}
	for i := range h.records {
		h.records[i].since++
	}
	*r = lineUpRecord{cost: cost, tries: r.tries + 1}
}
