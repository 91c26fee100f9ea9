package gocl

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/gocl/gocl/cshim"
)

// trace writes the Trace Event Format, with a process for each device and a thread for each lane.
type trace struct {
	out       *bufio.Writer // keeps its first error
	start     time.Time
	devices   map[string]int
	separator string
}

func newTrace(w io.Writer) *trace {
	t := &trace{out: bufio.NewWriter(w), start: time.Now(), devices: map[string]int{}}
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
	micros := func(d time.Duration) float64 { return float64(max(d, 0)) / float64(time.Microsecond) }
	if r.Kind != cshim.RecordSpan {
		t.write(`{"ph":"i","name":%s,"pid":%d,"tid":0,"ts":%.3f,"args":{"detail":%s}}`,
			quoted(r.Name), device, micros(r.Start.Sub(t.start)), quoted(r.Detail))
		return
	}
	t.write(`{"ph":"X","name":%s,"pid":%d,"tid":%d,"ts":%.3f,"dur":%.3f,"args":{"host_bytes":%d}}`,
		quoted(r.Name), device, r.Track, micros(r.Start.Sub(t.start)), micros(r.End.Sub(r.Start)), r.Bytes)
}

func (t *trace) close() error {
	_, _ = t.out.WriteString("\n]}\n")
	return t.out.Flush()
}
