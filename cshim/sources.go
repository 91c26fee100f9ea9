//go:build cgo

package cshim

import "embed"

// The go command does not notice a change to a file that it ignores, and it ignores those that the units
// include. Naming them here makes them part of the build's key. The linker drops their text.
//
//go:embed *.cc
var _ embed.FS
