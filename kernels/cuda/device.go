//go:build cuda

package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
	"github.com/warpdesk/warpdesk/kernels/src"
)

// A device is a context on one card.
//
// A failure to wait or to release leaves the card's state unknown, so it counts
// as the loss of the device. From then on nothing is reused or freed singly:
// destroying the context takes it all back.
type device struct {
	info      kernels.Info
	context   cu.CUContext
	module    cu.Module
	functions []cu.Function // by kernel
	memory    pool.Pool[cu.DevicePtr]
	pinned    pool.Pool[unsafe.Pointer]

	ended     atomic.Pointer[error] // why every call now fails: lost or closed
	calls     sync.RWMutex          // shared by calls, so that Close destroys the context under none
	closeOnce sync.Once
}

func open(ordinal int) (kernels.Device, error) {
	count, version, err := countCards()
	if err != nil {
		return nil, err
	}
	if ordinal < 0 || ordinal >= count {
		return nil, fmt.Errorf("there is no cuda:%d; the last card is cuda:%d", ordinal, count-1)
	}
	d, err := newDevice(ordinal, version)
	if err != nil {
		return nil, during(StageContext, explain(fmt.Sprintf("open cuda:%d", ordinal), err))
	}
	if err := d.do("load the kernels", d.loadKernels); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, during(StageKernels, err)
	}
	return d, nil
}

func newDevice(ordinal int, version string) (*device, error) {
	card, info, err := findCard(ordinal, version)
	if err != nil {
		return nil, err
	}
	d := &device{info: info}
	// The default is to spin on a core while waiting.
	if d.context, err = card.MakeContext(cu.SchedBlockingSync); err != nil {
		return nil, err
	}

	// The pools are used only inside do.
	d.memory.Alloc = func(size int) (cu.DevicePtr, error) {
		p, err := cu.MemAlloc(int64(size))
		return p, explain(fmt.Sprintf("%d bytes", size), err)
	}
	d.memory.Free = func(p cu.DevicePtr) { d.released(cu.MemFree(p)) }
	d.memory.MaxIdle = int(info.Memory / 4)
	d.pinned.Alloc = driver.AllocPinned
	d.pinned.Free = func(p unsafe.Pointer) { d.released(cu.MemFreeHost(p)) }
	d.pinned.MaxIdle = busyStreams * stagingBytes
	return d, nil
}

func (d *device) loadKernels() (err error) {
	if d.module, err = cu.LoadData(src.PTX); err != nil {
		return err
	}
	for _, k := range kernels.All() {
		function, err := d.module.Function(k.String())
		if err != nil {
			return explain(k.String(), err)
		}
		d.functions = append(d.functions, function)
	}
	return nil
}

// do runs f with the device's context current. A context is current on a
// thread, and may be on many at once, so callers need not take turns.
func (d *device) do(doing string, f func() error) error {
	d.calls.RLock()
	defer d.calls.RUnlock()
	err := d.err()
	if err == nil {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err = asLost(cu.SetCurrentContext(d.context)); err == nil {
			err = cmp.Or(withCure(f()), d.err())
		}
	}
	if err == nil {
		return nil
	}
	if errors.Is(err, kernels.ErrLost) {
		d.end(err)
	}
	return explain(d.info.ID+": "+doing, err)
}

// released takes the result of giving something back to the driver.
func (d *device) released(err error) {
	if err != nil {
		d.end(asLost(err))
	}
}

func (d *device) end(why error) { d.ended.CompareAndSwap(nil, &why) }

func (d *device) err() error {
	if why := d.ended.Load(); why != nil {
		return *why
	}
	return nil
}

func (d *device) Info() kernels.Info { return d.info }

func (d *device) Memory() (kernels.Memory, error) {
	m := kernels.Memory{Held: int64(d.memory.Held())}
	err := d.do("read the free memory", func() (err error) {
		m.Free, m.Total, err = cu.MemInfo()
		return err
	})
	return m, err
}

func (d *device) Close() (err error) {
	d.closeOnce.Do(func() {
		err = d.do("close", func() error {
			d.memory.Drain()
			d.pinned.Drain()
			if d.module == (cu.Module{}) {
				return nil
			}
			return d.module.Unload()
		})
		d.calls.Lock()
		defer d.calls.Unlock()
		d.end(errClosed)
		err = cmp.Or(err, explain(d.info.ID+": close", d.context.Destroy()))
	})
	return err
}
