package engine

import (
	"fmt"
	"slices"

	"github.com/warpdesk/warpdesk/engine/internal/plan"
	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/cuda"
	"github.com/warpdesk/warpdesk/kernels/opencl"
)

// ErrDevice marks the error of a device that is missing or has failed. Any
// other error of a job is its context's, or a fault in its input.
var ErrDevice = plan.ErrDevice

type deviceError struct{ error }

func (e deviceError) Unwrap() []error { return []error{e.error, ErrDevice} }

// A backend is one way of reaching cards.
type backend struct {
	name    string
	devices func() ([]kernels.Info, error)
	open    func(ordinal int) (kernels.Device, error)
}

// backends has the better way to a card first.
var backends = []backend{{"cuda", cuda.Devices, cuda.Open}, {"opencl", opencl.Devices, opencl.Open}}

// A Device is something that jobs can run on.
type Device struct {
	ID   string // as in Options.Device
	Name string
	// GPU is true for a real card, and Emulated for a GPU interface that the processor serves.
	GPU, Emulated bool
	// Err, if not nil, is why the device cannot be used.
	Err error

	UUID, Driver, Model string // "" if unknown
	Memory              int64  // in bytes; 0 if unknown
	Only32              bool   // it cannot compute in 64 bits

	watchdog, inexact32 bool
}

func (d Device) String() string {
	switch {
	case d.Name == "":
		return d.ID
	case d.Emulated:
		return fmt.Sprintf("%s (%s; emulated, not a GPU)", d.ID, d.Name)
	}
	return fmt.Sprintf("%s (%s)", d.ID, d.Name)
}

func describe(info kernels.Info) Device {
	return Device{
		ID: info.ID, Name: info.Name, GPU: info.Class == kernels.GPU, Emulated: info.Class == kernels.Emulated,
		UUID: info.UUID, Driver: info.Driver, Model: info.Model, Memory: info.Memory, Only32: info.Only32,
		watchdog: info.Watchdog, inexact32: info.Inexact32,
	}
}

// Devices lists the processor and then the cards. A card that both CUDA and
// OpenCL see is listed once, and a back end that finds none is listed with the
// reason. The first call may take a second.
func (e *Engine) Devices() []Device {
	return append([]Device{e.processor()}, e.listCards()...)
}

func (e *Engine) processor() Device { return describe(cpu.New(e.currentOptions().Threads).Info()) }

func (e *Engine) listCards() []Device {
	cards := []Device{}
	for _, b := range e.backends {
		infos, err := b.devices()
		if err != nil {
			cards = append(cards, Device{ID: b.name, Err: err})
		}
		earlier := cards
		for _, info := range infos {
			if info.UUID == "" || !slices.ContainsFunc(earlier, func(d Device) bool { return d.UUID == info.UUID }) {
				cards = append(cards, describe(info))
			}
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cards = cards
	return slices.Clone(cards)
}

// knownCards returns the cards as last listed, which is nil if they never were.
func (e *Engine) knownCards() []Device {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.cards
}

// Status is what a status bar shows.
type Status struct {
	Device Device
	GPU    bool
	// Held is the device memory that the engine holds, of Total, which is 0 if unknown.
	Held, Total int64
}

// Status describes the device of the latest job, or before any, the processor.
func (e *Engine) Status() Status {
	e.mu.Lock()
	h := e.last
	if h != nil {
		h.users++
	}
	e.mu.Unlock()
	if h == nil {
		return Status{Device: e.processor()}
	}
	defer e.release(h)
	s := Status{Device: describe(h.device.Info())}
	memory, err := h.device.Memory()
	s.GPU, s.Held, s.Total, s.Device.Err = s.Device.GPU, memory.Held, memory.Total, err
	return s
}
