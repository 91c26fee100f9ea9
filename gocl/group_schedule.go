package gocl

import "slices"

const (
	probeFraction   = 1024 // a member of unknown speed starts on this fraction of the job
	shardGrowth     = 16   // a shard is at most this many times its member's last
	minShardSeconds = 1e-3
	maxShardSeconds = 0.25 // keeps progress and cancellation lively, where a member's latency allows
	surprise        = 3    // a change of speed by this factor means that the job is not what it was
)

// A rowSpan is some rows of a group's job.
type rowSpan struct{ start, length int }

// An assignment is a shard in a member's hands. Times are seconds since the job began.
type assignment struct {
	rowSpan
	began, due float64
	inPlace    bool // it is never recalled, so a CPU may write the caller's memory unless the job can be cancelled
	recalled   bool
}

// A pace is what the schedule knows of a member.
type pace struct {
	sharesMemory bool
	capacity     int     // rows that fit its memory
	rate         float64 // rows a second; zero if unknown
	peak         float64 // the best rate in this job
	latency      float64 // seconds of its quickest shard
	last, limit  int     // rows of its last shard, and the most for its next
	benched      bool    // sits the job out unless something unexpected happens
	proven       bool    // its last shard, in this job or an earlier one, was done
	failed       bool
	busy         *assignment
}

// A schedule deals out a job's rows so that all members finish together. It touches no device or clock.
type schedule struct {
	members []pace
	rows    int
	granule int     // shards start on its multiples
	par     float64 // rows a second of the best line-up so far; zero if unknown
	pending []rowSpan
	upset   bool // a shard has been recalled, so the rates of earlier jobs may not hold
}

func newSchedule(rows, granule int, members []pace, par float64) *schedule {
	s := &schedule{members: members, rows: rows, granule: granule, par: par, pending: []rowSpan{{0, rows}}}
	total := max(s.totalRate(0), par)
	for i := range members {
		switch m := &members[i]; {
		case m.rate == 0:
			m.limit = rows / probeFraction
		case m.rate > 0.9*total && !m.sharesMemory:
			m.limit = rows // if that was wrong, the shard can be recalled
		default:
			m.limit = int(float64(rows) * m.rate / total / shardGrowth)
		}
	}
	return s
}

func (m *pace) playing() bool { return !m.failed && !m.benched }

// leader is the fastest member in play, or -1 if all have failed.
func (s *schedule) leader() int {
	best := -1
	for i := range s.members {
		if s.members[i].playing() && (best < 0 || s.members[i].rate > s.members[best].rate) {
			best = i
		}
	}
	return best
}

// totalRate takes a member of unknown speed to be as fast as the leader, as long as it still could be.
func (s *schedule) totalRate(now float64) (total float64) {
	for i := range s.members {
		switch m := &s.members[i]; {
		case !m.playing():
		case m.rate > 0:
			total += m.rate
		case m.busy != nil && now > m.busy.began:
			total += min(s.members[s.leader()].rate, float64(m.busy.length)/(now-m.busy.began))
		default:
			total += s.members[s.leader()].rate
		}
	}
	return total
}

// assign gives an idle member its next shard, or nil if the job is better off without.
func (s *schedule) assign(member int, now float64) *assignment {
	m := &s.members[member]
	if !m.playing() || m.busy != nil || len(s.pending) == 0 {
		return nil
	}
	rows, leads := m.limit, member == s.leader() && m.rate > 0
	if m.rate > 0 {
		total, left := s.totalRate(now), 0.0 // left is in seconds, if all keep their pace
		for _, waiting := range s.pending {
			left += float64(waiting.length) / total
		}
		if !leads && left < max(m.latency, minShardSeconds) {
			return nil
		}
		// Shards shrink towards the end, which evens out errors in the rates.
		seconds := min(left*max(0.5, m.rate/total), max(maxShardSeconds, 16*m.latency))
		rows = max(min(rows, int(seconds*m.rate)), int(max(2*m.latency, minShardSeconds)*m.rate))
		if !leads {
			rows = min(rows, int(left*m.rate))
		}
	}
	inPlace := leads && m.sharesMemory && m.proven && (m.peak > 0 || !s.upset)
	m.busy = &assignment{rowSpan: s.take(rows, m.capacity), began: now, due: now, inPlace: inPlace}
	if m.rate > 0 {
		m.busy.due += float64(m.busy.length) / m.rate
	}
	return m.busy
}

// take cuts about so many rows from what is pending, and leaves no crumb behind.
func (s *schedule) take(rows, capacity int) rowSpan {
	next := &s.pending[len(s.pending)-1]
	taken := *next
	if rows+rows/8 >= next.length && next.length <= capacity {
		rows = next.length
	} else {
		rows = max(min(rows, capacity)/s.granule, 1) * s.granule
	}
	if rows >= next.length {
		s.pending = s.pending[:len(s.pending)-1]
		return taken
	}
	*next = rowSpan{next.start + rows, next.length - rows}
	return rowSpan{taken.start, rows}
}

// finished learns from a shard that is done.
func (s *schedule) finished(member int, now float64) {
	m := &s.members[member]
	rows, seconds := m.busy.length, max(now-m.busy.began, 1e-6)
	rate := float64(rows) / seconds
	if telling := seconds*s.par*shardGrowth > float64(s.rows); telling && rate*surprise < s.par {
		s.unbench()
	}
	if rows < m.last && rate < m.rate {
		rate = (rate + m.rate) / 2 // small shards understate it
	}
	if m.latency == 0 || seconds < m.latency {
		m.latency = seconds
	}
	m.proven = true
	m.rate, m.peak, m.last, m.limit, m.busy = rate, max(m.peak, rate), rows, rows*shardGrowth, nil
}

// returned takes back a shard that was not done. Its member was too slow if the shard was recalled, too
// small if outOfMemory, and otherwise broken.
func (s *schedule) returned(member int, now float64, outOfMemory bool) {
	m := &s.members[member]
	shard := m.busy
	m.proven = false
	switch {
	case shard.recalled:
		m.latency = max(now, shard.due, shard.began+1e-6) - shard.began
		m.rate = float64(shard.length) / m.latency
		// The rows may be slow for everyone, so let nobody take them all at once.
		s.upset = true
		for i := range s.members {
			s.members[i].limit = min(s.members[i].limit, shard.length/shardGrowth)
		}
	case outOfMemory && shard.length > s.granule:
		m.capacity = shard.length / 2
	default:
		m.failed = true
	}
	if shard.recalled || m.failed {
		s.unbench()
	}
	m.busy, s.pending = nil, append(s.pending, shard.rowSpan)
}

func (s *schedule) unbench() {
	for i := range s.members {
		s.members[i].benched = false
	}
}

// nextRecall says whose shard should go to an idle member, and when; -1 if nobody's. That is at once if the
// idle one would be done well before it is due, and else when it is late by as long as the idle one needs.
func (s *schedule) nextRecall(now float64) (member int, at float64) {
	member = -1
	for i := range s.members {
		shard := s.members[i].busy
		if shard == nil || shard.inPlace || shard.recalled {
			continue
		}
		for _, idle := range s.members {
			if idle.busy != nil || idle.failed || idle.rate == 0 {
				continue
			}
			needs := max(float64(shard.length)/idle.rate, idle.latency)
			when := shard.due + max(needs, minShardSeconds)
			if !idle.benched && shard.due-now > 2*needs+minShardSeconds {
				when = now
			}
			if member < 0 || when < at {
				member, at = i, when
			}
		}
	}
	return member, at
}

func (s *schedule) anyBusy() bool {
	return slices.ContainsFunc(s.members, func(m pace) bool { return m.busy != nil })
}
