package doctest

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const ambient = `var (
	ctx     context.Context
	err     error
	dev     *gocl.Device
	prog    *gocl.Program
	kernel  *gocl.Kernel
	queue   *gocl.Queue
	source  string
	n       int
	in, out []float32
	buf     *gocl.Buffer[float32]
	img     image.Image
)`

var imports = strings.Fields(`bytes context embed errors expvar fmt image image/color image/draw image/jpeg image/png io io/fs
	log log/slog math math/rand/v2 net/http os os/signal runtime slices strings sync syscall time
	github.com/gocl/gocl/gocl github.com/gocl/gocl/gocl/algo`)

// What is wrong in a program but fine in an excerpt.
var excerptOnly = regexp.MustCompile(`declared and not used|imported and not used|imported as \w+ and not used|missing function body`)

func TestGoSnippetsCompile(t *testing.T) {
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", exportData(t))
	checkSnippets(t, "go", "kernel.Run(ctx, 4)", func(s snippet) error {
		file, whole, err := parseGo(files, s)
		if err != nil {
			return err
		}
		var problems []error
		config := types.Config{Importer: packages, GoVersion: "go1.27", Error: func(problem error) {
			if whole || !excerptOnly.MatchString(problem.Error()) {
				problems = append(problems, problem)
			}
		}}
		_, _ = config.Check("snippet", files, []*ast.File{file}, nil)
		return errors.Join(problems...)
	})
}

// parseGo reads a block as a whole file, else as statements, else as declarations.
func parseGo(files *token.FileSet, s snippet) (file *ast.File, whole bool, err error) {
	code := fmt.Sprintf("//line %s:%d\n%s", s.path, s.line, s.code)
	if _, err := parser.ParseFile(files, "", code, parser.PackageClauseOnly); err == nil {
		file, err = parser.ParseFile(files, "", code, 0)
		return file, true, err
	}
	preamble := "package snippet\nimport (\"" + strings.Join(imports, `"; "`) + "\")\n"
	given := fmt.Sprintf("//line %s:%d\n%s\n", s.path, s.line-2, s.given)
	file, err = parser.ParseFile(files, "", preamble+"func _() error {\n"+ambient+"\n{\n"+given+"{\n"+code+"}}\nreturn nil\n}", 0)
	if err == nil {
		return file, false, nil
	}
	file, declarationsErr := parser.ParseFile(files, "", preamble+ambient+"\n"+given+code, 0)
	if declarationsErr != nil {
		return nil, false, fmt.Errorf("as statements: %w\nas declarations: %w", err, declarationsErr)
	}
	return file, false, nil
}

// exportData compiles the importable packages in one go, and opens the result for the type checker.
func exportData(t *testing.T) importer.Lookup {
	list := exec.Command("go", append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}"}, imports...)...)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), "=")
		exports[path] = export
	}
	return func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
}
