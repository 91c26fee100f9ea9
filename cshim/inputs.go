package cshim

/*
#include "gocl_binding.h"

extern void goclNotePath(char* path);
*/
import "C"

import "os"

// go test runs a test again if a file or a variable that it has read has changed, but sees only what is read through
// package os. So whatever the engine and the drivers read is looked at from Go too.

func init() { C.gocl_observe_paths(C.gocl_path_observer(C.goclNotePath)) }

//export goclNotePath
func goclNotePath(path *C.char) { _, _ = os.Stat(C.GoString(path)) }

func noteEnvironment() {
	for _, name := range []string{
		"GOCL_CACHE", "GOCL_CHECK", "GOCL_COPY_THREADS", "GOCL_DEVICE", "GOCL_INLINE_IMAGES", "GOCL_ISOLATE", "GOCL_LOADER",
		"GOCL_MEMORY", "GOCL_TEST_PLAIN", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OCLGRIND_DATA_RACES", "POCL_DEVICES",
	} {
		_ = os.Getenv(name)
	}
}
