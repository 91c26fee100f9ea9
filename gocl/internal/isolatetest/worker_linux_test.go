package isolatetest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/process"
)

const initLog = "GOCL_TEST_INIT_LOG"

func init() {
	if dir := os.Getenv(initLog); dir != "" {
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(os.Getpid())), nil, 0o600))
	}
}

func TestOnlyTheWorkerLoadsADriverAndItRunsNoGo(t *testing.T) {
	if !inChild(t, initLog+"="+t.TempDir(), "GOCL_ISOLATE=1") {
		return
	}
	must(gocl.Devices())
	r := open(t)
	r.wantWorking(t)
	if maps := string(must(os.ReadFile("/proc/self/maps"))); strings.Contains(maps, "OpenCL") || strings.Contains(maps, "pocl") {
		t.Errorf("the host has loaded a driver:\n%s", maps)
	}
	if inits := must(os.ReadDir(os.Getenv(initLog))); len(inits) != 1 {
		t.Errorf("init ran in %d processes", len(inits))
	}
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", workers()[0]))) {
		if target, _ := os.Readlink(file); strings.HasPrefix(target, "socket:") && r.Info().Type == gocl.CPU {
			t.Errorf("the worker has a %s", target)
		}
	}
	r.close()
	if left := workers(); len(left) > 0 {
		t.Errorf("closing left the processes %v", left)
	}
}

func TestAWorkerFindsEveryDeviceThatTheHostHas(t *testing.T) {
	if !inChild(t, "GOCL_ISOLATE=0") {
		return
	}
	for _, info := range must(gocl.Devices()) {
		device := must(gocl.Open(gocl.Isolated(), gocl.WithIndex(info.Platform, info.Index)))
		if name := device.Info().Name; name != info.Name {
			t.Errorf("%d:%d is %s in the host and %s in a worker", info.Platform, info.Index, info.Name, name)
		}
		device.Close()
	}
}

func TestTheWorkerEndsWithItsHost(t *testing.T) {
	if process.IsChild() {
		r := open(t)
		fmt.Println("worker", workers()[0])
		t.Fatal(r.spin.Run(ctx, gocl.Task(), []int32{0}))
	}
	host := process.Child{}.Command(t)
	lines := bufio.NewScanner(must(host.StdoutPipe()))
	must(0, host.Start())
	worker := 0
	for worker == 0 && lines.Scan() {
		_, _ = fmt.Sscanf(lines.Text(), "worker %d", &worker) // other lines leave it 0
	}
	must(0, host.Process.Kill())
	_ = host.Wait() // it was killed
	isDead := func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", worker))
		return err != nil || strings.Contains(string(stat), ") Z ")
	}
	if worker == 0 || !process.Eventually(isDead) {
		t.Errorf("worker %d outlived its host", worker)
	}
}

func TestTheWorkerEndsWithItsLastObjectThoughACancelledKernelRuns(t *testing.T) {
	if !inChild(t) {
		return
	}
	r := open(t)
	flag := must(gocl.NewBuffer[int32](r.Device, 1))
	must(0, must(gocl.NewBuffer[int32](r.Device, 1000)).Close())
	c, cancel := context.WithCancel(ctx)
	go func(before int64) {
		process.Eventually(func() bool { return r.Stats().Launches > before })
		cancel()
	}(r.Stats().Launches)
	if err := r.spin.Run(c, gocl.Task(), flag); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	held := gocl.Stats().AllocatedBytes
	if r.close(); gocl.Stats().AllocatedBytes != held {
		t.Error("memory was freed beside the kernel, which NVIDIA would wait for")
	}
	if len(workers()) != 1 {
		t.Error("the worker has ended before its buffer")
	}
	must(0, flag.Close())
	if !process.Eventually(func() bool { return len(workers()) == 0 && gocl.Stats().Devices == 0 }) {
		t.Errorf("workers %v and %d devices are left", workers(), gocl.Stats().Devices)
	}
}

// The first mailbox starts the shared file, with whose turn it is and the size of its message.
func TestACorruptMailboxCostsOnlyTheWorker(t *testing.T) {
	r, random := open(t), rand.New(rand.NewPCG(1, 2))
	for range 10 {
		r.wantWorking(t)
		shared := must(os.OpenFile(fmt.Sprintf("/proc/%d/fd/3", workers()[len(workers())-1]), os.O_WRONLY, 0))
		garbage := make([]byte, 64)
		for i := range garbage {
			garbage[i] = byte(random.Uint32())
		}
		must(shared.WriteAt(garbage, 0))
		if shared.Truncate(0) == nil {
			t.Error("the file can be cut short under the host")
		}
		must(0, shared.Close())
		x := ramp(0, 64)
		err := r.add.Run(ctx, gocl.Over(len(x)), x, 1)
		if err != nil {
			wantLost(t, err, "corrupt")
			err = r.add.Run(ctx, gocl.Over(len(x)), x, 1)
		}
		must(0, errors.Join(err, checkRamp(x, 1)))
	}
}
