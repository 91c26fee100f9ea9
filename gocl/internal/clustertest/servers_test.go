//go:build cluster && linux

package clustertest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"github.com/gocl/gocl/gocl/internal/process"
)

const withDriver = "../../../.ci/with-driver"

// onCluster runs a test's body in a process whose only devices are two servers. The process is new because
// PoCL chooses its devices once. Its network has only a loopback interface, because pocld opens its peer
// port on every interface, whatever address it is given.
func onCluster(t *testing.T, body func(servers []*exec.Cmd)) {
	if !process.IsChild() {
		rerunIsolated(t)
		return
	}
	raiseLoopback(t)
	ports := []int{10000, 10010}
	var servers []*exec.Cmd
	for _, port := range ports {
		servers = append(servers, startServer(t, port))
	}
	t.Setenv("POCL_DEVICES", "remote remote")
	// After # comes the address by which servers reach each other. Servers that do so fail together.
	for i, port := range ports {
		t.Setenv(fmt.Sprintf("POCL_REMOTE%d_PARAMETERS", i), fmt.Sprintf("127.0.0.1:%d/0#-", port))
	}
	body(servers)
}

func rerunIsolated(t *testing.T) {
	if output, err := exec.Command(withDriver, "pocl7").CombinedOutput(); err != nil {
		t.Fatalf("installing PoCL 7: %v\n%s", err, output)
	}
	client := process.Child{Wrapper: []string{withDriver, "pocl7"}, Args: []string{"-test.timeout=2m"}, Env: []string{"GOCL_DEVICE="}}.Command(t)
	client.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	// PoCL 7.1 drops its connections whenever standard input is readable, so this stays open and idle.
	defer must(client.StdinPipe()).Close()
	output, err := client.CombinedOutput()
	if err != nil {
		t.Errorf("in new user and network namespaces: %v", err)
	}
	t.Logf("%s", output)
}

func raiseLoopback(t *testing.T) {
	socket := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM, 0))
	defer syscall.Close(socket)
	request := struct {
		name  [syscall.IFNAMSIZ]byte
		flags uint16
		_     [22]byte
	}{name: [syscall.IFNAMSIZ]byte{'l', 'o'}, flags: syscall.IFF_UP}
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(socket), syscall.SIOCSIFFLAGS, uintptr(unsafe.Pointer(&request)))
	if errno != 0 {
		t.Fatal("raising the loopback interface: ", errno)
	}
}

func startServer(t *testing.T, port int) *exec.Cmd {
	// PoCL 7.1's client stamps a request after sending it, on the stack of a caller that may have its answer
	// by then. A server that pre-empts the sender makes that likely, and a batch process never does.
	server := exec.Command("chrt", "--batch", "0", "pocld", "-a", "127.0.0.1", "-p", fmt.Sprint(port))
	server.Dir = t.TempDir() // for a core file
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	// The second port opens last. Dialling it would look like a client, so ask the kernel.
	listening := fmt.Sprintf(":%04X ", port+1)
	if !process.Eventually(func() bool { return strings.Contains(string(must(os.ReadFile("/proc/net/tcp"))), listening) }) {
		t.Fatal("pocld does not listen")
	}
	return server
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
