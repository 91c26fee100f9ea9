// Package doctest tests README.md and docs/*.md: their snippets compile and their relative links resolve.
//
// A go or c block is a whole file, top-level declarations, or statements; an opencl block is built on the
// device. Go blocks need no imports, and statements may use the variables in ambient. A block declares
// whatever else it needs in a hidden comment on the line above its fence:
//
//	<!-- given: var a, b []float32 -->
package doctest
