//go:build cuda

package cuda

import (
	"errors"
	"fmt"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
)

type buffer struct {
	owner *device // nil once freed
	block pool.Block[cu.DevicePtr]
	size  int
}

func (d *device) Alloc(size int) (kernels.Buffer, error) {
	b := &buffer{owner: d, size: size}
	err := d.do("allocate", func() (err error) {
		switch {
		case size < 0:
			return fmt.Errorf("the size is %d", size)
		case int64(size) > d.info.Memory:
			return explain(fmt.Sprintf("%d bytes of %d", size, d.info.Memory), cu.OutOfMemory)
		}
		b.block, err = d.memory.Get(size)
		return err
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (b *buffer) Size() int { return b.size }

func (b *buffer) Free() {
	d := b.owner
	if d == nil {
		return
	}
	b.owner = nil
	// A failure here ends the device, so its next call reports it.
	_ = d.do("free", func() error {
		d.memory.Put(b.block)
		return nil
	})
}

// address returns the device address of size bytes at offset in buf.
func (d *device) address(buf kernels.Buffer, offset, size int) (cu.DevicePtr, error) {
	b, ok := buf.(*buffer)
	if !ok || b.owner != d {
		return 0, errors.New("the buffer is freed or belongs to another device")
	}
	if offset < 0 || size > b.size-offset {
		return 0, fmt.Errorf("%d bytes at offset %d do not fit a buffer of %d", size, offset, b.size)
	}
	return b.block.Memory + cu.DevicePtr(offset), nil
}
