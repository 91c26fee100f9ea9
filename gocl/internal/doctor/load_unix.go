//go:build unix

package doctor

/*
#cgo linux LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// dlerror belongs to the thread, so it is copied before Go can move to another.
static char* load_failure(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  if (handle && dlsym(handle, symbol)) return NULL;
  const char* why = dlerror();
  return strdup(why ? why : "cannot be loaded");
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

// load asks the dynamic linker, which alone knows where libraries are found and which dependency is missing.
func load(library, symbol string) error {
	cLibrary, cSymbol := C.CString(library), C.CString(symbol)
	defer C.free(unsafe.Pointer(cLibrary))
	defer C.free(unsafe.Pointer(cSymbol))
	failure := C.load_failure(cLibrary, cSymbol)
	if failure == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(failure))
	return errors.New(C.GoString(failure))
}
