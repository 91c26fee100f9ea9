package main

const (
	ki = 1 << 10
	mi = 1 << 20
)

// mainTrials is the main table. Targets for a CPU device were set on PoCL with two cores, the others on
// an H100.
func mainTrials() []trial {
	sameSpeed, converted := withinReference(1.1), withinReference(2)
	return []trial{
		{"execute-4", "Execute, 4 floats", timesPlain(2), atMost(17 * microsecond), execute("square", 4)},
		{"execute-1Mi", "Execute, 1 Mi floats", timesPlain(2), atMost(0.6 * millisecond), execute("square", mi)},
		{"execute-64Mi", "Execute, 64 Mi floats", timesPlain(2), atMost(28 * millisecond), execute("square", 64*mi)},
		{"execute-64Mi-mutable", "Execute, 64 Mi, input not const", timesPlain(1.3), atMost(28 * millisecond),
			execute("square_mutable", 64*mi)},
		{"execute-64Mi-written", "Execute, 64 Mi, input written by the kernel", noSlowerThanPlain, noSlowerThanPlain,
			execute("square_scribbling", 64*mi)},
		{"run-64Mi", "Run into the caller's slice, 64 Mi", timesPlain(2.5), atMost(15 * millisecond), runInto},
		{"run-64Mi-pinned", "Run in pinned slices, 64 Mi", nil, atMost(11 * millisecond), runPinned},
		{"image-rgba", "ExecuteImage, invert, 3840×2160", timesPlain(4), atMost(2.3 * millisecond), invert(randomRGBA)},
		{"image-ycbcr", "ExecuteImage, a JPEG's YCbCr", converted, converted, invert(randomYCbCr)},
		{"image-nrgba", "ExecuteImage, a PNG's NRGBA", converted, converted, invert(randomNRGBA)},
		{"goroutines", "64 goroutines, 16 Ki floats each", timesPlain(2), timesPlain(3), manyGoroutines},
		{"new-length", "Execute, a length never seen before", withinReference(2), withinReference(2), newLengths},
		{"prime-length", "Prime length 16,777,213, on buffers", withinReference(1.2), withinReference(1.2), primeLength},
		{"run-buffers", "Run on buffers, 1 Ki floats", thinOverPlain, thinOverPlain, runOnBuffers},
		{"chain-do", "1,000 launches of 768 items in one Do", noSlowerThanPlain, noSlowerThanPlain, longChain(false)},
		{"chain-queue", "The same on a Queue", noSlowerThanPlain, noSlowerThanPlain, longChain(true)},
		{"cancellable-4", "Run, cancellable, 4 floats", sameSpeed, sameSpeed, cancellable(4)},
		{"cancellable-1Mi", "Run, cancellable, 1 Mi floats", sameSpeed, sameSpeed, cancellable(mi)},
		{"cancellable-16Mi", "Run, cancellable, 16 Mi floats", sameSpeed, sameSpeed, cancellable(16 * mi)},
		{"isolated-4", "Isolated, Run, 4 floats", nearReference, nearReference, isolatedRun(4)},
		{"isolated-1Mi", "Isolated, Run, 1 Mi floats", noSlowerThanPlain, withinReference(1.3), isolatedRun(mi)},
		{"isolated-64Mi", "Isolated, Run, 64 Mi floats", noSlowerThanPlain, withinReference(1.3), isolatedRun(64 * mi)},
		{"isolated-image", "Isolated, Run, invert, 3840×2160", noSlowerThanPlain, withinReference(1.3), isolated(isolatedImage)},
		{"isolated-recovery", "Isolated, a crash and the next call", atMost(1), atMost(1), isolated(recovery)},
		{"build", "Build in a new process, cache warm", noSlowerThanPlain, atMost(millisecond), buildInNewProcess},
		{"group-transfer", "Group, bound by transfers, 64 Mi", sameSpeed, sameSpeed, inGroup("add", 64*mi, added)},
		{"group-compute", "Group, bound by arithmetic", sameSpeed, sameSpeed, inGroup("scramble", mi/2, scrambled)},
	}
}
