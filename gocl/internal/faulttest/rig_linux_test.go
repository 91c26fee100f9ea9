package faulttest

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gocl/gocl/gocl"
)

const addSource = `
kernel void add(global const int* x, int k, global int* y) { y[get_global_id(0)] = x[get_global_id(0)] + k; }`

const source = addSource + `
typedef struct { int count; float weight; } Tally;
kernel void tally(global Tally* t, local int* one) { *one = 1; t->count += *one; }
kernel void invert(read_only image2d_t from, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, 1.0f - read_imagef(from, at));
}
kernel void sample(read_only image2d_t from, sampler_t sampler, global int* red) {
  *red = convert_int_rte(255 * read_imagef(from, sampler, (float2)(0.5f, 0.5f)).x);
}`

// errWrong marks a call that succeeded with a wrong result.
var errWrong = errors.New("wrong result")

// A rig is a device with the kernels of source.
type rig struct {
	ctx                        context.Context
	device                     *gocl.Device
	program                    *gocl.Program
	add, tally, invert, sample *gocl.Kernel
}

var savedRig []byte

// buildRig loads a saved program on a GPU, since a sweep opens hundreds of rigs. A CPU's inline path needs the source.
func buildRig(ctx context.Context, device *gocl.Device) (*gocl.Program, error) {
	if savedRig != nil {
		return device.BuildBinary(ctx, savedRig)
	}
	program, err := device.Build(ctx, source)
	if err == nil && device.Info().Type == gocl.GPU {
		savedRig, err = program.Binary()
	}
	return program, err
}

func openRig(ctx context.Context) (r rig, err error) {
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	r.ctx = ctx
	if r.device, err = gocl.Open(); err != nil {
		return r, err
	}
	if r.program, err = buildRig(ctx, r.device); err != nil {
		return r, err
	}
	for name, kernel := range map[string]**gocl.Kernel{"add": &r.add, "tally": &r.tally, "invert": &r.invert, "sample": &r.sample} {
		if *kernel, err = r.program.Kernel(name); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r rig) close() {
	for _, kernel := range []*gocl.Kernel{r.add, r.tally, r.invert, r.sample} {
		if kernel != nil {
			kernel.Close()
		}
	}
	if r.program != nil {
		r.program.Close()
	}
	if r.device != nil {
		r.device.Close()
	}
}

// ramp returns first, first+1, and so on.
func ramp(first int32, n int) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = first + int32(i)
	}
	return s
}

// isRamp returns err, or else errWrong unless got is a ramp from first.
func isRamp(err error, got []int32, first int32) error {
	for i, v := range got {
		if err == nil && v != first+int32(i) {
			return fmt.Errorf("%w: element %d is %d, not %d", errWrong, i, v, first+int32(i))
		}
	}
	return err
}

// with calls use on what was just made, then closes it.
func with[T io.Closer](made T, err error) func(use func(T) error) error {
	return func(use func(T) error) error {
		if err != nil {
			return err
		}
		return errors.Join(use(made), made.Close())
	}
}
