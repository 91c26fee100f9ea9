//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocl/gocl/gocl"
)

// A side is one program on one device. It is built for the first case that applies.
type side struct {
	device   *gocl.Device
	built    *gocl.Program
	buildErr error
}

// runOnBoth requires the i-th case to pass with the fast paths and without, and to give the same bytes.
func runOnBoth(ctx context.Context, fast, plain *side, p program, options string, i int) error {
	got, err := fast.run(ctx, p, options, i)
	if err != nil {
		return err
	}
	want, err := plain.run(ctx, p, options, i)
	if err != nil {
		return fmt.Errorf("on the plain path: %w", err)
	}
	for n := range got {
		if err := p.cases[i].outputs[n].compareSides(got[n], want[n]); err != nil {
			return fmt.Errorf("%s: %w", p.cases[i].name, err)
		}
	}
	return nil
}

func (s *side) run(ctx context.Context, p program, options string, i int) (outputs [][]byte, err error) {
	if s.built == nil && s.buildErr == nil {
		s.built, s.buildErr = s.device.Build(ctx, p.source, gocl.Flags(options))
	}
	switch {
	case p.mustFail && errors.As(s.buildErr, new(*gocl.BuildError)):
		return nil, nil
	case p.mustFail:
		return nil, fmt.Errorf("got %w, want a BuildError", s.buildErr)
	case s.buildErr != nil || len(p.cases) == 0:
		return nil, s.buildErr
	}
	if outputs, err = runCase(ctx, s.device, s.built, p.cases[i]); err != nil {
		return nil, fmt.Errorf("%s: %w", p.cases[i].name, err)
	}
	return outputs, nil
}

func (s *side) close() {
	if s.built != nil {
		s.built.Close()
	}
}
