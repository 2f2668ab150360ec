package cl

// #include "calls.h"
import "C"

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unsafe"
)

// A Platform is one vendor's driver.
type Platform C.handle

// A Device is one of a platform's cards or processors.
type Device struct {
	Platform Platform
	id       C.handle
}

// Properties is what a driver says of a device.
type Properties struct {
	Name, Platform, Driver string
	Version                string // such as "OpenCL 1.2 Mesa"
	Extensions             []string
	Vendor                 uint32 // as on the PCI bus
	GPU                    bool   // and nothing else: a simulator claims every kind
	Available, Compiler    bool
	Embedded, LittleEndian bool
	Units, LargestGroup    int
	Memory, LargestBuffer  int64
	HostMemory             bool // the device has none of its own

	// In 32 bits: whether it can round a quotient and a root correctly, and
	// whether it rounds to nearest and keeps denormals, infinities and NaNs.
	ExactDivide32, IEEE32 bool

	UUID       [16]byte // zero if unknown
	NoWatchdog bool     // false if unknown
}

// The names of properties, and the bits of their values.
const (
	platformName = 0x0902

	deviceType          = 0x1000
	deviceVendor        = 0x1001
	deviceUnits         = 0x1002
	deviceLargestGroup  = 0x1004
	deviceLargestBuffer = 0x1010
	deviceFloat32       = 0x101B
	deviceMemory        = 0x101F
	deviceLittleEndian  = 0x1026
	deviceAvailable     = 0x1027
	deviceCompiler      = 0x1028
	deviceName          = 0x102B
	deviceDriver        = 0x102D
	deviceProfile       = 0x102E
	deviceVersion       = 0x102F
	deviceExtensions    = 0x1030
	deviceHostMemory    = 0x1035
	deviceUUID          = 0x106A // of cl_khr_device_uuid
	deviceTimeout       = 0x4005 // of cl_nv_device_attribute_query

	typeCPU, typeGPU, typeAll = 1 << 1, 1 << 2, 0xFFFFFFFF

	floatIEEE        = 1<<0 | 1<<1 | 1<<2
	floatExactDivide = 1 << 7
)

// Platforms returns the drivers that are installed, which may be none.
func Platforms() ([]Platform, error) {
	ids, err := list(PlatformNotFound, func(room C.uint32_t, found *C.handle, count *C.uint32_t) C.int32_t {
		return C.opencl_GetPlatformIDs(room, found, count)
	})
	platforms := make([]Platform, len(ids))
	for i, id := range ids {
		platforms[i] = Platform(id)
	}
	return platforms, err
}

// Name returns the platform's name, or "" if it does not tell.
func (p Platform) Name() string {
	q := query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
		return C.opencl_GetPlatformInfo(C.handle(p), name, size, value, needed)
	}}
	return q.text(platformName)
}

// Devices returns the platform's devices, which may be none.
func (p Platform) Devices() ([]Device, error) {
	ids, err := list(DeviceNotFound, func(room C.uint32_t, found *C.handle, count *C.uint32_t) C.int32_t {
		return C.opencl_GetDeviceIDs(C.handle(p), typeAll, room, found, count)
	})
	devices := make([]Device, len(ids))
	for i, id := range ids {
		devices[i] = Device{p, id}
	}
	return devices, err
}

// Properties asks the driver about d.
func (d Device) Properties() (Properties, error) {
	q := &query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
		return C.opencl_GetDeviceInfo(d.id, name, size, value, needed)
	}}
	flag := func(name C.uint32_t) bool { return ask[uint32](q, name) != 0 }
	float32Bits := ask[uint64](q, deviceFloat32)
	p := Properties{
		Name:          q.text(deviceName),
		Platform:      d.Platform.Name(),
		Driver:        q.text(deviceDriver),
		Version:       q.text(deviceVersion),
		Extensions:    strings.Fields(q.text(deviceExtensions)),
		Vendor:        ask[uint32](q, deviceVendor),
		GPU:           ask[uint64](q, deviceType)&(typeCPU|typeGPU) == typeGPU,
		Available:     flag(deviceAvailable),
		Compiler:      flag(deviceCompiler),
		Embedded:      q.text(deviceProfile) == "EMBEDDED_PROFILE",
		LittleEndian:  flag(deviceLittleEndian),
		Units:         int(ask[uint32](q, deviceUnits)),
		LargestGroup:  int(ask[C.size_t](q, deviceLargestGroup)),
		Memory:        ask[int64](q, deviceMemory),
		LargestBuffer: ask[int64](q, deviceLargestBuffer),
		ExactDivide32: float32Bits&floatExactDivide != 0,
		IEEE32:        float32Bits&floatIEEE == floatIEEE,
	}
	err := q.err

	// A device that does not answer the rest is still of use.
	p.HostMemory = flag(deviceHostMemory)
	if p.Has("cl_khr_device_uuid") {
		p.UUID = ask[[16]byte](q, deviceUUID)
	}
	if p.Has("cl_nv_device_attribute_query") {
		q.err = nil
		p.NoWatchdog = !flag(deviceTimeout) && q.err == nil
	}
	return p, err
}

// Has reports whether the device has an extension.
func (p Properties) Has(extension string) bool { return slices.Contains(p.Extensions, extension) }

// list calls get for a count, and then for so many handles. The code none means 0.
func list(none Code, get func(room C.uint32_t, found *C.handle, count *C.uint32_t) C.int32_t) ([]C.handle, error) {
	var count C.uint32_t
	err := check(get(0, nil, &count))
	if errors.Is(err, none) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	found := make([]C.handle, count)
	if err := check(get(count, &found[0], nil)); err != nil {
		return nil, err
	}
	return found, nil
}

// A query reads an object's properties, and keeps the first error.
type query struct {
	get func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t
	err error
}

func ask[T any](q *query, name C.uint32_t) (value T) {
	q.err = cmp.Or(q.err, check(q.get(name, C.size_t(unsafe.Sizeof(value)), unsafe.Pointer(&value), nil)))
	return value
}

func (q *query) text(name C.uint32_t) string {
	var size C.size_t
	err := check(q.get(name, 0, nil, &size))
	text := make([]byte, size)
	if err == nil && size > 0 {
		err = check(q.get(name, size, unsafe.Pointer(&text[0]), nil))
	}
	q.err = cmp.Or(q.err, err)
	return strings.Trim(string(text), "\x00 \n")
}
