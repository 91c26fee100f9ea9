//go:build wine

// This file joins package gocl in builds for Wine 8. That answers the call with which os.RemoveAll deletes a
// file by an error that Go does not expect, so Go is told to use the call that it has for older systems.

package gocl

import _ "unsafe" // for linkname

//go:linkname deletesTheOldWay internal/syscall/windows.TestDeleteatFallback
var deletesTheOldWay bool

func init() { deletesTheOldWay = true }
