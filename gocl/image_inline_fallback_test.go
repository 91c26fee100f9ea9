package gocl_test

import (
	"errors"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const readAtCorners = `
kernel void k(read_only image2d_t img, global float4* out) {
  out[get_global_id(0)] = read_imagef(img, sampler, (float2)(get_global_id(0), 1));
}`

func TestWhatInlineImagesCannotDoStaysOnRealOnes(t *testing.T) {
	const nearest = "constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
	path := imagePaths(t)[0]
	linear := "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;"
	if path.inline {
		linear = "0x22;" // which only the compiler can tell is linear; other drivers may number it otherwise
	}
	img := image.NewRGBA(image.Rect(0, 0, 4, 2))
	copy(img.Pix[img.Stride:], []byte{255, 0, 0, 0, 255, 0, 0, 0})
	// Pixel (1, 1) is red, and its corner is half red.
	for name, c := range map[string]struct {
		head, flags string
		want        float32
	}{
		"a linear sampler":           {head: strings.Replace(nearest, "NEAREST", "LINEAR", 1), want: 0.5},
		"a linear sampler by number": {head: "constant sampler_t sampler = " + linear, want: 0.5},
		"a hidden declaration":       {head: "typedef sampler_t Way;\nconstant Way sampler = " + linear, want: 0.5},
		"a test for a macro": {
			head: "#ifdef sampler_t\n" + nearest + "#else\nconstant sampler_t sampler = " + linear + "\n#endif", want: 0.5,
		},
		"pasted tokens": {head: "#define JOIN(a, b) a##b\n" + nearest, want: 1},
		"relaxed maths": {head: nearest, flags: "-cl-fast-relaxed-math", want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := path.Build(ctx, c.head+readAtCorners, gocl.Flags(c.flags))
			mustDo(t, err)
			out := make([]gocl.Float4, 2)
			path.counting(t, false, func() error { return must(program.Kernel("k")).Run(ctx, gocl.Over(2), img, out) })
			if red := out[1][0]; red < c.want-0.01 || red > c.want+0.01 {
				t.Errorf("read %v, want %v", red, c.want)
			}
			checkHidesPrelude(t, program.Log()+program.Source())
		})
	}
}

func TestLinearSamplerArgumentTakesRealImages(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	img := noisyRGBA(rng, 9, 7)
	places, ats, bare := readCoordinates(rng, 64, [2]int{9, 7}, gocl.Sampler{Address: gocl.NoAddressing}, false)
	for i := range places {
		places[i][0] += rng.Float32()
	}
	var got [2][]gocl.Float4
	for i, path := range imagePaths(t) {
		out := make([]gocl.Float4, 3*64)
		path.launch(t, readEveryWay, false, gocl.Over(64).Group(32), img, gocl.Sampler{Linear: true}, places, ats, bare, out)
		for item := range 64 { // whole coordinates with a linear filter are undefined
			got[i] = append(got[i], out[3*item])
		}
	}
	checkSameFloats(t, got, func(int) string { return "a linear read" })
}

func checkHidesPrelude(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(strings.ToLower(text), "gocl_") {
		t.Errorf("the prelude shows in:\n%s", text)
	}
}

func TestErrorsNeverShowTheInlinePrelude(t *testing.T) {
	path := imagePaths(t)[0]
	// Only the real types make this an error.
	_, err := path.Build(ctx, "kernel void k(read_only image2d_t img) {\n  int width = img.width;\n}")
	var failure *gocl.BuildError
	if !errors.As(err, &failure) || len(failure.Diagnostics) == 0 || failure.Diagnostics[0].Line != 2 {
		t.Fatalf("got %v, want a build error on line 2", err)
	}
	checkHidesPrelude(t, err.Error()+failure.Log)

	wantError(t, kernelOn(t, path.Device, flipAndInvert, "k").Run(ctx, gocl.Over(1, 1), 1, 2), "(in image2d_t)")
}

func TestInlineProgramComesBackFromTheDiskCache(t *testing.T) {
	cache := gocl.WithCacheDir(t.TempDir() + "/cache")
	for hits := range int64(2) {
		path := imagePaths(t, cache)[0]
		checkFlipsAndInverts(t, path)
		if stats := path.Stats(); stats.DiskCacheHits != hits {
			t.Errorf("%d programs came from the disk, want %d", stats.DiskCacheHits, hits)
		}
		mustDo(t, path.Close())
	}
}
