//go:build !cgo

package cshim

// The compiler's complaint about this line is the message.
const _ int = "gocl needs cgo: install a C++ compiler and set CGO_ENABLED=1"
