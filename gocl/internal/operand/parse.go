package operand

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/scalar"
)

func (o *Operand) parse(word string, device gocl.DeviceInfo) error {
	if err := checkSupported(o.Param); err != nil {
		return err
	}
	if size, ok := strings.CutPrefix(word, "zeros:"); ok {
		dims, err := ParseDims(size)
		if err != nil {
			return err
		}
		return o.zero(dims, device)
	}
	switch o.Param.Kind {
	case gocl.ImageParam:
		return o.loadPicture(word, device)
	case gocl.SamplerParam:
		return o.parseSampler(word)
	case gocl.LocalParam:
		return errors.New("local memory takes a length: write zeros:N")
	case gocl.ValueParam:
		return o.parseValue(word)
	}
	return o.loadArray(word)
}

func checkSupported(p gocl.Param) error {
	_, numeric := numberType(p)
	if p.Kind == gocl.SamplerParam || p.TypeName == "image2d_t" || numeric && p.Kind != gocl.PipeParam {
		return nil
	}
	return errors.New("only numbers, vectors, 2D images and samplers can be given here; for other types, " +
		"call the kernel from Go (see 'gocl help gen')")
}

func numberType(p gocl.Param) (*scalar.Type, bool) {
	if p.Type == nil {
		return nil, false
	}
	if isBool(p) {
		return scalar.Named("uchar")
	}
	return scalar.Named(p.Type.Scalar)
}

func isBool(p gocl.Param) bool { return p.Type.Name == "bool" && p.Type.Size == 1 }

// lanes is how many of the array's scalars make one element of the parameter's type.
func (o *Operand) lanes() int {
	t, _ := numberType(o.Param)
	return t.StoredLanes(o.Param.Type)
}

func (o *Operand) parseValue(word string) error {
	t, _ := numberType(o.Param)
	list, err := parseList(word, t)
	if err != nil {
		return err
	}
	lanes := max(o.Param.Type.Lanes, 1)
	if list.Data.Len() != lanes {
		return fmt.Errorf("got %d numbers, want %d", list.Data.Len(), lanes)
	}
	o.value = list.Data.Index(0).Interface()
	if lanes > 1 {
		o.value = list.Data.Convert(reflect.ArrayOf(lanes, t.Go)).Interface()
	}
	return nil
}

func (o *Operand) loadArray(word string) error {
	if word == "null" {
		o.value = gocl.Null
		return nil
	}
	t, _ := numberType(o.Param)
	array, err := readArray(word, t)
	if err != nil {
		return err
	}
	if isBool(o.Param) {
		if err := checkBools(array); err != nil {
			return err
		}
	}
	if array.Meaning == npy.Complex && o.Param.Type.Lanes == 3 {
		return errors.New("the numbers are complex, and a vector of three holds no whole pairs")
	}
	if array.Data.Len()%o.lanes() != 0 {
		return fmt.Errorf("got %d numbers, but each element takes %d", array.Data.Len(), o.lanes())
	}
	o.array = &array
	return nil
}

var addressModes = map[string]gocl.AddressMode{
	"none": gocl.NoAddressing, "edge": gocl.ClampToEdge, "border": gocl.Clamp,
	"repeat": gocl.Repeat, "mirror": gocl.MirroredRepeat,
}

func (o *Operand) parseSampler(text string) error {
	words := strings.Split(text, ",")
	sampler := gocl.Sampler{
		Linear:     slices.Contains(words, "linear"),
		Normalized: slices.Contains(words, "normalized"),
	}
	for _, word := range words {
		if mode, ok := addressModes[word]; ok {
			sampler.Address = mode
		} else if word != "nearest" && word != "linear" && word != "normalized" {
			return fmt.Errorf("%.40q is none of nearest, linear, normalized, edge, border, repeat, mirror and none", word)
		}
	}
	o.value = sampler
	return nil
}
