package opencl

import (
	"errors"
	"fmt"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

type buffer struct {
	owner *device // nil once freed
	block pool.Block[cl.Buffer]
	size  int

	// A queue may cache its changes to a buffer. OpenCL promises them to another
	// queue only if that waits on their event, even when they are complete. So a
	// stream that finishes leaves its last event here, for the next to wait on.
	mu      sync.Mutex
	settled cl.Event // 0 if none
}

func (d *device) Alloc(size int) (kernels.Buffer, error) {
	b := &buffer{owner: d, size: size}
	err := d.do("allocate", func() (err error) {
		if size < 0 {
			return fmt.Errorf("the size is %d", size)
		}
		b.block, err = d.take(size)
		return err
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (d *device) take(size int) (pool.Block[cl.Buffer], error) {
	if int64(size) > d.largest() {
		return pool.Block[cl.Buffer]{}, outOfMemory(fmt.Errorf("a buffer of %d bytes is over the limit of %d", size, d.largest()))
	}
	return d.memory.Get(size)
}

func (b *buffer) Size() int { return b.size }

func (b *buffer) Free() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if d := b.owner; d != nil {
		b.unsettle()
		b.owner = nil
		d.memory.Put(b.block)
	}
}

// settle keeps a finished event in place of the last.
func (b *buffer) settle(event cl.Event) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.owner == nil {
		return nil
	}
	if err := event.Retain(); err != nil {
		return err
	}
	b.unsettle()
	b.settled = event
	return nil
}

func (b *buffer) unsettle() {
	if b.settled != 0 {
		b.owner.released(b.settled.Release())
		b.settled = 0
	}
}

// lastEvent returns the event that settle kept, or 0. The caller must release it.
func (b *buffer) lastEvent() (cl.Event, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.settled == 0 {
		return 0, nil
	}
	return b.settled, b.settled.Retain()
}

// own returns buf, if it is one of d's and has size bytes at offset.
func (d *device) own(buf kernels.Buffer, offset, size int) (*buffer, error) {
	b, ok := buf.(*buffer)
	switch {
	case !ok || b.owner != d:
		return nil, errors.New("the buffer is freed or belongs to another device")
	case offset < 0 || size > b.size-offset:
		return nil, fmt.Errorf("%d bytes at offset %d do not fit a buffer of %d", size, offset, b.size)
	}
	return b, nil
}
