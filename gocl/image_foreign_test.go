package gocl_test

import (
	"context"
	"image"
	"image/color"
	"sync/atomic"
	"testing"

	"github.com/gocl/gocl/gocl"
)

const copyingPixels = `kernel void copy(read_only image2d_t in, write_only image2d_t out) {
	int2 at = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(out, at, read_imagef(in, at));
}`

// negative has a SubImage method that gives other pixels than its own.
type negative struct{ *image.Gray16 }

func (n negative) At(x, y int) color.Color { return color.Gray16{Y: ^n.Gray16At(x, y).Y} }

func TestGroupsSplitAnImageOfAnotherType(t *testing.T) {
	if !device(t).Info().Images {
		t.Skip("no images")
	}
	group := must(gocl.BuildGroup(ctx, []*gocl.Device{device(t), ownDevice(t)}, copyingPixels, "copy"))
	defer group.Close()
	img := image.NewGray16(image.Rect(0, 0, 2, 64))
	mustDo(t, group.Run(ctx, gocl.Over(2, 64), gocl.SplitImage(negative{img}), gocl.SplitImage(img)))
	wantSame(t, img.Pix, tabulate(256, func(int) byte { return 255 }))
	wantError(t, group.Run(ctx, gocl.Over(2, 64), gocl.SplitImage(img), gocl.SplitImage(negative{img})), "can write only")
}

func TestAlphaIsChangedAtTheDepthOfTheOutput(t *testing.T) {
	if !device(t).Info().Images {
		t.Skip("no images")
	}
	faint := color.NRGBA{200, 100, 50, 2}
	in, out := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewRGBA64(image.Rect(0, 0, 1, 1))
	in.SetNRGBA(0, 0, faint)
	mustDo(t, kernel(t, copyingPixels, "copy").Run(ctx, gocl.Over(1, 1), in, out))
	wantSame(t, []color.Color{out.At(0, 0)}, []color.Color{color.RGBA64Model.Convert(faint)})
}

func TestAnImageOfAnotherTypeIsCopiedInItsTurn(t *testing.T) {
	d := device(t)
	if !d.Info().Images {
		t.Skip("no images")
	}
	k, r, grid := kernel(t, copyingPixels, "copy"), image.Rect(0, 0, 1, 1), gocl.Over(1, 1)
	onDevice := must(gocl.NewImage(d, image.NewGray16(r)))
	submit := func(opt gocl.QueueOption) func(context.Context, ...gocl.Command) error {
		return func(ctx context.Context, commands ...gocl.Command) error {
			q := must(d.NewQueue(opt))
			gate, open := gocl.NewUserEvent()
			last := gate
			for _, command := range commands {
				last = q.Submit(command, last)
			}
			open(nil)
			return last.Wait(ctx)
		}
	}
	for _, do := range []func(context.Context, ...gocl.Command) error{d.Do, submit(nil), submit(gocl.OutOfOrder())} {
		first, second, third := &image.Gray16{Pix: []byte{0x12, 0x34}, Stride: 2, Rect: r}, image.NewGray16(r), image.NewGray16(r)
		mustDo(t, do(ctx, k.Call(grid, first, second), k.Call(grid, negative{second}, third),
			gocl.Copy(onDevice, gocl.Box{Of: negative{third}, Size: [3]int{1, 1}}), gocl.Copy(second, onDevice)))
		wantSame(t, append(third.Pix, second.Pix...), []byte{0xed, 0xcb, 0x12, 0x34})
		wantError(t, do(ctx, k.Call(grid, first, negative{second})), "can write only")
	}
}

// unreadable is an image of an unknown type that counts its readers, and panics.
type unreadable struct {
	image.Rectangle
	reads *atomic.Int32
}

func (u unreadable) At(int, int) color.Color {
	u.reads.Add(1)
	panic("no pixels")
}

func (u unreadable) RGBA64At(x, y int) color.RGBA64 { return u.At(x, y).(color.RGBA64) }

func TestAQueueReadsAnImageOnlyForACommandThatRuns(t *testing.T) {
	d := device(t)
	if !d.Info().Images {
		t.Skip("no images")
	}
	img := unreadable{image.Rect(0, 0, 1, 1), new(atomic.Int32)}
	command := gocl.Copy(must(gocl.NewImage(d, image.NewRGBA(img.Rectangle))), img)
	for range 200 {
		gate, open := gocl.NewUserEvent()
		q := must(d.NewQueue())
		event := q.Submit(command, gate)
		event.Cancel()
		wantKind(t, event.Wait(ctx), context.Canceled)
		open(nil)
		_ = q.Close() // which may report the cancellation
	}
	wantError(t, must(d.NewQueue()).Submit(command).Wait(ctx), "panicked: no pixels")
	if reads := img.reads.Load(); reads != 1 {
		t.Errorf("the image was read %d times, want once", reads)
	}
}
