package differential

import (
	"fmt"
	"image"
	"strings"

	"github.com/gocl/gocl/gocl"
)

var byteElement = newElement[uint8]("uchar", "", lane{"", "uchar"})

var samplers = []gocl.Sampler{
	{}, {Address: gocl.Clamp}, {Linear: true},
	{Normalized: true}, {Normalized: true, Address: gocl.Repeat}, {Normalized: true, Address: gocl.MirroredRepeat},
}

// Every product is exact, so it does not matter which a compiler fuses with a sum.
var colourSteps = []string{
	"c = 1.0f - c;",
	"c = c.zyxw;",
	"c = fmax(c, c.wxyz);",
	"c.y = (float)(get_image_width(in) & 7) * 0.125f;",
	"if ((at.x + at.y) % 3 == 0) return;",
}

func (p *program) addImageKernel(name string, tricky bool) *kernel {
	// The compiler of rusticl 22.3 aborts on a source with both a declared sampler and a sampler parameter.
	if len(p.kernels) == 0 {
		p.passesSamplers = p.chance(40)
	}
	k := &kernel{name: name, takesSampler: p.passesSamplers, shapes: generateShapes(p.random, false, 4)}
	sampler := ""
	statements := []string{"int2 at = (int2)(get_global_id(0), get_global_id(1));"}
	switch {
	case k.takesSampler:
		sampler = "sampler_t sampler, "
		statements = append(statements, "float4 c = read_imagef(in, sampler, convert_float2(at + shift) * 0.125f);")
	case p.chance(60):
		declared := p.newName("sampler")
		p.declareOnce(fmt.Sprintf("constant sampler_t %s = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | %s;",
			declared, pick(p.random, "CLK_ADDRESS_CLAMP", "CLK_ADDRESS_CLAMP_TO_EDGE")))
		statements = append(statements, "float4 c = read_imagef(in, "+declared+", at + shift);")
	default:
		statements = append(statements, "float4 c = read_imagef(in, clamp(at + shift, (int2)(0), get_image_dim(in) - 1));")
	}
	for range p.IntN(3) {
		statements = append(statements, pick(p.random, colourSteps...))
	}
	if tricky {
		statements = append(statements, "uint v = 0; // for the disguise", p.disguise(k, pick(p.random,
			"c.x = (float)(get_global_size(0) & 15) * 0.0625f;", "if (at.x & 1) return;", "c.z = (float)(get_image_height(in) & 7) * 0.125f;")))
	}
	p.kernels = append(p.kernels, fmt.Sprintf(
		"kernel void %s(int shift, %sread_only image2d_t in, write_only image2d_t out) {\n  %s\n  write_imagef(out, at, c);\n}",
		name, sampler, strings.Join(statements, "\n  ")))
	return k
}

// A picture is a Go image within a larger one.
type picture struct {
	*array
	model         string
	whole, bounds image.Rectangle
}

func (c *call) addImageArguments() {
	c.args = []argument{valueArgument(pick(c.random, 0, 0, 1, -3))}
	if c.kernel.takesSampler {
		c.args = append(c.args, valueArgument(pick(c.random, samplers...)))
	}
	in := c.newPicture(pick(c.random, "RGBA", "RGBA", "RGBA", "NRGBA", "Gray"))
	c.addPicture(in, c.method != byExecute && c.chance(15))
	if c.method == byExecute {
		return
	}
	out := in
	if in.model != "RGBA" || c.chance(60) {
		out = c.newPicture("RGBA")
	} else if c.chance(50) {
		// It overlaps the input in part, if there is a border to move into.
		out.bounds = out.bounds.Sub(out.bounds.Min).Add(out.whole.Min)
	}
	for y := out.bounds.Min.Y; y < out.bounds.Max.Y; y++ {
		out.allowChange(out.offset(out.bounds.Min.X, y), out.offset(out.bounds.Max.X, y))
	}
	c.addPicture(out, false)
}

func (c *call) newPicture(model string) picture {
	origin := pick(c.random, image.Point{}, image.Pt(-5, 9))
	p := picture{model: model, bounds: image.Rect(0, 0, c.shape.width(), c.shape.height()).Add(origin)}
	p.whole = p.bounds.Inset(pick(c.random, 0, 0, -1, -4))
	p.array = c.newArray(byteElement, p.offset(p.whole.Min.X, p.whole.Max.Y)+margin)
	return p
}

func (c *call) addPicture(p picture, onDevice bool) {
	text := fmt.Sprintf("%s %v of %v in %s", p.model, p.bounds, p.whole, p.name)
	if onDevice {
		text = "NewImage(" + text + ")"
	}
	c.args = append(c.args, argument{text, func(l *launch) (any, error) {
		if !onDevice {
			return p.image(), nil
		}
		img, err := gocl.NewImage(l.dev, p.image())
		if err == nil {
			l.opened = append(l.opened, img)
		}
		return img, err
	}})
}

func (p picture) pixelSize() int {
	if p.model == "Gray" {
		return 1
	}
	return 4
}

func (p picture) offset(x, y int) int {
	return margin + ((y-p.whole.Min.Y)*p.whole.Dx()+x-p.whole.Min.X)*p.pixelSize()
}

func (p picture) image() image.Image {
	pixels, stride := p.bytes[p.offset(p.bounds.Min.X, p.bounds.Min.Y):], p.whole.Dx()*p.pixelSize()
	switch p.model {
	case "Gray":
		return &image.Gray{Pix: pixels, Stride: stride, Rect: p.bounds}
	case "NRGBA":
		return &image.NRGBA{Pix: pixels, Stride: stride, Rect: p.bounds}
	}
	return &image.RGBA{Pix: pixels, Stride: stride, Rect: p.bounds}
}
