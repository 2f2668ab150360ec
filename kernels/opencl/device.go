package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// A device is a context on one card.
//
// Releasing a context frees none of the objects in it, so each is released
// singly, even after the device is lost.
type device struct {
	card
	context cl.Context
	entries map[kernels.Kernel]*entry
	memory  pool.Pool[cl.Buffer]

	ended     atomic.Pointer[error] // why all work now fails: lost or closed
	closeOnce sync.Once
}

func open(c card, source func(kernels.Precision) string) (*device, error) {
	context, err := c.device.NewContext()
	if err != nil {
		return nil, explain("open "+c.info.ID, err)
	}
	d := &device{card: c, context: context, entries: map[kernels.Kernel]*entry{}}
	d.memory.Alloc = func(size int) (cl.Buffer, error) {
		b, err := context.NewBuffer(size)
		return b, withCure(err)
	}
	d.memory.Free = func(b cl.Buffer) { d.released(b.Release()) }
	d.memory.MaxIdle = int(d.share() / 4)

	if err := d.loadKernels(source); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, err
	}
	return d, nil
}

func (d *device) loadKernels(source func(kernels.Precision) string) error {
	for _, p := range []kernels.Precision{kernels.Float64, kernels.Float32} {
		if p == kernels.Float64 && d.info.Only32 {
			continue
		}
		if err := d.do(fmt.Sprintf("build the %d-bit kernels", p.Bits()), func() error { return d.build(p, source(p)) }); err != nil {
			return err
		}
	}
	if d.info.Class != kernels.GPU {
		return nil // its timings say nothing, and PoCL takes seconds over each kernel
	}
	return d.warmUp()
}

// do runs f unless the device has ended, and explains its error.
func (d *device) do(doing string, f func() error) error {
	err := d.err()
	if err == nil {
		err = cmp.Or(f(), d.err())
	}
	return d.failed(doing, err)
}

// failed explains err, which may be nil, and acts on its cause.
func (d *device) failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	switch err = withCure(err); {
	case errors.Is(err, kernels.ErrLost):
		d.end(err)
	case errors.Is(err, kernels.ErrOutOfMemory):
		d.memory.Drain() // to make room for the next try
	}
	return fmt.Errorf("%s: %s: %w", d.info.ID, doing, err)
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

// share returns the memory that this program counts on. OpenCL does not tell
// what others hold, so some is left for them, and more if the host shares it.
func (d *device) share() int64 {
	if d.properties.HostMemory {
		return d.info.Memory / 2
	}
	return d.info.Memory / 4 * 3
}

// largest is in whole pages, to which the pool rounds a request up.
func (d *device) largest() int64 { return d.properties.LargestBuffer &^ (64<<10 - 1) }

func (d *device) Memory() (kernels.Memory, error) {
	held := int64(d.memory.Held())
	m := kernels.Memory{Held: held, Free: max(d.share()-held, 0), Total: d.info.Memory, Largest: d.largest()}
	return m, d.failed("read the free memory", d.err())
}

func (d *device) Close() (err error) {
	d.closeOnce.Do(func() {
		d.memory.Drain()
		for _, e := range d.entries {
			d.released(e.kernel.Release())
		}
		d.released(d.context.Release())
		err = d.failed("close", d.err())
		d.end(errClosed)
	})
	return err
}
