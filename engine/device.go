package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/cuda"
)

// ErrDevice marks the error of a device that is missing or has failed. Any
// other error of a job is its context's, or a fault in its input.
var ErrDevice = errors.New("device failure")

type deviceError struct{ error }

func (e deviceError) Unwrap() []error { return []error{e.error, ErrDevice} }

// A Device is something that jobs can run on.
type Device struct {
	ID   string // as in Options.Device
	Name string
	// Emulated is true for a GPU interface that the processor serves.
	Emulated bool
	// Err, if not nil, is why the device cannot be used.
	Err error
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
	return Device{ID: info.ID, Name: info.Name, Emulated: info.Class == kernels.Emulated}
}

// Devices lists the processor and then the cards. A kind of card that cannot
// be used is listed once, with the reason. The first call may take a second.
func (e *Engine) Devices() []Device {
	e.mu.Lock()
	threads := e.options.Threads
	e.mu.Unlock()
	list := []Device{describe(cpu.New(threads).Info())}
	cards, err := cuda.Devices()
	if err != nil {
		list = append(list, Device{ID: "cuda", Err: err})
	}
	for _, card := range cards {
		list = append(list, describe(card))
	}
	return list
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
	h, threads := e.last, e.options.Threads
	if h != nil {
		h.users++
	}
	e.mu.Unlock()
	if h == nil {
		return Status{Device: describe(cpu.New(threads).Info())}
	}
	defer e.release(h)
	info := h.device.Info()
	s := Status{Device: describe(info), GPU: info.Class == kernels.GPU}
	memory, err := h.device.Memory()
	s.Held, s.Total, s.Device.Err = memory.Held, memory.Total, err
	return s
}

// A handle is a device that is open, or being opened.
type handle struct {
	opening sync.Once
	device  kernels.Device
	err     error

	// users counts the jobs, and the engine for as long as it keeps the
	// device. The engine's mutex guards it.
	users int
}

// acquire returns an open device, which the caller must release.
func (e *Engine) acquire(key deviceKey) (*handle, error) {
	e.mu.Lock()
	h := e.open[key]
	if h == nil {
		h = &handle{users: 1}
		e.open[key] = h
	}
	h.users++
	e.mu.Unlock()

	h.opening.Do(func() {
		if key.backend == "cpu" {
			h.device = cpu.New(key.number)
		} else {
			h.device, h.err = cuda.Open(key.number)
		}
	})

	e.mu.Lock()
	defer e.mu.Unlock()
	kept := e.open[key] == h
	if h.err != nil {
		if kept {
			delete(e.open, key) // so that the next job tries again
		}
		return nil, deviceError{h.err}
	}
	if kept {
		e.last = h
	}
	return h, nil
}

func (e *Engine) release(h *handle) { _ = e.drop(h) }

// drop ends one use of h, and closes it after the last.
func (e *Engine) drop(h *handle) error {
	e.mu.Lock()
	h.users--
	unused := h.users == 0
	e.mu.Unlock()
	if unused {
		return h.device.Close()
	}
	return nil
}

// Close releases each device as soon as no job is using it. A later job opens its device again.
func (e *Engine) Close() error {
	e.mu.Lock()
	open := e.open
	e.open, e.last = make(map[deviceKey]*handle), nil
	e.mu.Unlock()
	var errs []error
	for _, h := range open {
		errs = append(errs, e.drop(h))
	}
	return errors.Join(errs...)
}

// gpuSteps is the size of job from which auto uses a card. The processor does
// a smaller one in about the time that it takes to start a card.
const gpuSteps = 1e9

// route opens the device for a job of so many steps, and says why it is that one.
func (e *Engine) route(o Options, steps float64) (*handle, string, error) {
	if err := o.Validate(); err != nil {
		return nil, "", err
	}
	key, _ := parseDevice(o.Device)
	reason := "as asked"
	if key.backend == "" {
		var card *handle
		if card, reason = e.cardFor(o, steps); card != nil {
			return card, reason, nil
		}
	}
	if key.backend != "cuda" {
		key = deviceKey{"cpu", o.Threads}
	}
	h, err := e.acquire(key)
	return h, reason, err
}

// cardFor returns the card that auto gives a job, or nil, and the reason.
func (e *Engine) cardFor(o Options, steps float64) (*handle, string) {
	if o.CPUOnly {
		return nil, "acceleration is off"
	}
	if steps < gpuSteps {
		return nil, "the job is too small to gain from a GPU"
	}
	cards, err := cuda.Devices()
	for ordinal, card := range cards {
		if card.Class != kernels.GPU {
			continue
		}
		var h *handle
		if h, err = e.acquire(deviceKey{"cuda", ordinal}); err == nil {
			return h, "the job is large enough for a GPU"
		}
	}
	if err != nil {
		return nil, err.Error()
	}
	return nil, "there is no GPU"
}
