package doctor

import "syscall"

// load asks Windows, which alone knows where libraries are found.
func load(library, symbol string) error {
	dll, err := syscall.LoadDLL(library)
	if err == nil {
		_, err = dll.FindProc(symbol)
	}
	return err
}
