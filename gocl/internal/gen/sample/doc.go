// Package sample is what `gocl gen` makes of hard cases. Its tests run that code, and the tool's tests
// check that it is current.
package sample

//go:generate go run github.com/gocl/gocl/gocl/cmd/gocl gen -D SCALE=2 -flags -cl-fast-relaxed-math particles.cl awkward.cl
