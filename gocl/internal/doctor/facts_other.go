//go:build !linux && !darwin && !windows

package doctor

func (f *facts) gather() {
	f.release, f.loader.name, f.searched = f.os, "libOpenCL.so.1", systemVendors
}
