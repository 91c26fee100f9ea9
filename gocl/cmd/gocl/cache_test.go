package main

import "testing"

func TestCacheCountsAndClearsOnlyItsOwnFiles(t *testing.T) {
	s := newShell(t, map[string]string{"square.cl": squareSource, "cache/firmware.bin": "keep"})
	s = s.with("GOCL_CACHE=" + s.path("cache"))
	empty := s.path("cache") + ": 0 programs, 0 B\n"
	s.prints("cache", empty)

	s.succeeds("run square.cl 1")
	var summary cacheSummary
	if s.decodes("cache -json", &summary); summary.Programs != 1 || summary.Bytes == 0 {
		t.Errorf("after one build: %+v", summary)
	}
	s.holds(s.succeeds("cache clear"), "removed 1 program, ")
	s.prints("cache", empty)
	s.holds(s.read("cache/firmware.bin"), "keep")

	s.with("GOCL_CACHE=off").prints("cache clear", "The cache is off.\n")
	s.with("GOCL_CACHE="+s.path("new")).prints("cache", s.path("new")+": 0 programs, 0 B\n")
}
