package algo

import (
	"context"
	"embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/private"
)

//go:embed kernels/*.cl
var embedded embed.FS

// A program says how to build some kernels: common.cl describes what they are given.
type program struct {
	files   string // under kernels/, without their extension, separated by spaces
	typ     *number
	op      Op     // none if zero
	value   *value // none if nil
	defines string
	bare    bool // without common.cl
}

// args gives the arguments for VARS.
func (p *program) args() []any {
	if p.value == nil {
		return nil
	}
	return p.value.args
}

// define writes macros, given their names and bodies in turn: strings, ints or bools.
func define(pairs ...any) string {
	text := make([]byte, 0, 192)
	for i := 0; i < len(pairs); i += 2 {
		text = append(append(append(text, "#define "...), pairs[i].(string)...), ' ')
		switch body := pairs[i+1].(type) {
		case string:
			text = append(text, body...)
		case int:
			text = strconv.AppendInt(text, int64(body), 10)
		case bool:
			if text = append(text, '0'); body {
				text[len(text)-1] = '1'
			}
		}
		text = append(text, '\n')
	}
	return string(text)
}

// kernelFiles gives the text of the named files.
func kernelFiles(names string) (all string) {
	for name := range strings.FieldsSeq(names) {
		text, err := embedded.ReadFile("kernels/" + name + ".cl")
		if err != nil {
			return "#error " + err.Error() + "\n"
		}
		all += fmt.Sprintf("#line 1 \"algo/%s.cl\"\n%s", name, text)
	}
	return all
}

// library names the files of the functions that the caller's text may use. Each would slow every build.
func (p program) library(s shape) string {
	files, text := "overloads index_check", p.value.text+"\n"+p.op.Expr+"\n"+p.op.Identity
	if mentions(text, "abs", "clamp", "max", "min") {
		files += " mixed_types"
	}
	if mentions(text, "exp", "log") && s.serial() {
		files += " exp_log"
	}
	return files
}

// source puts the value first, where none of our macros can meet the user's names.
func (p program) source(s shape) string {
	var text strings.Builder
	// Some drivers report warnings on the process's stderr.
	text.WriteString("#pragma clang diagnostic ignored \"-Weverything\"\n")
	if s.double {
		text.WriteString("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n")
	}
	if p.value != nil {
		text.WriteString(define("GOCL_DOUBLE", s.double) + kernelFiles(p.library(s)) + p.value.source())
	}
	text.WriteString(define("T", p.typ.name, "BITS", p.typ.bits, "SIZE", p.typ.size, "SIGNED", p.typ.signed,
		"FLOATING", p.typ.floating, "GROUP", s.group, "NVIDIA", s.nvidia, "SIMULATED", s.simulated))
	text.WriteString(p.defines)
	if !p.bare {
		text.WriteString(kernelFiles("common"))
	}
	if p.op != (Op{}) {
		text.WriteString(kernelFiles("op") + p.op.source())
	}
	text.WriteString(kernelFiles(p.files))
	return text.String()
}

func (j *job) kernel(p *program, name string) (*gocl.Kernel, error) {
	key := appendStrings(make([]byte, 0, 512), name, p.files, p.typ.name, p.op.Expr, p.op.Identity, p.defines)
	if p.value != nil {
		key = p.value.appendKey(key)
	}
	if kernel := j.state.findKernel(key); kernel != nil {
		return kernel, nil
	}
	kernel, err := p.build(j.ctx, j.dev, j.shape, name)
	if err != nil {
		return nil, err
	}
	return j.state.keepKernel(string(key), kernel), nil
}

func (p program) build(ctx context.Context, dev *gocl.Device, s shape, name string) (*gocl.Kernel, error) {
	if !s.double && (p.value != nil && p.value.usesDouble() || p.typ == numberOf[float64]()) {
		return nil, fmt.Errorf("%s has no double precision: use float32: %w",
			dev.Info().Name, gocl.ErrUnsupported)
	}
	return dev.BuildKernel(ctx, p.source(s), name, gocl.Flags(private.TrustConst))
}
