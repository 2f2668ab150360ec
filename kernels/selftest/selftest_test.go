package selftest

import (
	"context"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
)

// idle is a device that skips one kernel's launches.
type idle struct {
	kernels.Device
	skips kernels.Kernel
}

type idleStream struct {
	kernels.Stream
	skips kernels.Kernel
}

func (d idle) NewStream() (kernels.Stream, error) {
	s, err := d.Device.NewStream()
	return idleStream{s, d.skips}, err
}

func (s idleStream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	if k == s.skips {
		return nil
	}
	return s.Stream.Launch(ctx, k, items, args, shared, scratch)
}

func TestABrokenKernelFails(t *testing.T) {
	for _, broken := range append(kernels.All(), -1) {
		outcomes, err := Run(t.Context(), idle{cpu.New(1), broken}, cpu.New(1), nil)
		if err != nil || len(outcomes) != len(kernels.All()) {
			t.Fatalf("%d outcomes, %v", len(outcomes), err)
		}
		for _, o := range outcomes {
			unrelated := broken < 0 || o.Kernel.Precision() != broken.Precision()
			if o.Kernel == broken && o.Err == nil || unrelated && o.Err != nil {
				t.Errorf("with kernel %d broken, %s gives %v", broken, o.Kernel, o.Err)
			}
		}
	}
}
