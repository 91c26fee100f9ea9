package gocl_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// imagePath is a device on which the inline image path is either allowed or turned off.
type imagePath struct {
	*gocl.Device
	inline bool // whether it should take that path where a launch allows
}

// imagePaths opens the device twice: as it comes, and with real images only.
func imagePaths(t *testing.T, opts ...gocl.Option) [2]imagePath {
	t.Helper()
	var paths [2]imagePath
	for i, setting := range []string{"1", "0"} {
		t.Setenv("GOCL_INLINE_IMAGES", setting)
		d := ownDevice(t, opts...)
		known := isIntel(d) || strings.Contains(d.Info().PlatformName, "Portable Computing Language")
		known = known && runtime.GOARCH == "amd64" // the inline functions convert floats as x86 does
		paths[i] = imagePath{d, setting == "1" && known && (d.SharesMemory() || d.IsIsolated() && d.Info().Type&gocl.CPU != 0)}
	}
	return paths
}

func isIntel(d *gocl.Device) bool { return strings.Contains(d.Info().PlatformName, "Intel") }

// checksBounds tells whether real images may be used outside their bounds. Intel's reach wild memory.
func (p imagePath) checksBounds() bool { return p.inline && !isIntel(p.Device) }

// launch runs the source's kernel k, and checks that it took the inline path if and only if it could.
func (p imagePath) launch(t *testing.T, source string, eligible bool, grid gocl.Grid, args ...any) {
	t.Helper()
	k := kernelOn(t, p.Device, source, "k")
	p.counting(t, eligible, func() error { return k.Run(ctx, grid, args...) })
}

func (p imagePath) counting(t *testing.T, eligible bool, launch func() error) {
	t.Helper()
	before := p.Stats().InlineImageLaunches
	mustDo(t, launch())
	if got, want := p.Stats().InlineImageLaunches > before, p.inline && eligible; got != want {
		t.Fatalf("took the inline path: %v, want %v", got, want)
	}
}

func noisyRGBA(rng *rand.Rand, width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	scramble(rng, img.Pix)
	return img
}

// awkwardFloat gives a multiple of 1/steps or a neighbour of one, from -span to span; or an extreme.
func awkwardFloat(rng *rand.Rand, steps, span int) float32 {
	multiple := float32(rng.IntN(2*steps*span+1)-steps*span) / float32(steps)
	switch rng.IntN(8) {
	case 0:
		return math.Float32frombits(rng.Uint32())
	case 1:
		extremes := []float64{math.NaN(), math.Inf(1), 0, 1e-42, 1 << 31, 1<<23 + 1, 1<<24 - 1}
		return float32(math.Copysign(extremes[rng.IntN(len(extremes))], float64(multiple)))
	case 2:
		return rng.Float32() * float32(span)
	}
	return math.Float32frombits(math.Float32bits(multiple) + rng.Uint32N(5) - 2)
}

func checkSameFloats(t *testing.T, got [2][]gocl.Float4, describe func(i int) string) {
	t.Helper()
	for i, inline := range got[0] {
		for channel, value := range inline {
			if math.Float32bits(value) != math.Float32bits(got[1][i][channel]) {
				t.Fatalf("%s: %v inline, %v on real images", describe(i), inline, got[1][i])
			}
		}
	}
}

const readEveryWay = `
kernel void k(read_only image2d_t img, sampler_t sampler, global const float2* places, global const int2* ats,
              global const int2* bare, global float4* out) {
  size_t i = get_global_id(0);
  out[3 * i] = read_imagef(img, sampler, places[i]);
  out[3 * i + 1] = read_imagef(img, sampler, ats[i]);
  out[3 * i + 2] = read_imagef(img, bare[i]);
}`

// readCoordinates gives the arguments of readEveryWay. With `wild`, they go where OpenCL leaves the result
// undefined too.
func readCoordinates(rng *rand.Rand, n int, size [2]int, sampler gocl.Sampler, wild bool) (
	places []gocl.Float2, ats, bare []gocl.Int2,
) {
	places, ats, bare = make([]gocl.Float2, n), make([]gocl.Int2, n), make([]gocl.Int2, n)
	for i := range n {
		for axis, length := range size {
			steps, span := 1, 3*length
			if sampler.Normalized {
				steps, span = length, 3
			}
			inside := int32(rng.IntN(length))
			places[i][axis], ats[i][axis], bare[i][axis] = (float32(inside)+0.5)/float32(steps), inside, inside
			if wild || sampler.Address != gocl.NoAddressing {
				places[i][axis] = awkwardFloat(rng, steps, span)
				ats[i][axis] = rng.Int32() >> rng.IntN(32) * int32(1-2*rng.IntN(2))
			}
			if wild {
				bare[i][axis] = int32(rng.IntN(length+4) - 2)
			}
		}
	}
	return places, ats, bare
}

func TestInlineReadsMatchRealImages(t *testing.T) {
	paths := imagePaths(t)
	rng := rand.New(rand.NewPCG(1, 1))
	const n = 4096
	for _, size := range [][2]int{{1, 1}, {5, 3}, {64, 16}, {641, 77}} {
		img := noisyRGBA(rng, size[0], size[1])
		for mode := range 10 {
			sampler := gocl.Sampler{Address: gocl.AddressMode(mode / 2), Normalized: mode%2 == 1}
			if !sampler.Normalized && (sampler.Address == gocl.Repeat || sampler.Address == gocl.MirroredRepeat) {
				continue
			}
			places, ats, bare := readCoordinates(rng, n, size, sampler, paths[0].checksBounds())
			var got [2][]gocl.Float4
			for i, path := range paths {
				got[i] = make([]gocl.Float4, 3*n)
				path.launch(t, readEveryWay, true, gocl.Over(n).Group(32), img, sampler, places, ats, bare, got[i])
			}
			checkSameFloats(t, got, func(i int) string {
				return fmt.Sprintf("%v image, %+v, at %v", size, sampler, []any{places[i/3], ats[i/3], bare[i/3]}[i%3])
			})
		}
	}
}

func TestInlineWritesMatchRealImages(t *testing.T) {
	const source = `
kernel void k(global const float4* colours, int2 shift, write_only image2d_t img) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(img, at + shift, colours[at.y * get_image_width(img) + at.x]);
}`
	paths := imagePaths(t)
	rng := rand.New(rand.NewPCG(2, 2))
	const width, height = 192, 101
	colours := make([]float32, 4*width*height)
	for i := range colours {
		colours[i] = awkwardFloat(rng, 510, 2) // every other one is a tie
	}
	shifts := []gocl.Int2{{0, 0}}
	if paths[0].checksBounds() {
		shifts = append(shifts, gocl.Int2{5, 7}, gocl.Int2{-9, -2})
	}
	for _, shift := range shifts {
		var got [2]*image.RGBA
		for i, path := range paths {
			got[i] = noisyRGBA(rand.New(rand.NewPCG(3, 3)), width, height)
			path.launch(t, source, true, gocl.Over(width, height).Group(32, 1), colours, shift, got[i])
		}
		checkSameImage(t, fmt.Sprint("shifted by ", shift), got[0], got[1])
	}
}

// Each line would show a compiler that fused or reordered arithmetic across an accessor, or a declaration
// that the inline path misread.
const ordinaryFilter = `
#define EDGES CLK_ADDRESS_CLAMP_TO_EDGE
#define DECLARE(name, mode) const sampler_t name = CLK_FILTER_NEAREST | mode;
#define INPUT read_only image2d_t
const sampler_t edge = EDGES | CLK_FILTER_NEAREST;
__constant sampler_t border = CLK_ADDRESS_CLAMP | // a comment; with a semicolon
                              CLK_FILTER_NEAREST;
sampler_t const tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

float4 blur(__read_only image2d_t img, sampler_t sampler, int2 at) {
  float4 sum = 0;
  for (int x = -2; x <= 2; ++x) sum += read_imagef(img, sampler, at + (int2)(x, 1)) * 0.21f;
  return sum;
}

kernel void k(INPUT img, float4 gain, int asks_format, global float4* all) {
  DECLARE(mirrored, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT)
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  global float4* out = all + 8 * (at.y * get_image_width(img) + at.x);
  float4 own = read_imagef(img, at), scaled = own * gain;
  out[0] = 1.0f - own;
  out[1] = scaled + read_imagef(img, edge, at - 1);
  out[2] = own * gain + read_imagef(img, border, at + 1) * own;
  out[3] = blur(img, edge, at) - blur(img, border, at);
  out[4] = read_imagef(img, tiled, convert_float2(at) * gain.xy - gain.zw);
  out[5] = read_imagef(img, mirrored, convert_float2(at) / convert_float2(get_image_dim(img)) * 3 - 1);
  out[6] = (float4)(pow(own.x, gain.x), sin(own.y * 9), dot(own, gain), length(own));
  out[7] = (float4)(get_image_height(img), __LINE__, 0, 0);
  if (asks_format) out[7].zw = (float2)(get_image_channel_order(img), get_image_channel_data_type(img));
}`

func TestInlineFilterMatchesRealImages(t *testing.T) {
	img := noisyRGBA(rand.New(rand.NewPCG(4, 4)), 96, 37)
	paths := imagePaths(t)
	asksFormat := 0
	if paths[0].inline { // rusticl answers with garbage
		asksFormat = 1
	}
	gain := gocl.Float4{0.37, 1.9, 0.11, 2.3}
	var got [2][]gocl.Float4
	for i, path := range paths {
		got[i] = make([]gocl.Float4, 8*96*37)
		path.launch(t, ordinaryFilter, true, gocl.Over(96, 37).Group(32, 1), img, gain, asksFormat, got[i])
	}
	checkSameFloats(t, got, func(i int) string { return fmt.Sprintf("out[%d] of pixel %d", i%8, i/8) })
}
