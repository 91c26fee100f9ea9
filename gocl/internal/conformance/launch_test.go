//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gocl/gocl/gocl"
)

// A binding is an argument as Run takes it, and a way to see what the kernel left in it.
type binding struct {
	value    any
	contents func() ([]byte, error)
}

// runCase checks a case against piglit's values, and returns the bytes of each of its outputs.
func runCase(ctx context.Context, device *gocl.Device, program *gocl.Program, c testCase) (outputs [][]byte, err error) {
	kernel, err := program.Kernel(c.kernel)
	if err != nil {
		return nil, err
	}
	defer kernel.Close()
	params := kernel.Params()
	bindings, args := make([]binding, len(params)), make([]any, len(params))
	for i, a := range slices.Concat(c.inputs, c.outputs) {
		if a.index >= len(params) {
			return nil, fmt.Errorf("argument %d of a kernel with %d parameters", a.index, len(params))
		}
		if args[a.index] != nil {
			continue // both read and written
		}
		if i >= len(c.inputs) {
			a.data = make([]byte, len(a.data))
		}
		if bindings[a.index], err = bind(ctx, device, params[a.index], a); err != nil {
			return nil, err
		}
		args[a.index] = bindings[a.index].value
		if image, ok := args[a.index].(*gocl.Image); ok {
			defer image.Close()
		}
	}
	if err := kernel.Run(ctx, c.grid(), args...); err != nil {
		return nil, err
	}
	for _, want := range c.outputs {
		got, err := bindings[want.index].contents()
		if err != nil {
			return nil, err
		}
		if err := want.compare(got); !c.mustDiffer && err != nil {
			return nil, err
		} else if c.mustDiffer && err == nil {
			return nil, errors.New("the output matches, and should not")
		}
		outputs = append(outputs, got)
	}
	return outputs, nil
}

func (c testCase) grid() gocl.Grid {
	grid := gocl.Over(c.items[:c.dimensions]...)
	if c.group != nil {
		grid = grid.Group(c.group[:c.dimensions]...)
	}
	if c.offset != nil {
		grid = grid.Offset(c.offset[:c.dimensions]...)
	}
	return grid
}

func bind(ctx context.Context, device *gocl.Device, param gocl.Param, a argument) (binding, error) {
	switch {
	case a.kind == "sampler":
		return binding{value: gocl.Sampler{
			Normalized: a.settings["normalized_coords"] == "1",
			Address:    addressModes[a.settings["addressing_mode"]],
			Linear:     a.settings["filter_mode"] == "LINEAR",
		}}, nil
	case a.kind == "image":
		return bindImage(ctx, device, a)
	case param.Kind == gocl.LocalParam:
		// Piglit asks for local memory with a null buffer, and so gets a pointer's size.
		number := scalarNamed(param.Type.Scalar)
		return binding{value: number.Local(max(a.length, 8/number.size()))}, nil
	case a.data == nil:
		return binding{value: gocl.Null}, nil
	}
	// Piglit hands over bytes, often written as another type than the parameter's. gocl insists on that type.
	element := vectorType(a.scalar, a.lanes)
	if declared := param.Type; declared.Size > 0 && (declared.Scalar != a.scalar || declared.Lanes != a.lanes) {
		element = goType(declared)
	}
	slice, memory := sliceOf(element, a.data)
	if a.kind == "" {
		return binding{value: slice.Index(0).Interface()}, nil
	}
	return binding{slice.Interface(), func() ([]byte, error) { return memory, nil }}, nil
}

var (
	addressModes = map[string]gocl.AddressMode{
		"NONE": gocl.NoAddressing, "CLAMP_TO_EDGE": gocl.ClampToEdge, "CLAMP": gocl.Clamp,
		"REPEAT": gocl.Repeat, "MIRRORED_REPEAT": gocl.MirroredRepeat,
	}
	channelTypes = map[string]gocl.ChannelType{
		"FLOAT": gocl.SingleFloat, "SIGNED_INT8": gocl.Signed8, "UNSIGNED_INT8": gocl.Unsigned8,
	}
)

func bindImage(ctx context.Context, device *gocl.Device, a argument) (binding, error) {
	channel, known := channelTypes[a.settings["image_channel_data_type"]]
	if !known || a.settings["image_channel_order"] != "RGBA" || a.settings["image_type"] != "2d" {
		return binding{}, fmt.Errorf("this runner does not know the image %v", a.settings)
	}
	image, err := gocl.NewBlankImage(device, gocl.ImageSpec{
		Shape: gocl.Image2D, Format: gocl.Format{Order: gocl.RGBA, Type: channel},
		Width: countOr1(a.settings["image_width"]), Height: countOr1(a.settings["image_height"]),
	})
	if err != nil {
		return binding{}, err
	}
	pixels, memory := sliceOf(scalarNamed(a.scalar).Go, a.data)
	read := func() ([]byte, error) { return memory, image.Read(ctx, pixels.Interface()) }
	return binding{image, read}, image.Write(ctx, pixels.Interface())
}

// sliceOf copies data into a new slice, and returns a view of its bytes too.
func sliceOf(element reflect.Type, data []byte) (slice reflect.Value, memory []byte) {
	size := int(element.Size())
	n := (len(data) + size - 1) / size
	slice = reflect.MakeSlice(reflect.SliceOf(element), n, n)
	memory = unsafe.Slice((*byte)(slice.UnsafePointer()), n*size)
	copy(memory, data)
	return slice, memory
}

func vectorType(scalar string, lanes int) reflect.Type {
	if lanes > 1 {
		return reflect.ArrayOf(paddedLanes(lanes), scalarNamed(scalar).Go)
	}
	return scalarNamed(scalar).Go
}

// goType is the Go type that a user would write for a kernel's.
func goType(t *gocl.Type) reflect.Type {
	if t.Scalar != "" {
		return vectorType(t.Scalar, t.Lanes)
	}
	var fields []reflect.StructField
	end := 0
	padTo := func(offset int) {
		if offset > end {
			fields = append(fields, reflect.StructField{
				Name: "_", PkgPath: "conformance", Type: reflect.ArrayOf(offset-end, reflect.TypeFor[byte]()),
			})
		}
	}
	for i, field := range t.Fields {
		padTo(field.Offset)
		member := goType(field.Type)
		if field.Count > 0 {
			member = reflect.ArrayOf(field.Count, member)
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("Field", i), Type: member})
		end = field.Offset + int(member.Size())
	}
	padTo(t.Size)
	return reflect.StructOf(fields)
}
