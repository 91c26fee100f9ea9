package gocl

import "math"

const (
	everyone      = -1   // the line-up in which all members play
	firstTries    = 2    // of a line-up, before its time is believed
	retryShare    = 0.02 // of a group's time may be lost on checking that a slower line-up is still slower
	retryInterval = 8    // jobs, at least, between two such checks
)

// A lineUpRecord is how a line-up has done.
type lineUpRecord struct {
	cost  float64 // seconds a work-item
	tries int
	since int // jobs since it last ran
}

// A history remembers jobs of one size. Members that compete for the host's cores or memory can be slower
// together than one of them is alone, which no member's own rate shows. So a repeated job tries each likely
// member alone, and keeps to the line-up that was fastest.
type history struct {
	rates   []float64 // of each member, in work-items a second
	failed  []bool
	records []lineUpRecord // everyone's, then each member's alone
}

func newHistory(members int) *history {
	return &history{make([]float64, members), make([]bool, members), make([]lineUpRecord, members+1)}
}

// lineUp chooses the member that runs the next job alone, or everyone.
func (h *history) lineUp() int {
	if h.records[0].tries < firstTries || len(h.rates) == 1 {
		return everyone
	}
	best, least := everyone, h.records[0].cost
	for member, alone := range h.records[1:] {
		if !h.failed[member] && alone.tries > 0 && alone.cost < least {
			best, least = member, alone.cost
		}
	}
	for member, alone := range h.records[1:] {
		// At best, a member that has the host to itself is about as many times faster as there are members.
		likely := h.rates[member] == 0 || h.rates[member]*float64(len(h.rates)+1)*least > 1
		if !h.failed[member] && alone.tries < firstTries && likely && alone.cost < surprise*least {
			return member
		}
	}
	for i, other := range h.records {
		affordable := float64(other.since)*least*retryShare > other.cost-least
		if other.tries > 0 && other.since >= retryInterval && affordable {
			return i - 1
		}
	}
	return best
}

// prepare tells the members' paces what is known, and returns the line-up.
func (h *history) prepare(members []pace, rowItems float64) (lineUp int) {
	lineUp = h.lineUp()
	for i := range members {
		members[i].rate = h.rates[i] / rowItems
		members[i].benched = lineUp != everyone && lineUp != i
	}
	return lineUp
}

// learn takes in a finished job.
func (h *history) learn(lineUp int, members []pace, rows int, rowItems float64, seconds float64) {
	for i, m := range members {
		if rate := max(m.peak, m.rate); !m.benched {
			h.rates[i], h.failed[i] = rate*rowItems, m.failed
		}
	}
	cost, r := seconds/(float64(rows)*rowItems), &h.records[lineUp+1]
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
