package operand

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocl/gocl/gocl"
	"github.com/gocl/gocl/gocl/internal/npy"
	"github.com/gocl/gocl/gocl/internal/picture"
)

// zero makes the operand blank memory of the given width, height and depth.
func (o *Operand) zero(dims []int, device gocl.DeviceInfo) error {
	switch o.Param.Kind {
	case gocl.ValueParam, gocl.SamplerParam:
		return errors.New("zeros: is for pointers and images")
	case gocl.ImageParam:
		if err := checkPictureSize(dims, device); err != nil {
			return err
		}
		o.picture, o.blank = picture.Blank(dims[0], dims[1]), true
		return nil
	}

	count, most := 1, int(device.MaxAlloc)/o.Param.Type.Size
	for _, dim := range dims {
		if dim > 0 && count > most/dim {
			return fmt.Errorf("the device's largest buffer holds %d such elements", most)
		}
		count *= dim
	}
	t, _ := numberType(o.Param)
	if o.Param.Kind == gocl.LocalParam {
		o.value = t.Local(count * o.lanes())
		return nil
	}
	o.array, o.blank = &npy.Array{Type: t, Data: t.Make(count * o.lanes())}, true
	shape := slices.Clone(dims)
	slices.Reverse(shape) // NumPy puts the fastest dimension last
	o.reshape(shape)
	return nil
}

// followInputPictures gives each zeroed picture the depth and the type of those that were read.
func (l *Launch) followInputPictures() {
	var inputs []*picture.Picture
	for _, o := range l.filter(func(o *Operand) bool { return o.IsImage() && !o.blank }) {
		inputs = append(inputs, o.picture)
	}
	for _, o := range l.filter(func(o *Operand) bool { return o.IsImage() && o.blank }) {
		o.picture = picture.Blank(o.picture.Width, o.picture.Height, inputs...)
	}
}

// reshape arranges the array's elements; a vector's lanes add a last dimension.
func (o *Operand) reshape(shape []int) {
	o.array.Shape = slices.Clone(shape)
	if o.lanes() > 1 {
		o.array.Shape = append(o.array.Shape, o.lanes())
	}
}

func checkPictureSize(dims []int, device gocl.DeviceInfo) error {
	if len(dims) != 2 {
		return errors.New("an image needs a width and a height, such as 640x480")
	}
	if most := device.MaxImage2D; dims[0] > most[0] || dims[1] > most[1] {
		return fmt.Errorf("the image is %dx%d, and the device's limit is %dx%d", dims[0], dims[1], most[0], most[1])
	}
	return nil
}
