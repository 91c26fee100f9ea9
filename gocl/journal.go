package gocl

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocl/gocl/cshim"
)

// SetLogger has gocl log devices opened and programs built at Info level, and lost devices, memory
// pressure and cache trouble at Warn. With nil, the default, it logs nothing.
func SetLogger(logger *slog.Logger) {
	journal.change(func() { journal.logger.Store(logger) })
}

// StartTrace writes every launch, transfer and build to w, in the JSON that Perfetto and chrome://tracing
// open, until stop is called. One trace runs at a time.
func StartTrace(w io.Writer) (stop func() error, err error) {
	if w == nil {
		return nil, invalid("the trace's writer is nil")
	}
	trace := newTrace(w)
	journal.change(func() {
		if journal.trace != nil {
			err = invalid("a trace is already running")
		} else {
			journal.trace = trace
		}
	})
	if err != nil {
		return nil, err
	}
	return sync.OnceValue(func() error {
		journal.change(func() { journal.trace = nil })
		return trace.close()
	}), nil
}

// journalReader passes the engine's records to the logger and the trace.
type journalReader struct {
	mutex   sync.Mutex
	logger  atomic.Pointer[slog.Logger]
	trace   *trace
	polling bool
}

var journal journalReader

// change applies f between the records that came before it and those that come after.
func (j *journalReader) change(f func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.drain()
	f()
	cshim.KeepRecords(j.kinds())
	if j.kinds() != 0 && !j.polling {
		j.polling = true
		go j.poll()
	}
}

func (j *journalReader) kinds() (kinds int) {
	if j.logger.Load() != nil {
		kinds |= cshim.RecordInfo | cshim.RecordWarning
	}
	if j.trace != nil {
		kinds |= cshim.RecordSpan
	}
	return kinds
}

func (j *journalReader) poll() {
	for polling := true; polling; {
		time.Sleep(20 * time.Millisecond)
		j.mutex.Lock()
		j.drain()
		j.polling = j.kinds() != 0
		polling = j.polling
		j.mutex.Unlock()
	}
}

// drainIfLogging logs at once what a slow call has recorded, as a short program would not live to.
func (j *journalReader) drainIfLogging() {
	if j.logger.Load() != nil && j.mutex.TryLock() {
		defer j.mutex.Unlock()
		j.drain()
	}
}

func (j *journalReader) drain() {
	const mostBatches = 256 // all that the engine holds; a busy one would otherwise never run dry
	for range mostBatches {
		records := cshim.ReadRecords()
		if len(records) == 0 {
			return
		}
		for _, r := range records {
			if j.trace != nil {
				j.trace.add(r)
			}
			if logger := j.logger.Load(); logger != nil && r.Kind != cshim.RecordSpan {
				level := map[int]slog.Level{cshim.RecordInfo: slog.LevelInfo, cshim.RecordWarning: slog.LevelWarn}[r.Kind]
				logger.Log(context.Background(), level, "gocl: "+r.Name, "device", r.Device, "detail", strings.ToValidUTF8(r.Detail, ""))
			}
		}
	}
}
