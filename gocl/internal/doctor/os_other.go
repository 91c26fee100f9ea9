//go:build !linux

package doctor

// checkInstallation has no files to read: macOS has OpenCL built in, and Windows lists drivers in its
// registry. What the library says about a missing device stands alone.
func checkInstallation(func(Finding)) {}
