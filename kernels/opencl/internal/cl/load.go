// Package cl is the part of OpenCL 1.2 that the back end uses, from a library
// that is opened at run time. Load must succeed before any other call.
package cl

// #cgo linux LDFLAGS: -ldl
// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

// Libraries returns the names that the loader goes by on this system. The
// first, "", finds a preloaded tool such as Oclgrind, as linking would.
func Libraries() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"OpenCL.dll"}
	case "darwin":
		return []string{"", "/System/Library/Frameworks/OpenCL.framework/OpenCL"}
	}
	return []string{"", "libOpenCL.so.1", "libOpenCL.so"}
}

// Load binds the calls to the first of the libraries that has them all. No
// other call may be running.
func Load(libraries []string) error {
	err := fmt.Errorf("found no OpenCL library (%s)", strings.TrimPrefix(strings.Join(libraries, ", "), ", "))
	for _, name := range libraries {
		text := C.CString(name)
		library := C.opencl_open(text)
		C.free(unsafe.Pointer(text))
		if library == nil {
			continue
		}
		missing := C.opencl_bind(library)
		if missing == nil {
			return nil
		}
		if name != "" {
			err = fmt.Errorf("the OpenCL library %s lacks %s", name, C.GoString(missing))
		}
	}
	return err
}
