package doctor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gocl/gocl/gocl"
)

func checkProgramCache() Finding {
	dir := gocl.CacheDir()
	if dir == "" {
		return Finding{OK, "cache", "off, so each process compiles its programs again", ""}
	}
	if err := checkWritable(dir); err != nil {
		return Finding{Warning, "cache", fmt.Sprintf("%s cannot be written (%v), so each process compiles its programs again", dir, err),
			"set GOCL_CACHE to a folder that you can write, or to off"}
	}
	if info, err := os.Stat(dir); err == nil && runtime.GOOS != "windows" && info.Mode()&0o022 != 0 {
		return Finding{Warning, "cache", dir + " can be written by others, so its programs are not trusted", "chmod go-w " + dir}
	}
	return Finding{OK, "cache", dir, ""}
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return errors.Unwrap(err)
	}
	probe, err := os.MkdirTemp(dir, "doctor")
	if err != nil {
		return errors.Unwrap(err)
	}
	return os.Remove(probe)
}

func checkPoCLCache() Finding {
	dir := os.Getenv("POCL_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			base = "/tmp"
		}
		dir = filepath.Join(base, "pocl")
	}
	if err := checkWritable(dir); err != nil {
		return Finding{Failure, "PoCL cache", fmt.Sprintf("%s cannot be written (%v), and PoCL needs it to compile", dir, err),
			"set POCL_CACHE_DIR to a folder that you can write"}
	}
	return Finding{OK, "PoCL cache", dir, ""}
}
