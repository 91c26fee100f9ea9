// Package differential tests that gocl's fast paths give the same bytes as its plain path. It generates
// kernels and calls from a seed, and makes each call in two processes, one of them with GOCL_TEST_PLAIN=1.
//
//	go test -v ./gocl/internal/differential                                     a short run
//	go test -v ./gocl/internal/differential -cases 100000 -seed 2 -timeout 0    a long one
//	go test -v ./gocl/internal/differential -seed 2 -first 4711 -cases 1        one case, with the bytes that differ
//
// A case is one call, and depends only on the seed, its number and what the driver accepts. Every result is
// defined: floats hold small integers, and a work-item writes only its own element.
package differential
