// Package private is what package algo needs from package gocl beyond its API.
package private

// TrustConst is a build flag by which a source's author vouches that no kernel writes through a const
// parameter. Slices for those are then used where they lie, though gocl could prove nothing about the source.
const TrustConst = "-gocl-trust-const"

// Span is where a buffer starts.
type Span struct {
	Storage uint64 // the same for a buffer and its slices, and never 0
	Offset  int    // in bytes
}

// SpanOf takes any *gocl.Buffer. Package gocl sets it.
var SpanOf func(buffer any) Span
