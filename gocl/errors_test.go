package gocl_test

import (
	"errors"
	"testing"

	"github.com/gocl/gocl/gocl"
)

func TestMistakesAreErrInvalid(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	for _, err := range []error{
		k.Run(ctx, gocl.Over(), []float32{0}),
		k.Run(ctx, gocl.Over(10).Group(3), make([]float32, 10)),
		k.Run(ctx, gocl.Task(), "text"),
		errorOf(gocl.NewBuffer[float32](d, -1)),
		errorOf(gocl.NewBuffer[string](d, 1)),
		errorOf(gocl.Open(gocl.WithMemoryBudget(0))),
		errorOf(d.Build(ctx, common, gocl.Define("N", []int{}))),
	} {
		wantKind(t, err, gocl.ErrInvalid)
	}
}

func TestMessagesNameGosFunctions(t *testing.T) {
	k := kernel(t, "kernel void k(local int* scratch) {}", "k")
	wantError(t, k.Run(ctx, gocl.Task(), 1), "local memory (Local)")
}

func TestErrUnsupportedIsTheStandardOneToo(t *testing.T) {
	_, err := device(t).BuildBuiltin(ctx, "no such kernel")
	wantKind(t, err, gocl.ErrUnsupported)
	wantKind(t, err, errors.ErrUnsupported)
}

func TestAnErrorFromDoGivesTheCommandsPosition(t *testing.T) {
	d, k := device(t), kernel(t, common, "increment")
	closed, counter := must(gocl.NewBuffer[float32](d, 1)), []float32{0}
	mustDo(t, closed.Close())
	good := k.Call(gocl.Task(), counter)
	for kind, bad := range map[error]gocl.Command{gocl.ErrInvalid: k.Call(gocl.Task(), 1), gocl.ErrClosed: gocl.Fill(closed, 1)} {
		err := d.Do(ctx, good, good, bad, good)
		wantKind(t, err, kind)
		wantError(t, err, "gocl: command 3 of 4: ")
		if at := new(gocl.CommandError); !errors.As(err, &at) || at.Index != 2 {
			t.Errorf("got %#v", err)
		}
	}
	wantSame(t, counter, []float32{0})
}
