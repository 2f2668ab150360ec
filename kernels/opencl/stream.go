package opencl

import (
	"cmp"
	"slices"
	"time"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/pool"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// maxSteps bounds the work that a stream queues, and so the events it holds.
const maxSteps = 256

// A queue is a *cl.Queue, or a test's, which fails on request.
type queue interface {
	Write(dst cl.Buffer, offset int, src []byte, after []cl.Event) (cl.Event, error)
	Read(dst []byte, src cl.Buffer, offset int, after []cl.Event) (cl.Event, error)
	Launch(k cl.Kernel, groups, groupItems int, after []cl.Event) (cl.Event, error)
	Flush() error
	Finish() error
	Release() error
}

type stream struct {
	device *device
	queue  queue
	closed bool
	args   pool.Block[cl.Buffer] // the argument block of each launch in turn

	steps  []step    // queued since the last drain
	used   []*buffer // by those steps
	timing kernels.Timing
}

// A step is one copy or launch.
type step struct {
	event cl.Event
	total *time.Duration // the field of the stream's timing that it counts in
}

func (d *device) NewStream() (kernels.Stream, error) {
	s := &stream{device: d}
	err := d.do("make a stream", func() (err error) {
		s.queue, err = d.context.NewQueue()
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *stream) do(doing string, f func() error) error {
	if s.closed {
		return s.device.failed(doing, errClosed)
	}
	return s.device.do(doing, f)
}

func (s *stream) Upload(dst kernels.Buffer, offset int, src []byte) error {
	return s.do("upload", func() error {
		b, err := s.device.own(dst, offset, len(src))
		if err != nil || len(src) == 0 {
			return err
		}
		return s.enqueue(&s.timing.Upload, func(after []cl.Event) (cl.Event, error) {
			return s.queue.Write(b.block.Memory, offset, src, after)
		}, b)
	})
}

// Download blocks, since the driver may not keep dst. The other streams keep the card busy.
func (s *stream) Download(dst []byte, src kernels.Buffer, offset int) error {
	return s.do("download", func() error {
		b, err := s.device.own(src, offset, len(dst))
		if err != nil || len(dst) == 0 {
			return err
		}
		return s.enqueue(&s.timing.Download, func(after []cl.Event) (cl.Event, error) {
			return s.queue.Read(dst, b.block.Memory, offset, after)
		}, b)
	})
}

// enqueue adds a command that uses the buffers, after other streams' finished work on them.
func (s *stream) enqueue(total *time.Duration, command func(after []cl.Event) (cl.Event, error), buffers ...*buffer) error {
	if len(s.steps) == maxSteps {
		if err := s.drain(); err != nil {
			return err
		}
	}
	buffers = slices.DeleteFunc(slices.Compact(buffers), func(b *buffer) bool { return slices.Contains(s.used, b) })
	var after []cl.Event
	defer func() {
		for _, event := range after {
			s.device.released(event.Release())
		}
	}()
	for _, b := range buffers {
		event, err := b.lastEvent()
		if err != nil {
			return asLost(err)
		}
		if event != 0 {
			after = append(after, event)
		}
	}
	event, err := command(after)
	if err != nil {
		// An earlier kernel's fault can show here, as a mere lack of resources.
		return cmp.Or(s.drain(), err)
	}
	s.steps, s.used = append(s.steps, step{event, total}), append(s.used, buffers...)
	return nil
}

// drain waits for every step, and takes back what the steps held.
func (s *stream) drain() error {
	err := s.queue.Finish()
	for _, step := range s.steps {
		took, failure := step.event.Outcome()
		*step.total += took
		err = cmp.Or(err, failure)
	}
	for _, b := range s.used {
		if err == nil {
			err = b.settle(s.steps[len(s.steps)-1].event)
		}
	}
	for _, step := range s.steps {
		s.device.released(step.event.Release())
	}
	s.steps, s.used = s.steps[:0], nil
	return afterWait(err)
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
	err := s.drain()
	s.dropArgs()
	s.device.released(s.queue.Release())
	return s.device.failed("close a stream", cmp.Or(s.device.err(), err))
}
