package gocl

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gocl/gocl/cshim"
)

const (
	maxShardBytes  = 512 << 20
	maxBackupBytes = 64 << 20
)

// A groupJob is one call of Group.Run, checked and measured.
type groupJob struct {
	group    *Group
	grid     Grid
	rows     int
	rowItems float64
	args     []any // as sortArgs gives them
	progress []Progress
}

func newGroupJob(g *Group, grid Grid, args []any) (*groupJob, error) {
	kernel, shape := g.members[0].kernel, grid.shape
	if fault := grid.fault; fault != "" || shape.Dims == 0 || shape.Offset != [3]int64{} || slices.Min(shape.Size[:]) < 0 {
		return nil, invalid("%s: %s", kernel.name, cmp.Or(fault, "a group needs a grid from Over, with no offset and no negative size"))
	}
	j := &groupJob{group: g, grid: grid, rows: int(shape.Size[shape.Dims-1]), rowItems: 1}
	if height := j.groupHeight(); j.rows%height != 0 && shape.SPMD != cshim.GridRoundUp {
		return nil, invalid("%s: work-groups of %d rows do not divide the grid's %d", kernel.name, height, j.rows)
	}
	for _, size := range shape.Size[:shape.Dims-1] {
		j.rowItems *= float64(size)
	}
	for _, arg := range args {
		switch listener := arg.(type) {
		case Progress:
			j.progress = append(j.progress, listener)
		case func(Shard):
			j.progress = append(j.progress, listener)
		default:
			j.args = append(j.args, arg)
		}
	}
	var err error
	j.args, err = sortArgs(kernel, j.args, j.rows)
	return j, err
}

func (j *groupJob) gridOf(shard rowSpan) Grid {
	grid := j.grid
	grid.shape.Size[grid.shape.Dims-1] = int64(shard.length)
	if grid.shape.Group == [3]int64{} && j.group.members[0].kernel.Limits().RequiredGroup[0] == 0 {
		grid.shape.SPMD = 0 // or a shard in the middle would grow into the next
	}
	return grid
}

func (j *groupJob) sizeClass() int { return math.Ilogb(float64(j.rows) * j.rowItems) }

// groupHeight is the number of rows in a work-group, or 1 if that is free.
func (j *groupJob) groupHeight() int {
	last := j.grid.shape.Dims - 1
	return max(int(j.grid.shape.Group[last]), j.group.members[0].kernel.Limits().RequiredGroup[last], 1)
}

// granule is the number of rows that shards are multiples of: whole work-groups, and a power of two as
// well, which keeps slices aligned and spares drivers from compiling for new group sizes.
func (j *groupJob) granule() int {
	granule := j.groupHeight()
	for granule <= j.rows/128 && bits.TrailingZeros(uint(granule)) < 8 {
		granule *= 2
	}
	return granule
}

// paces tells the schedule how many rows fit each member. A budget may allow fewer, which it then learns.
func (j *groupJob) paces() []pace {
	var rowBytes, rowBackup int64
	for _, arg := range j.args {
		if split, ok := arg.(ShardArg); ok {
			size := int64(len(split.bytes()) / j.rows)
			if rowBytes += size; split.slice.access == cshim.InOut {
				rowBackup += size
			}
		}
	}
	return mapSlice(j.group.members, func(m groupMember) pace {
		device, capacity := m.device, int64(j.rows)
		if rowBytes > 0 {
			capacity = min(capacity, min(maxShardBytes, device.info.MaxAlloc, device.info.GlobalMemory/4)/rowBytes)
		}
		if rowBackup > 0 {
			capacity = min(capacity, maxBackupBytes/rowBackup)
		}
		return pace{sharesMemory: device.SharesMemory(), capacity: int(capacity)}
	})
}
