//go:build cuda

package cuda

import (
	"cmp"
	"context"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
)

const (
	warpThreads  = 32
	blockThreads = 4 * warpThreads
	// sliceWaves is how many times one slice of a launch fills the card. A
	// running kernel cannot be cancelled, and a card that drives a display ends
	// one that runs for seconds, so a large launch goes in slices.
	sliceWaves = 16
	// slicesAhead is how many slices are queued at once: enough that the card
	// never idles, and few enough that cancelling leaves little to wait for.
	slicesAhead  = 2
	minArgsBytes = 64 << 10
)

func (s *stream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	d := s.device
	err := s.do("launch", func() error {
		if k < 0 || int(k) >= len(d.functions) {
			return fmt.Errorf("there is no kernel %d", int(k))
		}
		sharedAt, sharedErr := d.address(shared, 0, 0)
		scratchAt, scratchErr := d.address(scratch, 0, 0)
		if err := cmp.Or(sharedErr, scratchErr); err != nil || items <= 0 {
			return err
		}
		argsAt, err := s.uploadArgs(args)
		if err != nil {
			return err
		}
		return explain(k.String(), s.launchSlices(ctx, k, items, argsAt, sharedAt, scratchAt))
	})
	return cmp.Or(err, ctx.Err())
}

// uploadArgs may overwrite the last launch's block, since the stream runs that
// launch before this copy.
func (s *stream) uploadArgs(args []byte) (cu.DevicePtr, error) {
	held := 0
	if n := len(s.args); n > 0 {
		held = s.args[n-1].Size
	}
	if held == 0 || held < len(args) {
		block, err := s.device.memory.Get(max(len(args), 2*held, minArgsBytes))
		if err != nil {
			return 0, err
		}
		s.args = append(s.args, block)
	}
	at := s.args[len(s.args)-1].Memory
	return at, s.upload(at, args)
}

// launchSlices stops early, with no error, if ctx is cancelled.
func (s *stream) launchSlices(ctx context.Context, k kernels.Kernel, items int, args, shared, scratch cu.DevicePtr) error {
	itemThreads := 1
	if k.Wide() {
		itemThreads = warpThreads
	}
	sliceItems := max(1, sliceWaves*s.device.info.Threads/itemThreads)

	// Launch reads 8 bytes for each parameter, which is the size of all five.
	var first, end int64
	params := []unsafe.Pointer{
		unsafe.Pointer(&first), unsafe.Pointer(&end),
		unsafe.Pointer(&args), unsafe.Pointer(&shared), unsafe.Pointer(&scratch),
	}
	for slice := 0; end < int64(items); slice++ {
		if min(slice, len(s.steps)) >= slicesAhead {
			if err := s.steps[len(s.steps)-slicesAhead].end.Synchronize(); err != nil {
				return asLost(err)
			}
		}
		if ctx.Err() != nil {
			break
		}
		first, end = end, min(end+int64(sliceItems), int64(items))
		blocks := (int(end-first)*itemThreads + blockThreads - 1) / blockThreads
		next, err := s.nextStep(&s.timing.Compute)
		if err != nil {
			return err
		}
		err = s.queue(next, func() error {
			return s.device.functions[k].Launch(blocks, 1, 1, blockThreads, 1, 1, 0, s.handle, params)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
