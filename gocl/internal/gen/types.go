package gen

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

// A goType is the Go spelling of a kernel's type, and the alignment that Go gives it at most.
type goType struct {
	name  string
	align int
}

// structs collects the Go structs for the kernels' structs, each once however many files use it.
type structs struct {
	names    scope
	byName   map[string]goStruct // by the name in OpenCL C
	decls    []string
	comments map[string]string // of the file at hand
}

type goStruct struct {
	goType
	layout string
}

// typeOf spells t. A struct that has no name of its own takes the fallback.
func (s *structs) typeOf(t *gocl.Type, fallback string) (goType, error) {
	number, ok := scalar.Named(t.Scalar)
	switch {
	case len(t.Fields) == 1 && t.Fields[0].Name == "":
		element, err := s.typeOf(t.Fields[0].Type, fallback)
		return goType{fmt.Sprintf("[%d]%s", t.Fields[0].Count, element.name), element.align}, err
	case isPointer(t):
		return goType{fmt.Sprint("uint", 8*t.Size), t.Size}, nil
	case !ok:
		return s.structOf(t, fallback)
	case t.Lanes <= 1:
		return goType{number.Go.String(), number.Go.Align()}, nil
	}
	return goType{fmt.Sprintf("gocl.%s%d", exported(number.OpenCL), t.Lanes), number.Go.Align()}, nil
}

var keyword = regexp.MustCompile(`^(struct|union)( |$)`)

func (s *structs) structOf(t *gocl.Type, fallback string) (goType, error) {
	name := cmp.Or(keyword.ReplaceAllString(t.Name, ""), fallback)
	var body, layout strings.Builder
	write := func(comment, line string) {
		body.WriteString(comment + line + "\n")
		layout.WriteString(line + "\n")
	}
	fieldNames, end, align := newScope(), 0, 1
	padTo := func(offset int) {
		if offset > end {
			write("", fmt.Sprintf("_ [%d]byte", offset-end))
		}
	}
	for _, field := range t.Fields {
		ft, err := s.typeOf(field.Type, name+"_"+field.Name)
		if err != nil {
			return goType{}, fmt.Errorf("field %s of %s: %w", field.Name, name, err)
		}
		if field.Offset < end {
			return goType{}, fmt.Errorf("field %s of %s shares its bytes, which a Go struct cannot do", field.Name, name)
		}
		size := field.Type.Size * max(field.Count, 1)
		if field.Offset%ft.align != 0 || t.Size%ft.align != 0 { // the struct is packed
			ft = goType{fmt.Sprintf("[%d]byte", size), 1}
		} else if field.Count > 0 {
			ft.name = fmt.Sprintf("[%d]%s", field.Count, ft.name)
		}
		padTo(field.Offset)
		write(docComment(s.comments[name+"."+field.Name]), fieldNames.claim(exported(field.Name))+" "+ft.name)
		end, align = field.Offset+size, max(align, ft.align)
	}
	if len(t.Fields) == 0 {
		write("// Only the size is known, as for a union.\n", fmt.Sprintf("Bytes [%d]byte", t.Size))
		end = t.Size
	}
	padTo(t.Size)

	known, ok := s.byName[name]
	if !ok {
		known = goStruct{goType{s.names.claim(exported(strings.TrimSuffix(name, "_t"))), align}, layout.String()}
		s.byName[name] = known
		doc := fmt.Sprintf("%s has the layout of the kernels' %s.\n\n%s", known.name, name, s.comments[name])
		s.decls = append(s.decls, fmt.Sprintf("%stype %s struct {\n%s}\n", docComment(doc), known.name, &body))
	}
	if known.layout != layout.String() {
		return goType{}, fmt.Errorf("another file has a different struct named %s: rename one", name)
	}
	return known.goType, nil
}

// A parameter is a kernel's parameter as the two generated methods take it.
type parameter struct {
	Name       string
	HostType   string // in the method that runs on Go's memory
	DeviceType string // in the method that makes a command
	Arg        string // the expression that is passed on
}

func (s *structs) parameterOf(p gocl.Param, names scope) (parameter, error) {
	if p.Kind == gocl.LocalParam {
		p.Name += "_len"
	}
	name := names.claim(unexported(p.Name))
	as := func(host, device string) (parameter, error) { return parameter{name, host, device, name}, nil }
	switch {
	case p.Kind == gocl.SamplerParam:
		return as("gocl.Sampler", "gocl.Sampler")
	case p.Kind == gocl.QueueParam:
		return as("gocl.DeviceQueue", "gocl.DeviceQueue")
	case p.TypeName == "image2d_t" && p.ReadOnly:
		return as("image.Image", "*gocl.Image")
	case p.TypeName == "image2d_t":
		return as("draw.Image", "*gocl.Image")
	case p.Kind == gocl.ImageParam:
		return as("*gocl.Image", "*gocl.Image")
	case p.Kind == gocl.LocalParam && isVoid(p.Type):
		return parameter{name, "int", "int", "gocl.Local[byte](" + name + ")"}, nil
	case isVoid(p.Type):
		return as("any", "any")
	}

	t, err := s.typeOf(p.Type, p.Name)
	if err != nil {
		return parameter{}, fmt.Errorf("parameter %s: %w", p.Name, err)
	}
	switch p.Kind {
	case gocl.ValueParam:
		return as(t.name, t.name)
	case gocl.LocalParam:
		return parameter{name, "int", "int", "gocl.Local[" + t.name + "](" + name + ")"}, nil
	case gocl.PipeParam:
		return as("*gocl.Pipe["+t.name+"]", "*gocl.Pipe["+t.name+"]")
	}
	return as("[]"+t.name, "*gocl.Buffer["+t.name+"]")
}

func isPointer(t *gocl.Type) bool { return strings.HasSuffix(t.Name, "*") }

func isVoid(t *gocl.Type) bool { return t == nil || t.Size == 0 }
