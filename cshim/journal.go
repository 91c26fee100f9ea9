package cshim

// #include "gocl_binding.h"
import "C"

import (
	"time"
	"unsafe"
)

// Stats has the layout of a gocl_stats, and then gocl_realigned_bytes.
type Stats struct {
	Launches, InlineImageLaunches, ColdLaunches, BytesToDevice, BytesToHost int64
	Builds, CacheHits, DiskCacheHits, PoolHits, PoolMisses                  int64
	AllocatedBytes, PooledBytes                                             int64
	Devices, Programs, Buffers, Images, Queues, Events                      int64
	BytesRealigned                                                          int64
}

// Stats is gocl_stats_read. The zero Device stands for the process.
func (d Device) Stats() Stats {
	stats := Stats{BytesRealigned: int64(C.gocl_realigned_bytes(d.c))}
	C.gocl_stats_read(d.c, (*C.gocl_stats)(unsafe.Pointer(&stats)))
	return stats
}

// The kinds of Record.
const (
	RecordSpan    = C.GOCL_RECORD_SPAN
	RecordInfo    = C.GOCL_RECORD_INFO
	RecordWarning = C.GOCL_RECORD_WARNING
)

// Record is a copy of a gocl_record.
type Record struct {
	Kind, Track          int
	Start, End           time.Time
	Bytes                int64
	Name, Device, Detail string
}

// epoch is when the engine's clock read zero.
var epoch = time.Now().Add(-time.Duration(C.gocl_now()))

func timeOf(nanos C.int64_t) time.Time { return epoch.Add(time.Duration(nanos)) }

// KeepRecords is gocl_journal_keep.
func KeepRecords(kinds int) { C.gocl_journal_keep(C.uint32_t(kinds)) }

// ReadRecords is gocl_journal_read. It gives none once the journal is empty.
func ReadRecords() []Record {
	var a arena
	defer a.reset()
	batch := allocate[C.gocl_record](&a, 128)
	records := make([]Record, C.gocl_journal_read(&batch[0], C.uint32_t(len(batch))))
	for i := range records {
		c := &batch[i]
		records[i] = Record{
			int(c.kind), int(c.track), timeOf(c.start), timeOf(c.end), int64(c.bytes),
			C.GoString(&c.name[0]), C.GoString(&c.device[0]), C.GoString(&c.detail[0]),
		}
	}
	return records
}
