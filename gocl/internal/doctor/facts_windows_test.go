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
	if build, err := strconv.Atoi(version["CurrentBuildNumber"]); err != nil || build < 10000 || version["CurrentMajorVersionNumber"] != "10" {
		t.Errorf("a text or a number is wrong in %q", version)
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
