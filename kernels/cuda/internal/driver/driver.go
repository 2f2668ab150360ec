//go:build cuda

// Package driver binds gorgonia.org/cu to the NVIDIA driver at run time, and
// makes the few calls that it lacks.
//
// That library links with -lcuda. Here the flag finds an empty archive, the
// calls stay unresolved in the program, and the dynamic loader resolves each
// when it is first made, by which time Load has opened the driver.
package driver

/*
#cgo LDFLAGS: -L${SRCDIR}/link -ldl -Wl,--export-dynamic -Wl,--unresolved-symbols=ignore-in-object-files
#include <cuda.h>

void *warpdesk_open_driver(char *reason, size_t size);
const char *warpdesk_missing_symbol(void *driver);
CUresult warpdesk_init_driver(void *driver);
*/
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// Errors of Load that come before the driver is started.
var (
	ErrNotInstalled = errors.New("no NVIDIA driver is installed (libcuda.so.1 was not found)")
	ErrDamaged      = errors.New("the NVIDIA driver does not load")
	ErrLacksCall    = errors.New("the NVIDIA driver lacks")
)

// Load opens and starts the driver. No other call of the driver may be made
// until it has succeeded. Calling it again is cheap, and tries again.
func Load() error {
	var buf [512]C.char
	library := C.warpdesk_open_driver(&buf[0], C.size_t(len(buf)))
	if library == nil {
		reason := C.GoString(&buf[0])
		if strings.HasPrefix(reason, "libcuda.so.1: cannot open") {
			return ErrNotInstalled
		}
		return fmt.Errorf("%w (%s)", ErrDamaged, reason)
	}
	if symbol := C.warpdesk_missing_symbol(library); symbol != nil {
		return fmt.Errorf("%w %s", ErrLacksCall, C.GoString(symbol))
	}
	return check(C.warpdesk_init_driver(library))
}

// AllocPinned returns host memory that a card can copy to and from while the
// host goes on. cu.MemFreeHost frees it.
func AllocPinned(size int) (unsafe.Pointer, error) {
	var p unsafe.Pointer
	err := check(C.cuMemHostAlloc(&p, C.size_t(size), 0))
	return p, err
}

func check(r C.CUresult) error {
	if r == C.CUDA_SUCCESS {
		return nil
	}
	return Result(r)
}

// Error gives the driver's own words for r, and its number.
func (r Result) Error() string {
	var text *C.char
	if C.cuGetErrorString(C.CUresult(r), &text) != C.CUDA_SUCCESS {
		return fmt.Sprintf("CUDA error %d", int(r))
	}
	return fmt.Sprintf("%s (CUDA error %d)", C.GoString(text), int(r))
}
