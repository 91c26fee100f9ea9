package gocl

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gocl/gocl/cshim"
)

// trace writes the Trace Event Format, with a process for each device and threads for each of its tracks.
type trace struct {
	out       *bufio.Writer // keeps its first error
	start     time.Time
	devices   map[string]int
	ends      map[[2]int][]time.Duration // for each device and track, the last end in each row
	separator string
}

func newTrace(w io.Writer) *trace {
	t := &trace{out: bufio.NewWriter(w), start: time.Now(), devices: map[string]int{}, ends: map[[2]int][]time.Duration{}}
	_, _ = t.out.WriteString(`{"traceEvents":[`)
	return t
}

func quoted(s string) []byte {
	text, _ := json.Marshal(s) // a string always can be
	return text
}

func (t *trace) write(format string, args ...any) {
	_, _ = fmt.Fprintf(t.out, t.separator+"\n"+format, args...)
	t.separator = ","
}

func (t *trace) add(r cshim.Record) {
	device, known := t.devices[r.Device]
	if !known {
		device = len(t.devices) + 1
		t.devices[r.Device] = device
		t.write(`{"ph":"M","name":"process_name","pid":%d,"args":{"name":%s}}`, device, quoted(r.Device))
	}
	micros := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	start := max(r.Start.Sub(t.start), 0)
	if r.Kind != cshim.RecordSpan {
		t.write(`{"ph":"i","name":%s,"pid":%d,"tid":0,"ts":%.3f,"args":{"detail":%s}}`,
			quoted(r.Name), device, micros(start), quoted(r.Detail))
		return
	}
	end := max(r.End.Sub(t.start), start)
	row, start := t.place([2]int{device, r.Track}, start, end)
	t.write(`{"ph":"X","name":%s,"pid":%d,"tid":%d,"ts":%.3f,"dur":%.3f,"args":{"host_bytes":%d}}`,
		quoted(r.Name), device, 1+r.Track*rowsInATrack+row, micros(start), micros(max(end-start, 0)), r.Bytes)
}

const rowsInATrack = 32

// place finds a row that is free from start on, since viewers drop spans that overlap in one thread. With
// every row taken, the span is cut to begin when the first of them ends.
func (t *trace) place(track [2]int, start, end time.Duration) (row int, from time.Duration) {
	ends := t.ends[track]
	if ends == nil {
		ends = make([]time.Duration, rowsInATrack)
		t.ends[track] = ends
	}
	from = max(start, slices.Min(ends))
	row = slices.IndexFunc(ends, func(last time.Duration) bool { return last <= from })
	ends[row] = max(from, end)
	return row, from
}

func (t *trace) close() error {
	_, _ = t.out.WriteString("\n]}\n")
	return t.out.Flush()
}
