package gen

import (
	"go/constant"
	"go/format"
	gotoken "go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"
)

const commented = `// A licence, not documentation.

#define MAKE(name) kernel void name(global int* p) { *p = '{'; }
/**
 * A point.
 */
typedef struct __attribute__((aligned(16))) {
  // Across.
  float x;
  float y, z; ///< The others.
  int tags[2]; /* Labels. */
  int bare;
} Point;

// Made by a macro.
MAKE(made)
// Moves a Point.
// Twice.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void move(global Point* p) { if (p) { printf("}"); } }  // end of move
kernel void plain(global Point* move) {}
`

func TestComments(t *testing.T) {
	found := comments(commented)
	for name, want := range map[string]string{
		"Point": "A point.", "Point.x": "Across.", "Point.y": "The others.", "Point.z": "The others.",
		"Point.tags": "Labels.", "Point.bare": "",
		"made": "Made by a macro.", "move": "Moves a Point.\nTwice.", "plain": "",
	} {
		if got := strings.TrimSpace(found[name]); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"blur_rows": "BlurRows blurRows", "WIDTH": "WIDTH width", "3d view": "X3dView x3dView", "été": "Été été", "_": "X x",
	} {
		if got := exported(name) + " " + unexported(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzSourceStaysText(f *testing.F) {
	for _, seed := range []string{
		commented, "a`b\r\n\ufeff\xe9\x00", "//go:generate touch x\n", "/*\n+build ignore\ngo:generate x\n*/", "M(", "struct{",
	} {
		f.Add(seed)
	}
	directive := regexp.MustCompile(`(?m)^//(go:|\s*\+build)`)
	f.Fuzz(func(t *testing.T, source string) {
		comments(source)
		value, err := types.Eval(gotoken.NewFileSet(), nil, gotoken.NoPos, literal(source))
		if err != nil || constant.StringVal(value.Value) != source {
			t.Fatalf("%s is not the source: %v", literal(source), err)
		}
		code, err := format.Source([]byte("package p\n\n" + docComment(source) + "const " + exported(source) + " = 0\n"))
		if err != nil || directive.Match(code) || strings.Contains(literal(source), "\n//go:") {
			t.Fatalf("got %s, %v", code, err)
		}
	})
}
