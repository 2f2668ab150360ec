//go:build cuda

package driver

import (
	"reflect"

	"gorgonia.org/cu"
)

// A Result is an error code of the driver.
type Result int

// The codes that need more than a general cure. They are numbers because older
// headers lack some of the names.
const (
	OutOfMemory Result = 2
	NoDevice    Result = 100
	Mismatch    Result = 803

	stubLibrary        Result = 34
	deviceUnavailable  Result = 46
	noBinaryForGPU     Result = 209
	invalidPTX         Result = 218
	noJITCompiler      Result = 221
	unsupportedPTX     Result = 222
	notFound           Result = 500
	compatNotSupported Result = 804

	eccUncorrectable   Result = 214
	contained          Result = 226
	illegalAddress     Result = 700
	LaunchTimeout      Result = 702
	assertion          Result = 710
	hardwareStackError Result = 714
	launchFailed       Result = 719
	mpsTerminated      Result = 810
	externalDevice     Result = 911
)

// Cures that several causes share.
const (
	Update    = "update the NVIDIA driver to version 525 or later"
	Reinstall = "restart the computer, and if that does not help, reinstall the NVIDIA driver"
)

// ResultOf returns the code of an error that comes straight from this package
// or from package cu, whose type for them is unexported. It does not unwrap.
func ResultOf(err error) (Result, bool) {
	switch reflect.TypeOf(err) {
	case reflect.TypeFor[Result](), reflect.TypeOf(cu.Success):
		return Result(reflect.ValueOf(err).Int()), true
	}
	return 0, false
}

// Fatal reports whether every call will fail after r, until the process restarts.
func (r Result) Fatal() bool {
	switch r {
	case eccUncorrectable, contained, illegalAddress, LaunchTimeout, assertion, mpsTerminated, externalDevice:
		return true
	}
	return hardwareStackError <= r && r <= launchFailed // the other faults of a kernel
}

// Cure says what a user can do about r.
func (r Result) Cure() string {
	switch r {
	case stubLibrary:
		return "take the CUDA toolkit's stubs folder out of LD_LIBRARY_PATH"
	case deviceUnavailable:
		return "close the program that holds the card, or check its compute mode with nvidia-smi"
	case NoDevice:
		return "check that nvidia-smi lists the card"
	case noBinaryForGPU, invalidPTX:
		return "use a card of compute capability 6.1 or later"
	case unsupportedPTX:
		return Update
	case compatNotSupported:
		return "restart the computer if the driver was just updated, and otherwise remove the cuda-compat package"
	case noJITCompiler:
		return "install the driver's PTX compiler, libnvidia-ptxjitcompiler"
	case notFound:
		return "run `make ptx`, then build again"
	case Mismatch:
		return "restart the computer to finish the driver's update"
	}
	return Reinstall
}
