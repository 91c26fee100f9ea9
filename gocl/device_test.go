package gocl_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestOpenChoosesAsItIsTold(t *testing.T) {
	want := device(t).Info()
	all := must(gocl.Devices())
	chosen := all[slices.IndexFunc(all, func(info gocl.DeviceInfo) bool { return info.Default })]
	names := []string{chosen.Name}
	for _, opt := range []gocl.Option{gocl.WithIndex(want.Platform, want.Index), gocl.WithName(strings.ToUpper(want.Name[1:]))} {
		names = append(names, ownDevice(t, opt, gocl.WithType(want.Type|gocl.Custom)).Info().Name)
	}
	t.Setenv("GOCL_DEVICE", fmt.Sprint(want.Platform, ":", want.Index))
	wantSame(t, append(names, ownDevice(t).Info().Name), slices.Repeat([]string{want.Name}, 4))

	t.Setenv("GOCL_DEVICE", "abacus")
	wantKind(t, errorOf(gocl.Open()), gocl.ErrNoDevice)
	wantError(t, errorOf(gocl.Open()), `named "abacus" (GOCL_DEVICE=abacus)`, want.Name)
	wantError(t, errorOf(gocl.Open(gocl.WithType(gocl.Custom))), "no device of type custom")
	must(gocl.Devices())
}

func TestQueryByName(t *testing.T) {
	d, info := device(t), device(t).Info()
	got := []any{must(d.Query("CL_DEVICE_NAME")), must(d.Query("CL_PLATFORM_NAME")), must(d.Query("CL_DEVICE_MAX_COMPUTE_UNITS")), must(d.Query("CL_DEVICE_IMAGE_SUPPORT"))}
	wantSame(t, got, []any{info.Name, info.PlatformName, uint64(info.ComputeUnits), info.Images})
	wantSame(t, []string{fmt.Sprint(must(d.Query("CL_DEVICE_MAX_WORK_ITEM_SIZES")))}, []string{fmt.Sprint(info.MaxGroupDims)})
	wantError(t, errorOf(d.Query("CL_DEVICE_COLOUR")), "unknown query")
}

func TestSubDevicesRunKernels(t *testing.T) {
	d := device(t)
	wantError(t, errorOf(d.Partition(0)), "0 compute units")
	units := max(1, d.Info().ComputeUnits/2)
	parts, err := d.Partition(units)
	if d.Info().MaxSubDevices < 2 {
		wantKind(t, err, gocl.ErrUnsupported)
		return
	}
	mustDo(t, err)
	for _, part := range parts[:2] {
		s := []float32{1}
		mustDo(t, kernelOn(t, part, common, "increment").Run(ctx, gocl.Task(), s))
		wantSame(t, []int{part.Info().ComputeUnits, int(s[0])}, []int{units, 2})
	}
	// PoCL aborts on its own rectangular copy within a sub-device.
	matrix, column := must(gocl.BufferOf(parts[0], []int32{1, 2, 3, 4})), must(gocl.NewBuffer[int32](parts[0], 2))
	second := gocl.Box{Of: matrix, Origin: [3]int{1}, Size: [3]int{1, 2}, Row: 2}
	mustDo(t, parts[0].Do(ctx, gocl.Copy(column, second), gocl.Copy(second, []int32{7, 8})))
	wantSame(t, append(contents(t, column), contents(t, matrix)...), []int32{2, 4, 1, 7, 3, 8})
}

func TestCheckModeNamesAnOverrun(t *testing.T) {
	t.Setenv("GOCL_CHECK", "1")
	d := ownDevice(t)
	k, in := kernelOn(t, d, common, "square"), random(8)
	b := must(gocl.NewBuffer[float32](d, 8))
	wantError(t, k.Run(ctx, gocl.Over(8), in, make([]float32, 5)), "square: argument 2 (out float*): overrun", "12 bytes past the end")
	wantError(t, k.Run(ctx, gocl.Over(8), in, must(b.Slice(0, 7))), "argument 2 (out float*): overrun")
	wantSame(t, contents(t, b)[7:], []float32{0})
	mustDo(t, k.Run(ctx, gocl.Over(8), in, b))
	wantSame(t, contents(t, b), squaresOf(in))
}

func TestStatsCount(t *testing.T) {
	d := ownDevice(t)
	k, b := kernelOn(t, d, common, "square"), must(gocl.BufferOf(d, random(5)))
	for range 3 {
		mustDo(t, k.Run(ctx, gocl.Over(5), b, gocl.Out(make([]float32, 5))))
	}
	s := d.Stats()
	wantSame(t, []int64{s.Launches, s.BytesToDevice, s.BytesToHost, s.Builds, s.Buffers, s.Programs, s.Devices}, []int64{3, 20, 60, 1, 1, 1, 1})
	if (s.PoolHits >= 2) != pools(d) || gocl.Stats().Launches < 3 {
		t.Errorf("%+v", s)
	}
	mustDo(t, b.Close())
	if d.SharesMemory() {
		in := random(1 << 16)
		mustDo(t, k.Run(ctx, gocl.Over(len(in)), in, make([]float32, len(in))))
	}
	wantSame(t, []int64{d.Stats().Buffers, d.Stats().BytesToDevice}, []int64{0, 20})
}

func TestLoggerAndTrace(t *testing.T) {
	var log, trace bytes.Buffer
	gocl.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))
	stop := must(gocl.StartTrace(&trace))
	wantError(t, errorOf(gocl.StartTrace(&trace)), "already running")
	d := ownDevice(t)
	b := must(gocl.NewBuffer[float32](d, 1))
	mustDo(t, d.Do(ctx, kernelOn(t, d, common, "increment").Call(gocl.Task(), b), gocl.Copy(make([]float32, 1), b)))
	gocl.SetLogger(nil)
	mustDo(t, stop())
	if !strings.Contains(log.String(), "gocl: program built") {
		t.Errorf("the log is %q", log.String())
	}
	var parsed struct{ TraceEvents []struct{ Ph, Name string } }
	mustDo(t, json.Unmarshal(trace.Bytes(), &parsed))
	var spans []string
	for _, event := range parsed.TraceEvents {
		if event.Ph == "X" {
			spans = append(spans, event.Name)
		}
	}
	wantSame(t, spans, []string{"clear", "build", "increment", "read"})
}

func TestSpansNeverOverlapInOneThreadOfATrace(t *testing.T) {
	const launches = 100
	d, k := device(t), kernel(t, common, "increment")
	q, b := must(d.NewQueue()), must(gocl.NewBuffer[float32](d, 1))
	var trace bytes.Buffer
	stop := must(gocl.StartTrace(&trace))
	launch := k.Call(gocl.Task(), b)
	mustDo(t, d.Do(ctx, launch, launch))
	for range launches - 2 {
		q.Submit(launch)
	}
	mustDo(t, q.Finish(ctx))
	mustDo(t, stop())
	var parsed struct {
		TraceEvents []struct {
			Name    string
			Tid     int
			Ts, Dur float64
		}
	}
	mustDo(t, json.Unmarshal(trace.Bytes(), &parsed))
	ends, seen := map[int]float64{}, 0
	for _, span := range parsed.TraceEvents {
		if span.Name != "increment" {
			continue
		}
		if seen++; span.Ts+0.0005 < ends[span.Tid] {
			t.Errorf("%+v begins before %v", span, ends[span.Tid])
		}
		if span.Dur == 0.001 {
			t.Errorf("%+v has a driver's placeholder for a time", span)
		}
		ends[span.Tid] = span.Ts + span.Dur
	}
	wantSame(t, []int{seen}, []int{launches})
}

func TestASubDeviceMayCloseAsItsWorkEnds(t *testing.T) {
	whole := device(t)
	if whole.Info().MaxSubDevices < 2 {
		wantKind(t, errorOf(whole.Partition(1)), gocl.ErrUnsupported)
		return
	}
	handles := map[uintptr]bool{}
	for range 30 {
		parts := must(whole.Partition(whole.Info().ComputeUnits / 2))
		k, values := kernelOn(t, parts[0], common, "increment"), []float32{1}
		handles[parts[0].Handle()] = true
		for _, part := range parts {
			mustDo(t, part.Close())
		}
		mustDo(t, k.Run(ctx, gocl.Task(), values))
		mustDo(t, k.Close())
		wantSame(t, values, []float32{2})
	}
	// The driver may still be using a sub-device then, so the same ones serve every Partition.
	wantSame(t, []int{len(handles)}, []int{1})
}
