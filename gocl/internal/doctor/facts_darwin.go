package doctor

import "syscall"

func (f *facts) gather() {
	isSet := func(name string) bool {
		value, _ := syscall.SysctlUint32(name) // a release that lacks the name lacks the feature
		return value != 0
	}
	version, _ := syscall.Sysctl("kern.osproductversion")
	f.release = "macOS " + version
	f.translated, f.virtual = isSet("sysctl.proc_translated"), isSet("kern.hv_vmm_present")
	f.loader.name = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
}
