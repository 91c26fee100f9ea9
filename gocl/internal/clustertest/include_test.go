//go:build cluster && linux

package clustertest

import (
	"errors"
	"maps"
	"os/exec"
	"testing"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/includetest"
)

func TestIncludesReachAServer(t *testing.T) {
	onCluster(t, func([]*exec.Cmd) {
		device := openServers(t)[0]
		trees := includetest.Portable()
		maps.Copy(trees, includetest.Linked())
		for name, tree := range trees {
			dir, out := tree.Write(t), []int32{0}
			program, err := device.BuildFile(t.Context(), dir+"/main.cl", gocl.IncludeDir(dir+"/lib dir"))
			if err == nil {
				err = must(program.Kernel("k")).Run(t.Context(), gocl.Task(), out)
			}
			if err != nil || out[0] != 7 {
				t.Errorf("%s: got %d, %v", name, out[0], err)
			}
		}

		broken := includetest.Tree{"main.cl": "#if 1\n#include \"a.h\"\n#endif\nint b = B;", "a.h": "\nint a = A;"}.FS()
		_, err := device.BuildFS(t.Context(), broken, "main.cl")
		if failure, ok := errors.AsType[*gocl.BuildError](err); !ok || len(failure.Diagnostics) != 2 ||
			failure.Diagnostics[0].String()[:8] != "a.h:2:9:" || failure.Diagnostics[1].String()[:12] != "main.cl:4:9:" {
			t.Errorf("got %v", err)
		}
		if _, err := device.BuildFS(t.Context(), includetest.Local()["#include_next"].FS(), "main.cl", gocl.IncludeDir("lib dir")); !errors.Is(err, gocl.ErrUnsupported) {
			t.Errorf("got %v, want ErrUnsupported", err)
		}
	})
}
