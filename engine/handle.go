package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
)

// A handle is a device that is open, or being opened.
type handle struct {
	key     deviceKey
	opening sync.Once
	device  kernels.Device
	err     error

	// The engine's mutex guards these. users counts the jobs, and the engine
	// for as long as it keeps the device.
	users int
	ready bool
}

// acquire returns an open device, which the caller must release.
func (e *Engine) acquire(key deviceKey) (*handle, error) {
	e.mu.Lock()
	h := e.open[key]
	if h == nil {
		h = &handle{key: key, users: 1}
		e.open[key] = h
	}
	h.users++
	e.mu.Unlock()

	h.opening.Do(func() { h.device, h.err = e.openDevice(key) })

	e.mu.Lock()
	defer e.mu.Unlock()
	if h.err != nil {
		if e.open[key] == h {
			delete(e.open, key) // so that the next job tries again
		}
		return nil, deviceError{h.err}
	}
	if !h.ready {
		h.ready, e.live = true, append(e.live, h)
	}
	return h, nil
}

func (e *Engine) openDevice(key deviceKey) (kernels.Device, error) {
	if i := slices.IndexFunc(e.backends, func(b backend) bool { return b.name == key.backend }); i >= 0 {
		return e.backends[i].open(key.number)
	}
	return cpu.New(key.number), nil
}

func (e *Engine) release(h *handle) { _ = e.drop(h) }

// drop ends one use of h, and closes it after the last.
func (e *Engine) drop(h *handle) error {
	e.mu.Lock()
	h.users--
	unused := h.users == 0
	if unused {
		e.live = slices.DeleteFunc(e.live, func(other *handle) bool { return other == h })
		if e.last == h {
			e.last = nil
		}
	}
	e.mu.Unlock()
	if unused {
		return h.device.Close()
	}
	return nil
}

// discard stops the engine keeping h, so that the next job opens the device afresh.
func (e *Engine) discard(h *handle) {
	e.mu.Lock()
	kept := e.open[h.key] == h
	if kept {
		delete(e.open, h.key)
	}
	e.mu.Unlock()
	if kept {
		e.release(h)
	}
}

// Close releases each device as soon as no job is using it. A later job opens its device again.
func (e *Engine) Close() error {
	e.mu.Lock()
	open := e.open
	e.open = make(map[deviceKey]*handle)
	e.mu.Unlock()
	var errs []error
	for _, h := range open {
		errs = append(errs, e.drop(h))
	}
	return errors.Join(errs...)
}

func (e *Engine) isOpen(key deviceKey) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.open[key] != nil
}

// takeTurn waits until no other job has a card, and returns what ends the turn.
func (e *Engine) takeTurn(ctx context.Context, key deviceKey) (end func(), err error) {
	if key.backend == cpuBackend {
		return func() {}, nil
	}
	e.mu.Lock()
	if e.turns[key] == nil {
		e.turns[key] = make(chan struct{}, 1)
	}
	turn := e.turns[key]
	e.mu.Unlock()
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// withDevice calls f with the one device that id names, in its turn.
func (e *Engine) withDevice(ctx context.Context, id string, f func(kernels.Device) error) error {
	return e.withHandle(ctx, id, func(h *handle) error { return f(h.device) })
}

func (e *Engine) withHandle(ctx context.Context, id string, f func(*handle) error) error {
	keys, err := parseDevices(id)
	if err != nil {
		return err
	}
	if len(keys) != 1 {
		return fmt.Errorf("%q does not name one device", id)
	}
	if keys[0].backend == cpuBackend {
		keys[0].number = e.currentOptions().Threads
	}
	r := &route{engine: e}
	defer r.release()
	if err := r.add(ctx, keys[0]); err != nil {
		return err
	}
	err = f(r.handles[0])
	r.failed = err != nil
	return err
}

// held returns the bytes that the engine holds on each open device, by ID.
func (e *Engine) held() map[string]int64 {
	e.mu.Lock()
	live := slices.Clone(e.live)
	for _, h := range live {
		h.users++
	}
	e.mu.Unlock()
	held := make(map[string]int64)
	for _, h := range live {
		memory, _ := h.device.Memory() // Held is the engine's own count, and is there even with an error
		held[h.device.Info().ID] += memory.Held
		e.release(h)
	}
	return held
}
