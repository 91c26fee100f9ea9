package c

import (
	"os/exec"
	"strings"
	"testing"
)

func TestBuildsAgainstTheInstalledLibrary(t *testing.T) {
	const script = `
		make -C ../.. install PREFIX="$1" >&2
		export PKG_CONFIG_PATH="$1/lib/pkgconfig" LD_LIBRARY_PATH="$1/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
		cc -std=c23 -pedantic -Wall -Wextra -Werror main.c $(pkg-config --cflags --libs gocl) -o "$1/groups"
		"$1/groups"

		# A worker must not run the main of a program that opens the library only as it runs.
		cc -std=c23 -shared -fPIC -Dmain=run main.c $(pkg-config --cflags --libs gocl) -o "$1/plugin.so"
		cc -std=c23 -x c - -ldl -o "$1/late" <<-END
			#include <dlfcn.h>
			int main() { return ((int (*)())dlsym(dlopen("$1/plugin.so", RTLD_NOW), "run"))(); }
		END
		GOCL_ISOLATE=1 "$1/late"`
	var log strings.Builder
	shell := exec.Command("sh", "-ec", script, "sh", t.TempDir())
	shell.Stderr = &log
	printed, err := shell.Output()
	if want := strings.Repeat("5 5 5 10 10 10 15 15 15 20 20 20\n", 4); err != nil || string(printed) != want {
		t.Errorf("got %q, %v; want %q\n%s", printed, err, want, &log)
	}
}
