//go:build cluster && linux

package clustertest

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gocl/gocl/gocl"
)

const source = `
kernel void square(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)] * in[get_global_id(0)];
}

kernel void advance(global uint* state, uint start) {
  uint x = state[get_global_id(0)];
  for (int i = 0; i < 64; ++i) x = (x ^ (x >> 13)) * 5u + 1u;
  state[get_global_id(0)] = x + start + get_global_id(0);
}

kernel void stray(global uint* out, long distance) { out[distance] = 1; }`

func openServers(t *testing.T) []*gocl.Device {
	devices := []*gocl.Device{must(gocl.Open(gocl.WithIndex(0, 0))), must(gocl.Open(gocl.WithIndex(0, 1)))}
	if devices[0].SharesMemory() {
		t.Error("a remote device is taken to share our memory")
	}
	return devices
}

func checkExecute(t *testing.T, device int) {
	t.Helper()
	got, err := gocl.Execute(source, "square", 0, device, []float32{1, -2, 3})
	if err != nil || !slices.Equal(got, []float32{1, 4, 9}) {
		t.Errorf("device %d: %v, %v", device, got, err)
	}
}

// advance runs a job in place, where a shard that was applied twice or by halves would show.
func advance(ctx context.Context, t *testing.T, group *gocl.Group, progress gocl.Progress) error {
	t.Helper()
	state := make([]uint32, 4_000_003)
	for i := range state {
		state[i] = uint32(3 * i)
	}
	if err := group.Run(ctx, gocl.Over(len(state)), gocl.Split(state), gocl.ShardStart, progress); err != nil {
		return err
	}
	for i, got := range state {
		x := uint32(3 * i)
		for range 64 {
			x = (x^x>>13)*5 + 1
		}
		if got != x+uint32(i) {
			t.Fatalf("element %d is %d, want %d", i, got, x+uint32(i))
		}
	}
	return nil
}

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func TestLevelOneAndAGroup(t *testing.T) {
	onCluster(t, func([]*exec.Cmd) {
		checkExecute(t, 0)
		checkExecute(t, 1)
		group := must(gocl.BuildGroup(t.Context(), openServers(t), source, "advance"))
		var rows [2]int
		for range 2 {
			if err := advance(t.Context(), t, group, func(s gocl.Shard) { rows[s.Member] += s.Len }); err != nil {
				t.Fatal(err)
			}
		}
		if t.Logf("rows by server: %v", rows); rows[0] == 0 || rows[1] == 0 {
			t.Error("a server did nothing")
		}
	})
}

// loseServers takes one server away in the middle of a job, which the other must finish, and then the other.
func loseServers(t *testing.T, how syscall.Signal) {
	onCluster(t, func(servers []*exec.Cmd) {
		group := must(gocl.BuildGroup(t.Context(), openServers(t), source, "advance"))
		lost := -1
		err := advance(within(t, time.Minute), t, group, func(s gocl.Shard) {
			if lost < 0 && s.Done > s.Total/100 && s.Done < s.Total {
				lost = s.Member
				_ = servers[lost].Process.Signal(how)
			}
		})
		if lost < 0 || err != nil {
			t.Fatalf("server %d was lost, and the other did not finish the job: %v", lost, err)
		}

		_ = servers[1-lost].Process.Signal(how)
		err = advance(within(t, 300*time.Millisecond), t, group, nil)
		if t.Log("with no server left: ", err); err == nil {
			t.Error("a job succeeded with no server left")
		}
	})
}

func TestAServerEndsMidJob(t *testing.T) { loseServers(t, syscall.SIGKILL) }

// A stopped server is like a broken network: nothing fails, and nothing answers.
func TestAServerFallsSilentMidJob(t *testing.T) { loseServers(t, syscall.SIGSTOP) }

func TestACrashingKernelEndsOnlyItsServer(t *testing.T) {
	onCluster(t, func(servers []*exec.Cmd) {
		kernel := must(must(openServers(t)[0].Build(t.Context(), source)).Kernel("stray"))
		ctx, cancel := context.WithCancel(within(t, time.Minute))
		go func() {
			_, _ = servers[0].Process.Wait()
			cancel()
		}()
		err := kernel.Run(ctx, gocl.Over(1), make([]uint32, 1), int64(1)<<58)
		if t.Log("the call gave: ", err); err == nil || errors.Is(err, context.DeadlineExceeded) {
			t.Error("the server outlived the kernel")
		}
		checkExecute(t, 1)
	})
}

func TestASilentServerDoesNotOutlastAContext(t *testing.T) {
	onCluster(t, func(servers []*exec.Cmd) {
		device := openServers(t)[0]
		kernel, queue := must(device.BuildKernel(t.Context(), source, "square")), must(device.NewQueue())
		in, out, buffer := []float32{1, -2, 3}, make([]float32, 3), must(gocl.NewBuffer[float32](device, 3))
		if err := kernel.Run(t.Context(), gocl.Over(3), in, out); err != nil || !slices.Equal(out, []float32{1, 4, 9}) {
			t.Fatal(out, err)
		}
		clear(out)
		_ = servers[0].Process.Signal(syscall.SIGSTOP)
		if _, err := syscall.Wait4(servers[0].Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
			t.Fatal(err)
		}
		for name, call := range map[string]func(context.Context) error{
			"Run":  func(ctx context.Context) error { return kernel.Run(ctx, gocl.Over(3), in, out) },
			"Read": func(ctx context.Context) error { return buffer.Read(ctx, out) },
			"Wait": func(ctx context.Context) error { return queue.Submit(gocl.Fill(buffer, 1)).Wait(ctx) },
		} {
			if err := call(within(t, 100*time.Millisecond)); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: %v", name, err)
			}
		}
		_ = servers[0].Process.Signal(syscall.SIGCONT)
		if err := buffer.Read(t.Context(), make([]float32, 3)); err != nil || slices.Max(out) != 0 {
			t.Errorf("afterwards: %v, and the slice holds %v", err, out)
		}
	})
}
