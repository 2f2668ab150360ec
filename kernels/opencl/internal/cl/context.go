package cl

// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"
)

const (
	contextPlatform    = 0x1084
	programLog         = 0x1183
	kernelLargestGroup = 0x11B0
	bufferReadWrite    = 1 << 0

	// maxLog is enough of a compiler's log to show its first errors.
	maxLog = 2000
)

// A Context holds the objects of one device.
type Context struct{ id, device C.handle }

// NewContext opens d.
func (d Device) NewContext() (Context, error) {
	properties := [...]C.handle{contextPlatform, C.handle(d.Platform), 0}
	var code C.int32_t
	id := C.opencl_CreateContext(&properties[0], 1, &d.id, nil, nil, &code)
	return Context{id, d.id}, check(code)
}

// Release frees c, once nothing that it holds is left.
func (c Context) Release() error { return check(C.opencl_ReleaseContext(c.id)) }

// A Buffer is device memory.
type Buffer C.handle

// NewBuffer returns a buffer, for which the driver may find room only at its first use.
func (c Context) NewBuffer(size int) (Buffer, error) {
	var code C.int32_t
	id := C.opencl_CreateBuffer(c.id, bufferReadWrite, C.size_t(size), nil, &code)
	return Buffer(id), check(code)
}

// Release frees b, once no command that uses it is left.
func (b Buffer) Release() error { return check(C.opencl_ReleaseMemObject(C.handle(b))) }

// A Program is compiled source.
type Program struct{ id, device C.handle }

// Build compiles source. If it cannot, the error ends with the compiler's log.
func (c Context) Build(source, options string) (Program, error) {
	text, flags := C.CString(source), C.CString(options)
	defer C.free(unsafe.Pointer(text))
	defer C.free(unsafe.Pointer(flags))
	var code C.int32_t
	p := Program{C.opencl_CreateProgramWithSource(c.id, 1, &text, nil, &code), c.device}
	if err := check(code); err != nil {
		return Program{}, err
	}
	if err := check(C.opencl_BuildProgram(p.id, 1, &p.device, flags, nil, nil)); err != nil {
		q := query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
			return C.opencl_GetProgramBuildInfo(p.id, p.device, name, size, value, needed)
		}}
		err = fmt.Errorf("%w: %.*s", err, maxLog, q.text(programLog))
		return Program{}, cmp.Or(err, p.Release())
	}
	return p, nil
}

// Release frees p, once none of its kernels is left.
func (p Program) Release() error { return check(C.opencl_ReleaseProgram(p.id)) }

// A Kernel is an entry point with its arguments. One goroutine at a time may
// set those and launch it.
type Kernel struct{ id, device C.handle }

// Kernel finds an entry point.
func (p Program) Kernel(name string) (Kernel, error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	var code C.int32_t
	id := C.opencl_CreateKernel(p.id, text, &code)
	return Kernel{id, p.device}, check(code)
}

// LargestGroup returns the most work items that one group of k may have.
func (k Kernel) LargestGroup() (int, error) {
	q := &query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
		return C.opencl_GetKernelWorkGroupInfo(k.id, k.device, name, size, value, needed)
	}}
	size := ask[C.size_t](q, kernelLargestGroup)
	return int(size), q.err
}

// SetArg gives k an argument for its next launches.
func SetArg[T int64 | Buffer](k Kernel, index int, value T) error {
	return check(C.opencl_SetKernelArg(k.id, C.uint32_t(index), C.size_t(unsafe.Sizeof(value)), unsafe.Pointer(&value)))
}

// Release frees k.
func (k Kernel) Release() error { return check(C.opencl_ReleaseKernel(k.id)) }
