//go:build cuda

package cuda

import (
	"bytes"
	"errors"
	"math"
	"runtime/debug"
	"testing"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

// The other tests prove little unless the stand-in is as strict as it claims.

// raw is what a test needs to call the driver behind the back end's back.
type raw struct {
	rig
	memory cu.DevicePtr // of 4096 bytes
	pinned unsafe.Pointer
	queue  cu.Stream
}

func newRaw(t *testing.T) raw {
	t.Helper()
	r := newRig(t)
	return raw{r, r.alloc(4096).(*buffer).block.Memory, r.stream.staging.block.Memory, r.stream.handle}
}

func (r raw) launch(f cu.Function, blocks, threads int, memory cu.DevicePtr) error {
	zero, at := unsafe.Pointer(new(int64)), unsafe.Pointer(&memory)
	return f.Launch(blocks, 1, 1, threads, 1, 1, 0, r.queue, []unsafe.Pointer{zero, zero, at, at, at})
}

func (r raw) event(flags cu.EventFlags) cu.Event {
	event, err := cu.MakeEvent(flags)
	must(r.t, err)
	must(r.t, event.Record(r.queue))
	return event
}

func TestStandInRefusesMisuse(t *testing.T) {
	for mistake, misuse := range map[string]func(r raw) error{
		"no current context": func(r raw) error {
			must(r.t, cu.SetCurrentContext(cu.CUContext{}))
			_, err := cu.MemAlloc(8)
			return err
		},
		"another context": func(r raw) error {
			newRig(r.t) // leaves its own context current
			return r.queue.Synchronize()
		},
		"not pinned": func(r raw) error {
			return cu.MemcpyHtoDAsync(r.memory, unsafe.Pointer(new(int64)), 8, r.queue)
		},
		"not within one device allocation": func(r raw) error { return cu.MemcpyDtoHAsync(r.pinned, r.memory+1, 4096, r.queue) },
		"default stream overlaps":          func(r raw) error { return cu.MemcpyHtoDAsync(r.memory, r.pinned, 8, cu.NoStream) },
		"wait for the default stream": func(raw) error {
			_, err := cu.MakeStream(cu.DefaultStream)
			return err
		},
		"still uses the memory": func(r raw) error {
			must(r.t, cu.MemcpyHtoDAsync(r.memory, r.pinned, 8, r.queue))
			return cu.MemFree(r.memory)
		},
		"stale": func(r raw) error {
			must(r.t, cu.MemFree(r.memory))
			return cu.MemFree(r.memory)
		},
		"nobody waited for": func(r raw) error {
			r.event(cu.DefaultEvent)
			return r.queue.Destroy()
		},
		"would spin": func(r raw) error { return r.event(cu.DefaultEvent).Synchronize() },
		"has not been waited for": func(r raw) error {
			_, err := r.event(cu.DefaultEvent).Elapsed(r.event(cu.DefaultEvent))
			return err
		},
		"cuLaunchKernel: the launch size": func(r raw) error { return r.launch(r.functions[0], math.MaxInt32+1, 32, r.memory) },
		"outside CUDA's limits":           func(r raw) error { return r.launch(r.functions[0], 1, 2048, r.memory) },
		"whole warps":                     func(r raw) error { return r.launch(r.functions[0], 1, 48, r.memory) },
		"cuLaunchKernel: the range":       func(r raw) error { return r.launch(r.functions[0], 1, 32, cu.DevicePtr(uintptr(r.pinned))) },
		"five 8-byte parameters": func(r raw) error {
			module, err := cu.LoadData(".version 8.0\n.target sm_61\n" + entry("probe_add", 4))
			must(r.t, err)
			f, err := module.Function("probe_add")
			must(r.t, err)
			return r.launch(f, 1, 32, r.memory)
		},
	} {
		t.Run(mistake, func(t *testing.T) {
			driver := standin.Use(t, "")
			driver.AllowLeaks()
			r := newRaw(t)
			t.Cleanup(func() { r.end(errClosed) }) // the back end no longer knows what it holds
			if err := r.do("misuse", func() error { return misuse(r) }); err == nil {
				t.Error("the call succeeded")
			}
			wantText(t, driver.TakeMistakes(), mistake)
		})
	}
}

func TestStandInCatchesKernelFaults(t *testing.T) {
	for _, c := range []struct {
		probe   string
		n       int64
		mistake string
	}{
		{"poke", 4096, "outside its buffers"},
		{"poke", -8, "outside its buffers"},
		{"poke", 1 << 20, "outside its buffers"},
		{"poke", 4, "misaligned"},
		{"leave", 5, "missed a vote"},
		{"poke", 4088, ""},
		{"leave", 32, ""},
	} {
		t.Run(c.probe, func(t *testing.T) {
			driver := standin.Use(t, "")
			driver.AllowLeaks()
			r := newRig(t)
			b := r.alloc(4096)
			must(t, r.stream.Launch(t.Context(), r.probe(c.probe, true), 1, bytesOf(c.n), b, b))
			if _, err := r.stream.Wait(); errors.Is(err, kernels.ErrLost) != (c.mistake != "") {
				t.Errorf("with n = %d, Wait() = %v", c.n, err)
			}
			wantText(t, driver.TakeMistakes(), c.mistake)
		})
	}
}

func TestStandInRefusesNewerPTX(t *testing.T) {
	standin.Use(t, "version=12000")
	err := newRig(t).do("load", func() error {
		_, err := cu.LoadData(".version 8.8\n.target sm_61\n")
		return err
	})
	wantText(t, err, "222", driver.Update)
}

func TestStandInPoisonsMemoryAndDefersWork(t *testing.T) {
	standin.Use(t, "")
	r := newRig(t)
	b, other, got := r.alloc(8), r.newStream(), bytesOf(0)
	must(t, other.Upload(b, 0, bytesOf(7)))
	must(t, r.stream.Download(got, b, 0))
	r.wait()
	if !bytes.Equal(got, bytesOf(-1)) {
		t.Errorf("before anyone waited for the upload, the buffer held %v, want poison", got)
	}
}

func TestStandInHidesDeviceMemoryFromTheHost(t *testing.T) {
	standin.Use(t, "")
	r := newRaw(t)
	// Once a kernel has run, faults reach Go through the stand-in's handler.
	must(t, addOnce(t.Context(), r.device, r.probe("add", false), 1))
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { wantText(t, recover(), "invalid memory address") }()
	t.Errorf("the host read %d at a device address", **(**byte)(unsafe.Pointer(&r.memory)))
}

func TestStandInCountsLeaks(t *testing.T) {
	driver := standin.Use(t, "")
	driver.AllowLeaks()
	dev, err := Open(0)
	must(t, err)
	_, err = dev.Alloc(8)
	must(t, err)
	if n := driver.Count("contexts"); n != 1 {
		t.Errorf("%d contexts are alive, want 1", n)
	}
	must(t, dev.Close())
	if n := driver.Count("leaks"); n != 1 {
		t.Errorf("%d leaks, want the one buffer", n)
	}
}
