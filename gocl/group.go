package gocl

import (
	"cmp"
	"context"
	"sync"

	"github.com/gocl/gocl/cshim"
)

// Group is one kernel on several devices, which share out each of its jobs. It is safe to share between
// goroutines, though jobs that run at once mislead each other about the devices' speeds.
type Group struct {
	members []groupMember

	mutex     sync.Mutex
	histories map[int]*history // by the logarithm of a job's work-items
}

type groupMember struct {
	device *Device // the group's own handle to it
	kernel *Kernel
	run    func(context.Context, Grid, ...any) error // the kernel's Run; tests put faults here
}

// BuildGroup builds source on all the devices at once, and takes the named kernel from it. The devices may
// have different drivers.
func BuildGroup(ctx context.Context, devices []*Device, source, kernel string, opts ...BuildOption) (*Group, error) {
	if len(devices) == 0 {
		return nil, &kindError{"gocl: a group needs at least one device", ErrNoDevice}
	}
	g := &Group{members: make([]groupMember, len(devices)), histories: map[int]*history{}}
	outcomes := make(chan error)
	for i, device := range devices {
		go func() { outcomes <- g.members[i].build(ctx, device, source, kernel, opts) }()
	}
	var err error
	for range devices {
		err = cmp.Or(err, <-outcomes)
	}
	if err != nil {
		_ = g.Close()
		return nil, err
	}
	return g, nil
}

func (m *groupMember) build(ctx context.Context, d *Device, source, kernel string, opts []BuildOption) error {
	raw, err := ask(orClosed(d).handle, "device", cshim.Device.Share)
	if err != nil {
		return err
	}
	m.device = &Device{handle: newHandle(raw), info: d.info, calls: d.calls, makers: d.makers}
	m.kernel, err = m.device.BuildKernel(ctx, source, kernel, opts...)
	m.run = m.kernel.Run
	return err
}

// Run cuts the grid into shards along its last dimension, runs them on the group's devices, and waits. The
// indices of that dimension are called rows, also where it is the only one.
//
// Each shard is a launch of its own: its ids start at 0, and slices marked with [Split], [SplitIn] or
// [SplitOut] start at its first row, as do images marked with [SplitImage]. [ShardStart] and [ShardLen] tell
// the kernel where the shard lies. Other slices and images must be read-only, and are sent once to each
// device. A [Progress] may stand anywhere among the arguments.
//
// A device that fails or falls behind loses its shard to the others, so a shard may be run more than once,
// but takes effect once. Run returns nil only if every row is done. After an error, the rows that Progress
// has reported done hold their results, and nothing writes to the slices any more.
func (g *Group) Run(ctx context.Context, grid Grid, args ...any) error {
	if g == nil || len(g.members) == 0 || !g.members[0].kernel.handle.isOpen() {
		return closedError("group")
	}
	job, err := newGroupJob(g, grid, args)
	if err != nil {
		return err
	}
	return job.run(orBackground(ctx))
}

// Close lets go of the kernels, and leaves the devices open. Jobs that have shards left fail.
func (g *Group) Close() error {
	for _, m := range orClosed(g).members {
		_ = m.kernel.Close()
		orClosed(m.device).handle.close()
	}
	return nil
}

// Progress hears of each shard of [Group.Run] that is done or has failed, on the goroutine that called Run.
// No shard is handed out until it returns.
type Progress func(Shard)

// Shard is some rows of a group's job, as reported to a [Progress].
type Shard struct {
	Member      int   // the device's index in the list given to [BuildGroup]
	Start, Len  int   // in rows
	Done, Total int   // rows of the whole job
	Err         error // why the device failed, in which case the rows go to another
}

func (g *Group) coldLaunches() (total int64) {
	for _, m := range g.members {
		total += m.device.Stats().ColdLaunches
	}
	return total
}

// withHistory lends f the history of jobs of a size.
func (g *Group) withHistory(size int, f func(*history)) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.histories[size] == nil {
		g.histories[size] = newHistory(len(g.members))
	}
	f(g.histories[size])
}
