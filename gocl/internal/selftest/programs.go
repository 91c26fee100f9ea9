package selftest

import (
	"os"
	"path/filepath"

	"github.com/gocl/gocl/gocl"
)

// diskCache builds on a new Device each time, which has nothing in memory.
func diskCache(t *trial) {
	dir := need(os.MkdirTemp(gocl.CacheDir(), "check"))
	build := func(what string) (hits int64) {
		dev := need(gocl.Open(gocl.WithCacheDir(dir)))
		defer dev.Close()
		t.apply(what, need(dev.Build(t.ctx, savedSource)))
		return dev.Stats().DiskCacheHits
	}
	build("a new program")
	if t.note = "compiled again"; build("a cached program") > 0 {
		t.note = "loaded"
	}
	for _, entry := range need(os.ReadDir(dir)) {
		must(os.Truncate(filepath.Join(dir, entry.Name()), need(entry.Info()).Size()/2))
	}
	build("a program whose cache entry was torn")
}

func savedBinaries(t *trial) {
	saved := need(need(t.dev.Build(t.ctx, savedSource)).Binary())
	dev := need(gocl.Open())
	defer dev.Close()
	t.apply("a saved program", need(dev.BuildBinary(t.ctx, saved)))
}

func (t *trial) apply(what string, program *gocl.Program) {
	defer program.Close()
	kernel := need(program.Kernel("apply"))
	defer kernel.Close()
	line := struct {
		Factor uint8
		Term   uint32
	}{3, 0x01020304}
	n := random(small)
	want := advanced(n, line.Term)
	must(kernel.Run(t.ctx, gocl.Over(small), n, line))
	same(what, n, want)
}
