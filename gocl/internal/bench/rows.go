package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

const ki, mi = 1 << 10, 1 << 20

//go:embed kernels.cl
var mainSource string

// A form is one way to write the kernel that squares floats.
type form struct {
	source, kernel string
	bounded        bool // it takes the length after its input
}

func inMain(kernel string) form { return form{source: mainSource, kernel: kernel} }

// writtenAs makes a program of one kernel, since what gocl can prove depends on all of the source.
func writtenAs(before, parameters, body string) form {
	const layout = "%s\nkernel void square(%s, global float* out) {\n  int i = get_global_id(0);\n  %s\n}\n"
	return form{fmt.Sprintf(layout, before, parameters, body), "square", strings.HasSuffix(parameters, "int n")}
}

const constInput, squared = "global const float* in", "out[i] = in[i] * in[i];"

// formTrials are kernels as people write them.
func formTrials() (trials []trial) {
	for _, size := range []int{1, 20} {
		add := func(name, title string, f form) {
			trials = append(trials, trial{
				fmt.Sprintf("form-%s-%dMi", name, size), fmt.Sprintf("Execute, %d Mi floats, %s", size, title),
				timesPlain(either(f.bounded, 3.0, 2)), withinReference(1.2), execute(f, size*mi, true),
			})
		}
		add("guard", "if (i < n)", writtenAs("", constInput+", int n", "if (i < n) "+squared))
		add("return", "an early return", writtenAs("", constInput+", int n", "if (i >= n) return;\n  "+squared))
		add("mutable", "input not const", writtenAs("", "global float* in", squared))
		add("macro", "a macro", writtenAs("#define SQUARE(x) ((x) * (x))", constInput, "out[i] = SQUARE(in[i]);"))
		add("helper", "a helper function", writtenAs("float squared(float x) { return x * x; }", constInput, "out[i] = squared(in[i]);"))
	}
	return trials
}

func mainTrials() []trial {
	square, sameSpeed, twice := inMain("square"), withinReference(1.1), withinReference(2)
	simplest := writtenAs("", constInput, squared).source
	return slices.Concat([]trial{
		{"execute-4", "Execute, 4 floats", timesPlain(2), atMost(17 * microsecond), execute(square, 4, false)},
		{"execute-1Mi", "Execute, 1 Mi floats", timesPlain(2), atMost(0.6 * millisecond), execute(square, mi, false)},
		{"execute-64Mi", "Execute, 64 Mi floats", timesPlain(2), atMost(28 * millisecond), execute(square, 64*mi, false)},
		{"execute-64Mi-mutable", "Execute, 64 Mi, input not const", timesPlain(1.3), atMost(28 * millisecond),
			execute(inMain("square_mutable"), 64*mi, false)},
		{"execute-64Mi-written", "Execute, 64 Mi, input written by the kernel", likePlain, likePlain,
			execute(inMain("square_scribbling"), 64*mi, false)},
	}, formTrials(), []trial{
		{"run-64Mi", "Run into the caller's slice, 64 Mi", timesPlain(2.5), atMost(15 * millisecond), runInto(false)},
		{"run-64Mi-pinned", "Run in pinned slices, 64 Mi", nil, atMost(11 * millisecond), runInto(true)},
		{"image-rgba", "ExecuteImage, invert, 3840×2160", timesPlain(4), atMost(1.8 * millisecond), invert(randomRGBA)},
		{"image-ycbcr", "ExecuteImage, a JPEG's YCbCr", twice, twice, invert(randomYCbCr)},
		{"image-nrgba", "ExecuteImage, a PNG's NRGBA", twice, twice, invert(randomNRGBA)},
		{"goroutines", "64 goroutines, 16 Ki floats each", timesPlain(2), timesPlain(3), manyGoroutines},
		{"new-length", "Execute, a length never seen before", twice, twice, newLengths},
		{"prime-length", "Prime length 16,777,213, on buffers", withinReference(1.2), withinReference(1.2), primeLength},
		{"run-buffers", "Run on buffers, 1 Ki floats", thinOverPlain, thinOverPlain, runOnBuffers},
		{"chain-do", "1,000 launches of 768 items in one Do", likePlain, likePlain, longChain(false)},
		{"chain-queue", "The same on a Queue", likePlain, likePlain, longChain(true)},
		{"cancellable-4", "Run, cancellable, 4 floats", sameSpeed, sameSpeed, runCancellable(4)},
		{"cancellable-1Mi", "Run, cancellable, 1 Mi floats", sameSpeed, sameSpeed, runCancellable(mi)},
		{"cancellable-16Mi", "Run, cancellable, 16 Mi floats", sameSpeed, sameSpeed, runCancellable(16 * mi)},
		{"isolated-4", "Isolated, Run, 4 floats", nearReference, nearReference, isolatedRun(4)},
		{"isolated-1Mi", "Isolated, Run, 1 Mi floats", likePlain, withinReference(1.3), isolatedRun(mi)},
		{"isolated-64Mi", "Isolated, Run, 64 Mi floats", likePlain, withinReference(1.3), isolatedRun(64 * mi)},
		{"isolated-image", "Isolated, Run, invert, 3840×2160", likePlain, withinReference(1.3), isolated(isolatedImage)},
		{"isolated-recovery", "Isolated, a crash and the next call", atMost(1), atMost(1), isolated(recovery)},
		{"build", "Build in a new process, cache warm", likePlain, atMost(millisecond), inNewProcess(mainSource, buildTime, false)},
		{"first-call-cold", "First call of a new process, caches cold", nil, nil, inNewProcess(simplest, firstCallTime, true)},
		{"first-call-warm", "First call of a new process, caches warm", nil, nil, inNewProcess(simplest, firstCallTime, false)},
		{"group-transfer", "Group, bound by transfers, 64 Mi", sameSpeed, sameSpeed, inGroup("add", 64*mi, added)},
		{"group-compute", "Group, bound by arithmetic", sameSpeed, sameSpeed, inGroup("scramble", mi/2, scrambled)},
	})
}
