package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/warpdesk/warpdesk/kernels"
)

// Usage says where a job ran and what it took.
type Usage struct {
	Device Device
	Reason string // why that device
	// Elapsed is by the clock. The others add up the device's streams, which
	// work at the same time, so they can exceed it.
	Elapsed, Upload, Compute, Download time.Duration
	PeakMemory                         int64 // bytes of device memory
}

func (u Usage) String() string {
	return fmt.Sprintf("%s on %s, %s; upload %s, compute %s, download %s; peak memory %.1f MB",
		rounded(u.Elapsed), u.Device, u.Reason, rounded(u.Upload), rounded(u.Compute), rounded(u.Download), float64(u.PeakMemory)/1e6)
}

func rounded(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// A meter is one job's view of a device. It adds up the job's time and memory,
// and marks the device's errors as such.
type meter struct {
	kernels.Device

	mu         sync.Mutex
	timing     kernels.Timing
	held, peak int64
}

func (m *meter) usage(reason string, elapsed time.Duration) Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Usage{describe(m.Info()), reason, elapsed, m.timing.Upload, m.timing.Compute, m.timing.Download, m.peak}
}

func (m *meter) mark(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return deviceError{err}
}

func (m *meter) hold(bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.held += int64(bytes)
	m.peak = max(m.peak, m.held)
}

func (m *meter) Memory() (kernels.Memory, error) {
	memory, err := m.Device.Memory()
	return memory, m.mark(err)
}

func (m *meter) Alloc(size int) (kernels.Buffer, error) {
	b, err := m.Device.Alloc(size)
	if err != nil {
		return nil, m.mark(err)
	}
	m.hold(size)
	return meteredBuffer{b, m}, nil
}

func (m *meter) NewStream() (kernels.Stream, error) {
	s, err := m.Device.NewStream()
	if err != nil {
		return nil, m.mark(err)
	}
	return meteredStream{s, m}, nil
}

type meteredBuffer struct {
	kernels.Buffer
	meter *meter
}

func (b meteredBuffer) Free() {
	b.meter.hold(-b.Size())
	b.Buffer.Free()
}

func bare(b kernels.Buffer) kernels.Buffer { return b.(meteredBuffer).Buffer }

type meteredStream struct {
	stream kernels.Stream
	meter  *meter
}

func (s meteredStream) Upload(dst kernels.Buffer, offset int, src []byte) error {
	return s.meter.mark(s.stream.Upload(bare(dst), offset, src))
}

func (s meteredStream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	return s.meter.mark(s.stream.Launch(ctx, k, items, args, bare(shared), bare(scratch)))
}

func (s meteredStream) Download(dst []byte, src kernels.Buffer, offset int) error {
	return s.meter.mark(s.stream.Download(dst, bare(src), offset))
}

func (s meteredStream) Wait() (kernels.Timing, error) {
	timing, err := s.stream.Wait()
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	s.meter.timing = s.meter.timing.Add(timing)
	return timing, s.meter.mark(err)
}

func (s meteredStream) Close() error { return s.meter.mark(s.stream.Close()) }
