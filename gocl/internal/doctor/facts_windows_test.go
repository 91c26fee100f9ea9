package doctor

import (
	"slices"
	"strconv"
	"testing"
)

func TestTheSystemsRegistryIsRead(t *testing.T) {
	var r systemRegistry
	if names := r.subkeys("SOFTWARE"); !slices.Contains(names, "Microsoft") {
		t.Errorf("SOFTWARE has %q", names)
	}
	version := r.values(versionKey)
	// The first is a text, and the second a DWORD of seconds since 1970.
	for name, least := range map[string]int{"CurrentBuildNumber": 7000, "InstallDate": 1e9} {
		if number, err := strconv.Atoi(version[name]); err != nil || number < least {
			t.Errorf("%s is %q", name, version[name])
		}
	}
	if r.values(`SOFTWARE\No such key`) != nil {
		t.Error("a missing key has values")
	}
}

func TestLoad(t *testing.T) {
	if err := load("kernel32.dll", "Sleep"); err != nil {
		t.Error(err)
	}
	if load("kernel32.dll", "clGetPlatformIDs") == nil || load("no such.dll", "Sleep") == nil {
		t.Error("what is missing was loaded")
	}
}
