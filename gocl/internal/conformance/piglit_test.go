//go:build conformance

package conformance

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gocl/gocl/gocl"
)

// unpack takes 15 MB of the package's 2 GB: the OpenCL programs, and their runner with its libraries.
const unpack = `set -e
apt-get download piglit
dpkg-deb --fsys-tarfile piglit_*.deb | tar -x --strip-components=5 --wildcards \
	'*/tests/cl/*' '*/generated_tests/cl/*' '*/bin/cl-program-tester' '*/libpiglitutil.so*' '*/libpiglitutil_cl.so*'
rm piglit_*.deb`

// piglit is the unpacked package, and its runner's verdicts on one device.
type piglit struct {
	root, verdicts string
	device         gocl.DeviceInfo
}

func fetchPiglit(device gocl.DeviceInfo) (*piglit, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	root := filepath.Join(cache, "gocl-piglit")
	key := sha256.Sum256(fmt.Append(nil, device.PlatformName, device.Name, device.Version, device.DriverVersion))
	p := &piglit{root, filepath.Join(root, fmt.Sprintf("verdicts-%x", key[:8])), device}
	if _, err := os.Stat(root); err == nil {
		return p, nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return nil, err
	}
	partial, err := os.MkdirTemp(cache, "gocl-piglit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(partial)
	command := exec.Command("sh", "-c", unpack)
	command.Dir = partial
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("fetching Debian's piglit package (try apt-get update): %w\n%s", err, output)
	}
	return p, os.Rename(partial, root)
}

// load reads the program at a path under the root.
func (p *piglit) load(path string) (program, error) {
	text, err := os.ReadFile(filepath.Join(p.root, path))
	if err != nil {
		return program{}, err
	}
	loaded, err := parseProgram(string(text), filepath.Ext(path) == ".cl")
	if err == nil && loaded.sourceFile != "" {
		text, err = os.ReadFile(filepath.Join(p.root, filepath.Dir(path), loaded.sourceFile))
		loaded.source = string(text)
	}
	return loaded, err
}

// baseline runs piglit's runner on a program. Complete runs are kept, since they take as long as ours.
func (p *piglit) baseline(ctx context.Context, path string) (baseline, error) {
	kept := filepath.Join(p.verdicts, path+".out")
	if output, err := os.ReadFile(kept); err == nil && resultLine.Match(output) {
		return parseBaseline(string(output)), nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, filepath.Join(p.root, "bin", "cl-program-tester"), path)
	command.Dir = p.root
	libraries := append([]string{filepath.Join(p.root, "lib")}, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...)
	command.Env = append(os.Environ(), "PIGLIT_CL_PLATFORM="+p.device.PlatformName, "PIGLIT_CL_DEVICE="+p.device.Name,
		"LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	output, err := command.Output()
	if !resultLine.Match(output) && !crashed(err) {
		return baseline{}, fmt.Errorf("piglit's runner did not start: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return baseline{}, err
	}
	return parseBaseline(string(output)), os.WriteFile(kept, output, 0o600)
}

func crashed(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && !exit.Exited()
}
