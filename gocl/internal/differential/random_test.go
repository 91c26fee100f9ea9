package differential

import "math/rand/v2"

// Each pair of kernels and each case has a stream of its own, so that any one can be made alone.
const (
	pairStream = iota
	caseStream
)

type random struct{ *rand.Rand }

func newRandom(stream, number int) random {
	return random{rand.New(rand.NewPCG(*seed, uint64(number)<<8|uint64(stream)))}
}

func (r random) chance(percent int) bool { return r.IntN(100) < percent }

func pick[T any](r random, among ...T) T { return among[r.IntN(len(among))] }
