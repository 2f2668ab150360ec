package cpu

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpdesk/warpdesk/kernels"
)

// A stream does each piece of work before it returns.
type stream struct {
	device *device
	timing kernels.Timing
}

func (s *stream) Upload(dst kernels.Buffer, offset int, src []byte) error {
	defer addSince(&s.timing.Upload, time.Now())
	bytes, err := within(dst, offset, len(src))
	copy(bytes, src)
	return err
}

func (s *stream) Download(dst []byte, src kernels.Buffer, offset int) error {
	defer addSince(&s.timing.Download, time.Now())
	bytes, err := within(src, offset, len(dst))
	copy(dst, bytes)
	return err
}

// piecesPerThread evens out the threads' loads, and sets how soon a cancelled launch stops.
const piecesPerThread = 16

// Launch runs the items on this goroutine, helped by any thread that the other
// streams leave idle.
func (s *stream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	d := s.device
	d.busy <- struct{}{}
	defer addSince(&s.timing.Compute, time.Now())

	piece := max(1, items/(piecesPerThread*cap(d.busy)))
	var taken atomic.Int64
	var helpers sync.WaitGroup
	var work func(recruit bool)
	work = func(recruit bool) {
		defer func() { <-d.busy }()
		for ctx.Err() == nil {
			end := int(taken.Add(int64(piece)))
			if end-piece >= items {
				return
			}
			for wanted := (items - end) / piece; recruit && wanted > 0 && d.reserveThread(); wanted-- {
				helpers.Go(func() { work(false) })
			}
			d.isa.run(k, end-piece, min(end, items), args, shared.(*buffer).bytes, scratch.(*buffer).bytes)
		}
	}
	work(true)
	helpers.Wait()
	return ctx.Err()
}

func (d *device) reserveThread() bool {
	select {
	case d.busy <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s *stream) Wait() (kernels.Timing, error) {
	timing := s.timing
	s.timing = kernels.Timing{}
	return timing, nil
}

func (s *stream) Close() error { return nil }

func within(b kernels.Buffer, offset, size int) ([]byte, error) {
	bytes := b.(*buffer).bytes
	if offset < 0 || offset+size > len(bytes) {
		return nil, fmt.Errorf("cpu: %d bytes at %d lie outside a buffer of %d", size, offset, len(bytes))
	}
	return bytes[offset : offset+size], nil
}

func addSince(total *time.Duration, start time.Time) { *total += time.Since(start) }
