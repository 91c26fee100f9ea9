package gocl_test

import (
	"encoding/binary"
	"testing"

	"github.com/gocl/gocl/gocl"
)

// storeModule assembles `kernel void k(global uint* out) { *out = C; }`, where C is specialisation
// constant 3, and 7 by default.
func storeModule() []byte {
	const void, word, pointer, signature, constant, function, out, label, bound = 1, 2, 3, 4, 5, 6, 7, 8, 9
	const k, outName = 'k', 'o' | 'u'<<8 | 't'<<16
	words := []uint32{0x07230203, 0x10000, 0, bound, 0}
	for _, instruction := range [][]uint32{
		{17, 4}, {17, 6}, // capabilities: addresses, kernel
		{14, 2, 2},           // 64-bit OpenCL memory model
		{15, 6, function, k}, // entry point
		{3, 3, 102000},       // source: OpenCL C 1.2
		{5, out, outName},    // name
		{71, constant, 1, 3}, // its specialisation id
		{19, void}, {21, word, 32, 0}, {32, pointer, 5, word}, {33, signature, void, pointer},
		{50, word, constant, 7},
		{54, void, function, 0, signature}, {55, pointer, out}, {248, label},
		{62, out, constant}, // store
		{253}, {56},
	} {
		words = append(append(words, uint32(len(instruction))<<16|instruction[0]), instruction[1:]...)
	}
	return must(binary.Append(nil, binary.LittleEndian, words))
}

func TestSPIRVWithSpecialisationConstants(t *testing.T) {
	d, module := device(t), storeModule()
	wantError(t, errorOf(d.BuildSPIRV(ctx, module[:len(module)-4])), "cut short")
	wantError(t, errorOf(d.BuildSPIRV(ctx, []byte(common))), "not a SPIR-V module")
	wantError(t, errorOf(d.BuildSPIRV(ctx, module, gocl.SpecConstant(3, 42))), "cannot be a int")
	if !d.Info().SPIRV {
		wantKind(t, errorOf(d.BuildSPIRV(ctx, module)), gocl.ErrUnsupported)
		return
	}
	for want, opt := range map[int32]gocl.BuildOption{7: nil, 42: gocl.SpecConstant(3, uint32(42))} {
		p, err := d.BuildSPIRV(ctx, module, opt)
		wantSame(t, []int32{answerOf(t, p, err)}, []int32{want})
	}
	wantError(t, must(must(d.BuildSPIRV(ctx, module)).Kernel("k")).Run(ctx, gocl.Task(), random(1)), "(out uint*): float32 does not match")
	wantError(t, errorOf(d.BuildSPIRV(ctx, module, gocl.SpecConstant(4, uint32(1)))), "no specialisation constant 4")
}
