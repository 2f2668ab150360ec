package cl

// #include "calls.h"
import "C"

import "fmt"

// A Code is an error from the driver.
type Code int32

// The codes that the back end tells apart.
const (
	DeviceNotFound          Code = -1
	DeviceNotAvailable      Code = -2
	MemoryAllocationFailure Code = -4
	OutOfResources          Code = -5
	OutOfHostMemory         Code = -6
	BuildFailure            Code = -11
	EarlierCommandFailed    Code = -14
	InvalidContext          Code = -34
	InvalidQueue            Code = -36
	InvalidBufferSize       Code = -61
	PlatformNotFound        Code = -1001
)

var causes = map[Code]string{
	DeviceNotFound:          "there is no device",
	DeviceNotAvailable:      "the device is not available",
	MemoryAllocationFailure: "a buffer does not fit on the device",
	OutOfResources:          "the device ran out of resources, or a kernel failed",
	OutOfHostMemory:         "the driver ran out of host memory",
	BuildFailure:            "the driver could not compile the kernels",
	EarlierCommandFailed:    "an earlier command failed",
	InvalidContext:          "the context is no longer valid",
	InvalidQueue:            "the queue is no longer valid",
	InvalidBufferSize:       "a buffer is too large for the device",
	PlatformNotFound:        "there is no driver",
}

func (c Code) Error() string {
	if cause, ok := causes[c]; ok {
		return fmt.Sprintf("%s (OpenCL error %d)", cause, c)
	}
	return fmt.Sprintf("OpenCL error %d", c)
}

func check(code C.int32_t) error {
	if code == 0 {
		return nil
	}
	return Code(code)
}
