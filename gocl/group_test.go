package gocl

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"sync"
	"testing"
)

const groupSource = `
kernel void step_rows(global const uint* in, global const uint* table, uint start, uint rows,
                      global uint* state, global uint* odd) {
  size_t row = get_global_id(1), width = get_global_size(0), i = row * width + get_global_id(0);
  state[i] = 3 * state[i] + table[in[i] % 5] + (start + row) + (rows != get_global_size(1));
  if (in[i] % 2) odd[i] = in[i];
}`

var groupTable = []uint32{10, 20, 30, 40, 50}

func groupMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func groupOf(t *testing.T, devices ...*Device) *Group {
	t.Helper()
	g := groupMust(BuildGroup(t.Context(), devices, groupSource, "step_rows"))
	t.Cleanup(func() {
		_ = g.Close()
		for _, d := range devices {
			_ = d.Close()
		}
	})
	return g
}

func pairGroup(t *testing.T) *Group { return groupOf(t, groupMust(Open()), groupMust(Open())) }

// stepJob works in place, so that a row which is done twice or by halves shows.
type stepJob struct {
	rows           int
	in, state, odd []uint32
	shards         []Shard
}

const stepWidth = 3

func newStepJob(rows int) *stepJob {
	n := rows * stepWidth
	j := &stepJob{rows: rows, in: make([]uint32, n), state: make([]uint32, n), odd: make([]uint32, n)}
	for i := range n {
		j.in[i], j.state[i] = uint32(7*i), uint32(i)
	}
	return j
}

func (j *stepJob) args() []any {
	return []any{SplitIn(j.in), groupTable, ShardStart, ShardLen, Split(j.state), SplitOut(j.odd)}
}

// run fixes the work-groups, so that PoCL compiles once.
func (j *stepJob) run(ctx context.Context, g *Group, extra ...any) error {
	args := append(j.args(), Progress(func(s Shard) { j.shards = append(j.shards, s) }))
	return g.Run(ctx, Over(stepWidth, j.rows).Group(stepWidth, 1), append(args, extra...)...)
}

func (j *stepJob) isDone(i int) bool {
	in := j.in[i]
	return j.state[i] == 3*uint32(i)+groupTable[in%5]+uint32(i/stepWidth) && j.odd[i] == in*(in%2)
}

func (j *stepJob) complete(t *testing.T, g *Group) *stepJob {
	t.Helper()
	if err := j.run(t.Context(), g); err != nil {
		t.Error(err)
	}
	for i := range j.in {
		if !j.isDone(i) || j.in[i] != uint32(7*i) {
			t.Errorf("element %d is wrong after %+v", i, j.shards)
			break
		}
	}
	done := 0
	for _, s := range j.shards {
		if s.Err == nil {
			done += s.Len
		}
		if s.Done != done || s.Total != j.rows {
			t.Errorf("%+v after %d rows of %d", s, done, j.rows)
		}
	}
	if done != j.rows {
		t.Errorf("progress counted %d rows of %d", done, j.rows)
	}
	return j
}

func TestGroupOfEveryDevice(t *testing.T) {
	devices := []*Device{groupMust(Open())}
	for _, info := range groupMust(Devices()) {
		if info.Compiler {
			devices = append(devices, groupMust(Open(WithIndex(info.Platform, info.Index))))
		}
	}
	g := groupOf(t, devices...)
	for _, rows := range []int{0, 1, 2, 257, 4099} {
		newStepJob(rows).complete(t, g)
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 3 { // enough for each line-up to have its turn
				newStepJob(1000).complete(t, g)
			}
		})
	}
	callers.Wait()
}

func TestGroupOfSubDevices(t *testing.T) {
	whole := groupMust(Open())
	defer whole.Close()
	parts, err := whole.Partition(max(whole.Info().ComputeUnits/2, 1))
	if whole.Info().MaxSubDevices < 2 {
		if !errors.Is(err, ErrUnsupported) {
			t.Fatalf("splitting a device with no sub-devices: %v", err)
		}
		return
	}
	newStepJob(4099).complete(t, groupOf(t, groupMust(parts, err)...))
}

func TestGroupSendsSharedSlicesOnce(t *testing.T) {
	device := groupMust(Open())
	g, j, table := groupOf(t, device), newStepJob(4099), append(slices.Clone(groupTable), make([]uint32, 1<<18)...)
	args, shards := j.args(), 0
	args[1] = table
	err := g.Run(t.Context(), Over(stepWidth, j.rows).Group(stepWidth, 1), append(args, func(Shard) { shards++ })...)
	if sent := device.Stats().BytesToDevice; err != nil || shards < 2 || sent >= 2*4*int64(len(table)) || !j.isDone(len(j.in)-1) {
		t.Errorf("%d bytes sent for %d shards: %v", sent, shards, err)
	}
}

func TestGroupSharesAnImage(t *testing.T) {
	device := groupMust(Open())
	defer device.Close()
	g := groupMust(BuildGroup(t.Context(), []*Device{device, device}, `
		kernel void red(read_only image2d_t in, int top, global uchar* out) {
			out[get_global_id(0)] = convert_uchar_rte(255 * read_imagef(in, (int2)(0, top + get_global_id(0))).x);
		}`, "red"))
	defer g.Close()
	in, out := &image.Gray{Pix: []byte{5, 6, 7, 8}, Stride: 1, Rect: image.Rect(2, 2, 3, 6)}, make([]byte, 4)
	if err := g.Run(t.Context(), Over(4).Group(1), in, ShardStart, SplitOut(out)); err != nil || !slices.Equal(out, in.Pix) {
		t.Errorf("%v, %v", out, err)
	}
}

func TestGroupRefusesBadArguments(t *testing.T) {
	g, j := pairGroup(t), newStepJob(10)
	grid := Over(stepWidth, j.rows).Group(stepWidth, 1)
	for _, c := range []struct {
		index int
		arg   any
		want  string
	}{
		{0, SplitIn(j.in[1:]), "29 elements do not divide"},
		{0, SplitIn(make([]float32, 30)), "float"},
		{0, SplitIn(make([]string, 30)), "pointer"},
		{1, make([]float32, 5), "float"},
		{1, groupMust(NewBuffer[uint32](g.members[0].kernel.device, 5)), "one device"},
		{1, nil, "nil"},
		{2, -1, "does not fit"},
		{4, j.state, "every shard would write it"},
		{4, Split(j.in), "overlaps argument 1"},
		{5, Out(j.odd), "every shard would write it"},
	} {
		args := j.args()
		args[c.index] = c.arg
		var refusal *ArgError
		if err := g.Run(t.Context(), grid, args...); !errors.As(err, &refusal) || refusal.Index != c.index || !strings.Contains(err.Error(), c.want) {
			t.Errorf("argument %d as %T: got %v, want %q", c.index, c.arg, err, c.want)
		}
	}
	if err := g.Run(t.Context(), grid, j.args()[:5]...); err == nil || !strings.Contains(err.Error(), "odd") {
		t.Errorf("a missing argument: %v", err)
	}
	for _, bad := range []Grid{{}, SPMD(), Over(), Over(3, -10), grid.Offset(0, 1), Over(3, 10).Group(3, 4)} {
		if err := g.Run(t.Context(), bad, j.args()...); err == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
	if !slices.Equal(j.state, newStepJob(10).state) {
		t.Error("a refused job changed its slice")
	}
}

func TestGroupBuildAndClose(t *testing.T) {
	g := pairGroup(t)
	devices := []*Device{g.members[0].kernel.device}
	if _, err := BuildGroup(t.Context(), nil, groupSource, "step_rows"); !errors.Is(err, ErrNoDevice) {
		t.Errorf("no devices: %v", err)
	}
	if _, err := BuildGroup(t.Context(), append(devices, nil), groupSource, "step_rows"); !errors.Is(err, ErrClosed) {
		t.Errorf("a nil device: %v", err)
	}
	if _, err := BuildGroup(t.Context(), devices, groupSource, "absent"); err == nil {
		t.Error("an absent kernel was accepted")
	}
	_ = g.Close()
	for _, closed := range []*Group{g, nil, {}} {
		if err := newStepJob(1).run(t.Context(), closed); !errors.Is(err, ErrClosed) || closed.Close() != nil {
			t.Errorf("a closed group: %v", err)
		}
	}
}
