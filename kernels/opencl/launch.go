package opencl

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

const (
	// A running kernel cannot be cancelled, and a card that drives a display ends
	// one that runs for seconds. So a large launch goes in slices, each of which
	// fills the card this many times.
	sliceWaves, watchdogWaves = 16, 4
	// slicesAhead is how many slices are queued at once: enough that the card
	// never idles, and few enough that cancelling leaves little to wait for.
	slicesAhead  = 2
	minArgsBytes = 64 << 10
)

func (s *stream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	d := s.device
	err := s.do("launch", func() error {
		e := d.entries[k]
		switch {
		case e == nil && d.info.Only32 && k >= 0 && k.Precision() == kernels.Float64:
			return errors.New("this card has no 64-bit arithmetic; use --precision 32")
		case e == nil:
			return fmt.Errorf("there is no kernel %d", int(k))
		}
		sharedBuffer, sharedErr := d.own(shared, 0, 0)
		scratchBuffer, scratchErr := d.own(scratch, 0, 0)
		if err := cmp.Or(sharedErr, scratchErr); err != nil || items <= 0 {
			return err
		}
		if err := s.uploadArgs(args); err != nil {
			return err
		}
		return s.launchSlices(ctx, e, items, sharedBuffer, scratchBuffer)
	})
	return cmp.Or(err, ctx.Err())
}

// uploadArgs may overwrite the last launch's block, since the queue runs that
// launch before this copy.
func (s *stream) uploadArgs(args []byte) (err error) {
	if size := max(len(args), minArgsBytes); s.args.Size < size {
		// The pool may hand the old block to another stream at once.
		if err := s.drain(); err != nil {
			return err
		}
		s.dropArgs()
		if s.args, err = s.device.take(size + size/2); err != nil {
			return err
		}
	}
	if len(args) == 0 {
		return nil
	}
	return s.enqueue(&s.timing.Upload, func(after []cl.Event) (cl.Event, error) {
		return s.queue.Write(s.args.Memory, 0, args, after)
	})
}

func (s *stream) dropArgs() {
	if s.args.Size > 0 {
		s.device.memory.Put(s.args)
		s.args.Size = 0
	}
}

// launchSlices stops early, with no error, if ctx is cancelled.
func (s *stream) launchSlices(ctx context.Context, e *entry, items int, shared, scratch *buffer) error {
	sliceItems := sliceWaves * s.device.info.Threads
	if s.device.info.Watchdog {
		sliceItems = watchdogWaves * s.device.info.Threads
	}
	for slice := 0; slice*sliceItems < items; slice++ {
		if min(slice, len(s.steps)) >= slicesAhead {
			if err := s.steps[len(s.steps)-slicesAhead].event.Wait(); err != nil {
				return cmp.Or(s.drain(), afterWait(err)) // the step itself knows the cause
			}
		}
		if ctx.Err() != nil {
			break
		}
		if err := s.launchSlice(e, slice*sliceItems, min((slice+1)*sliceItems, items), shared, scratch); err != nil {
			return err
		}
	}
	return nil
}

// launchSlice starts work items [first, end), in one group at least.
func (s *stream) launchSlice(e *entry, first, end int, shared, scratch *buffer) error {
	err := s.enqueue(&s.timing.Compute, func(after []cl.Event) (cl.Event, error) {
		e.arguments.Lock()
		defer e.arguments.Unlock()
		k := e.kernel
		err := cmp.Or(
			cl.SetArg(k, 0, int64(first)), cl.SetArg(k, 1, int64(end)),
			cl.SetArg(k, 2, s.args.Memory), cl.SetArg(k, 3, shared.block.Memory), cl.SetArg(k, 4, scratch.block.Memory),
		)
		if err != nil {
			return 0, err
		}
		return s.queue.Launch(k, max(1, (end-first+e.groupItems-1)/e.groupItems), e.groupItems, after)
	}, shared, scratch)
	if err != nil {
		return err
	}
	return afterWait(s.queue.Flush())
}

// warmUp launches every kernel on no items. Drivers finish compiling or
// loading a kernel at its first launch, which would count as a job's time.
func (d *device) warmUp() (err error) {
	unread, err := d.Alloc(1)
	if err != nil {
		return err
	}
	defer d.memory.Drain()
	defer unread.Free()
	opened, err := d.NewStream()
	if err != nil {
		return err
	}
	s, b := opened.(*stream), unread.(*buffer)
	err = s.do("load the kernels", func() error {
		err := s.uploadArgs(nil)
		for _, e := range d.entries {
			if err == nil {
				err = s.launchSlice(e, 0, 0, b, b)
			}
		}
		return err
	})
	return cmp.Or(err, s.Close())
}
