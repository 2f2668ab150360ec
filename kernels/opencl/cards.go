package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

const (
	// busyStreams lets an upload, a kernel and a download run at once.
	busyStreams = 3
	vendorIntel = 0x8086
)

// simulators names the devices that a processor serves, though they may claim to be GPUs.
var simulators = []string{"oclgrind", "llvmpipe", "swiftshader", "microsoft basic render"}

// A card is a device that can run the kernels.
type card struct {
	device     cl.Device
	properties cl.Properties
	info       kernels.Info
}

// findCards passes over a broken driver or an unfit device, and tells of those
// only if nothing else is left.
func findCards(libraries []string) ([]card, error) {
	if err := cl.Load(libraries); err != nil {
		return nil, fmt.Errorf("%w; %s, which brings it (on Debian and Ubuntu, also ocl-icd-libopencl1)", err, installDriver)
	}
	platforms, err := cl.Platforms()
	if err != nil {
		return nil, explain("list the OpenCL drivers", err)
	}
	if len(platforms) == 0 {
		return nil, errors.New("the OpenCL library found no driver; " + installDriver)
	}
	var cards []card
	var refusals []string
	for _, platform := range platforms {
		devices, err := platform.Devices()
		if len(devices) == 0 {
			refusals = append(refusals, fmt.Sprintf("%s: %v", platform.Name(), cmp.Or(err, errors.New("it has no device"))))
		}
		for _, device := range devices {
			p, err := device.Properties()
			if err = cmp.Or(err, checkFit(p)); err != nil {
				refusals = append(refusals, fmt.Sprintf("%s: %v", cmp.Or(p.Name, p.Platform), err))
				continue
			}
			cards = append(cards, card{device, p, describe(p)})
		}
	}
	if len(cards) == 0 {
		return nil, fmt.Errorf("no OpenCL driver has a usable device (%s); %s, and check that you may use the card (on Linux, join the group render)",
			strings.Join(refusals, "; "), installDriver)
	}
	number(cards)
	return cards, nil
}

// number puts the GPUs first, and gives each card its ID.
func number(cards []card) {
	slices.SortStableFunc(cards, func(a, b card) int { return cmp.Compare(a.info.Class, b.info.Class) })
	for i := range cards {
		cards[i].info.ID = fmt.Sprintf("opencl:%d", i)
	}
}

func checkFit(p cl.Properties) error {
	switch {
	case slices.Contains([]string{"OpenCL 1.0", "OpenCL 1.1"}, standard(p)):
		return fmt.Errorf("it has %s, and 1.2 is needed", standard(p))
	case !p.Available:
		return errors.New("it is not available")
	case !p.Compiler:
		return errors.New("its driver has no compiler")
	case p.Embedded && !p.Has("cles_khr_int64"):
		return errors.New("it has no 64-bit integers")
	case !p.LittleEndian:
		return errors.New("it is big-endian")
	}
	return nil
}

// standard returns the device's version without the vendor's additions, such as "OpenCL 3.0".
func standard(p cl.Properties) string {
	words := strings.Fields(p.Version)
	return strings.Join(words[:min(2, len(words))], " ")
}

func describe(p cl.Properties) kernels.Info {
	info := kernels.Info{
		Name:      p.Name,
		Class:     kernels.GPU,
		Threads:   max(1, p.Units*min(p.LargestGroup, 1024)), // OpenCL does not tell how many a unit holds
		Streams:   busyStreams,
		Driver:    p.Platform + " " + p.Driver,
		Model:     fmt.Sprintf("%s, %d compute units", standard(p), p.Units),
		Memory:    p.Memory,
		Only32:    !p.Has("cl_khr_fp64"),
		Inexact32: !p.ExactDivide32 || !p.IEEE32,
		Watchdog:  !p.NoWatchdog,
	}
	if u := p.UUID; u != [16]byte{} {
		info.UUID = fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
	}
	name := strings.ToLower(p.Name)
	simulated := slices.ContainsFunc(simulators, func(s string) bool { return strings.Contains(name, s) })
	switch {
	case simulated || !p.GPU:
		info.Class, info.Watchdog, info.Threads = kernels.Emulated, false, max(1, p.Units)*groupItems
	case p.Vendor == vendorIntel: // whose units are single engines, not clusters of them
		info.Threads = max(1, p.Units) * 128
	}
	if simulated {
		info.Streams = 1 // more would gain nothing, and Oclgrind is not safe for threads
	}
	return info
}
