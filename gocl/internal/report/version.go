package report

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// Version tells which build of gocl this is.
type Version struct {
	Module       string // "devel" if the go command recorded none
	Commit       string `json:",omitempty"`
	Modified     bool   `json:",omitempty"`
	Go, OS, Arch string
}

// ThisVersion describes the running program.
func ThisVersion() Version {
	info, found := debug.ReadBuildInfo()
	if !found {
		info = &debug.BuildInfo{}
	}
	return versionOf(info)
}

func versionOf(info *debug.BuildInfo) Version {
	v := Version{Module: info.Main.Version, Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH}
	if v.Module == "" || v.Module == "(devel)" || info.Main.Replace != nil {
		v.Module = "devel"
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			v.Commit = fmt.Sprintf("%.12s", setting.Value)
		case "vcs.modified":
			v.Modified = setting.Value == "true"
		}
	}
	return v
}

// String names the commit and the changes only if the module's version does not.
func (v Version) String() string {
	words := []string{v.Module}
	if !strings.Contains(v.Module, v.Commit) {
		words = append(words, v.Commit)
	}
	if v.Modified && !strings.HasSuffix(v.Module, "+dirty") {
		words = append(words, "(modified)")
	}
	return strings.Join(append(words, v.Go, v.OS+"/"+v.Arch), " ")
}
