//go:build cuda

package cuda

import (
	"time"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
)

// maxSteps bounds the work that a stream queues, and so the events it holds.
const maxSteps = 256

type stream struct {
	device  *device
	handle  cu.Stream
	staging staging
	closed  bool

	// args holds the argument block of each launch in turn, in its last
	// element. The others were outgrown, and queued work may still read them.
	args []pool.Block[cu.DevicePtr]

	steps  []step     // queued since the last drain
	events []cu.Event // two for each step, reused
	timing kernels.Timing
}

// A step is one copy or launch, between two events.
type step struct {
	start, end cu.Event
	total      *time.Duration // the field of the stream's timing that it counts in
}

func (d *device) NewStream() (kernels.Stream, error) {
	s := &stream{device: d}
	err := d.do("make a stream", func() (err error) {
		if s.staging.block, err = d.pinned.Get(stagingBytes); err != nil {
			return err
		}
		if s.handle, err = cu.MakeStream(cu.NonBlocking); err != nil {
			d.pinned.Put(s.staging.block)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *stream) do(doing string, f func() error) error {
	if s.closed {
		return explain(s.device.info.ID+": "+doing, errClosed)
	}
	return s.device.do(doing, f)
}

func (s *stream) Upload(dst kernels.Buffer, offset int, src []byte) error {
	return s.do("upload", func() error {
		to, err := s.device.address(dst, offset, len(src))
		if err != nil {
			return err
		}
		return s.upload(to, src)
	})
}

func (s *stream) upload(to cu.DevicePtr, src []byte) error {
	return s.inChunks(len(src), &s.timing.Upload, func(at int, chunk []byte) error {
		copy(chunk, src[at:])
		return cu.MemcpyHtoDAsync(to+cu.DevicePtr(at), unsafe.Pointer(&chunk[0]), int64(len(chunk)), s.handle)
	})
}

func (s *stream) Download(dst []byte, src kernels.Buffer, offset int) error {
	return s.do("download", func() error {
		from, err := s.device.address(src, offset, len(dst))
		if err != nil {
			return err
		}
		return s.inChunks(len(dst), &s.timing.Download, func(at int, chunk []byte) error {
			err := cu.MemcpyDtoHAsync(unsafe.Pointer(&chunk[0]), from+cu.DevicePtr(at), int64(len(chunk)), s.handle)
			if err == nil {
				s.staging.deliverLater(dst[at:], chunk)
			}
			return err
		})
	})
}

// inChunks queues a copy of size bytes, with one call of move for each chunk
// of pinned memory that it takes.
func (s *stream) inChunks(size int, total *time.Duration, move func(at int, chunk []byte) error) error {
	for at := 0; at < size; {
		// Making room may empty the staging area, so it comes before taking from it.
		next, err := s.nextStep(total)
		if err != nil {
			return err
		}
		chunk, err := s.staging.take(size-at, next.end)
		if err != nil {
			return err
		}
		if err := s.queue(next, func() error { return move(at, chunk) }); err != nil {
			return err
		}
		at += len(chunk)
	}
	return nil
}

// nextStep makes room for one more step, and returns it.
func (s *stream) nextStep(total *time.Duration) (step, error) {
	if len(s.steps) == maxSteps {
		if err := s.drain(); err != nil {
			return step{}, err
		}
	}
	n := 2 * len(s.steps)
	for len(s.events) < n+2 {
		event, err := cu.MakeEvent(cu.BlockingSyncEvent)
		if err != nil {
			return step{}, err
		}
		s.events = append(s.events, event)
	}
	return step{s.events[n], s.events[n+1], total}, nil
}

func (s *stream) queue(next step, work func() error) error {
	// Without its events, nothing would tell when a step's memory is free again.
	if err := next.start.Record(s.handle); err != nil {
		return asLost(err)
	}
	err := work()
	if err := next.end.Record(s.handle); err != nil {
		return asLost(err)
	}
	s.steps = append(s.steps, next)
	return err
}

// drain waits for every step, and takes back what the steps held.
func (s *stream) drain() error {
	if err := s.handle.Synchronize(); err != nil {
		return asLost(err)
	}
	s.staging.empty()
	for len(s.args) > 1 {
		s.device.memory.Put(s.args[0])
		s.args = s.args[1:]
	}
	done := s.steps
	s.steps = s.steps[:0]
	for _, step := range done {
		ms, err := step.start.Elapsed(step.end)
		if err != nil {
			return err
		}
		*step.total += time.Duration(ms * float64(time.Millisecond))
	}
	return nil
}

func (s *stream) Wait() (kernels.Timing, error) {
	err := s.do("wait", s.drain)
	timing := s.timing
	s.timing = kernels.Timing{}
	return timing, err
}

func (s *stream) Close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	d := s.device
	return d.do("close a stream", func() error {
		if err := s.handle.Synchronize(); err != nil {
			return asLost(err)
		}
		d.pinned.Put(s.staging.block)
		for _, block := range s.args {
			d.memory.Put(block)
		}
		for _, event := range s.events {
			d.released(cu.DestroyEvent(&event))
		}
		d.released(s.handle.Destroy())
		return nil
	})
}
