package doctor

import (
	"strconv"
	"syscall"
	"unsafe"
)

func (f *facts) gather() { f.readWindows(systemRegistry{}) }

// systemRegistry does without golang.org/x/sys. With it, "go run" of the tool would need a go.sum line in each
// module that generates bindings.
type systemRegistry struct{}

var regEnumValue = syscall.NewLazyDLL("advapi32.dll").NewProc("RegEnumValueW")

func openKey(path string) (key syscall.Handle, found bool) {
	name, err := syscall.UTF16PtrFromString(path)
	found = err == nil && syscall.RegOpenKeyEx(syscall.HKEY_LOCAL_MACHINE, name, 0, syscall.KEY_READ, &key) == nil
	return key, found
}

func (systemRegistry) subkeys(path string) (names []string) {
	key, found := openKey(path)
	if !found {
		return nil
	}
	defer func() { _ = syscall.RegCloseKey(key) }()
	for index := uint32(0); ; index++ {
		var name [256]uint16
		length := uint32(len(name))
		if syscall.RegEnumKeyEx(key, index, &name[0], &length, nil, nil, nil, nil) != nil {
			return names
		}
		names = append(names, syscall.UTF16ToString(name[:]))
	}
}

func (systemRegistry) values(path string) map[string]string {
	key, found := openKey(path)
	if !found {
		return nil
	}
	defer func() { _ = syscall.RegCloseKey(key) }()
	values := map[string]string{}
	name, data := make([]uint16, 1<<14), make([]uint16, 1<<14)
	for index := uintptr(0); ; index++ {
		nameLength, size, kind := uint32(len(name)), uint32(2*len(data)), uint32(0)
		status, _, _ := regEnumValue.Call(uintptr(key), index, uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&nameLength)),
			0, uintptr(unsafe.Pointer(&kind)), uintptr(unsafe.Pointer(&data[0])), uintptr(unsafe.Pointer(&size)))
		switch {
		case syscall.Errno(status) == syscall.ERROR_MORE_DATA: // no path is that long
		case status != 0:
			return values
		case kind == syscall.REG_DWORD:
			values[syscall.UTF16ToString(name)] = strconv.Itoa(int(data[0]) | int(data[1])<<16)
		case kind == syscall.REG_SZ || kind == syscall.REG_EXPAND_SZ || kind == syscall.REG_MULTI_SZ:
			values[syscall.UTF16ToString(name)] = syscall.UTF16ToString(data[:size/2])
		}
	}
}
