//go:build cgo

package cshim

import "embed"

// The go command does not look into a subfolder, where the sources that the units include are. Naming it here
// makes them part of the build's key, and has `go mod vendor` copy them. The linker drops their text.
//
//go:embed engine
var _ embed.FS
