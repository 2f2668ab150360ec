package trial

import (
	"context"
	"slices"

	"github.com/warpdesk/warpdesk/kernels"
)

// A Watched device notes which kernels it launches. One goroutine at a time may use it.
type Watched struct {
	kernels.Device
	Launched []kernels.Kernel
}

// Watch returns dev, watched.
func Watch(dev kernels.Device) *Watched { return &Watched{Device: dev} }

// NewStream returns a stream whose launches are noted.
func (d *Watched) NewStream() (kernels.Stream, error) {
	s, err := d.Device.NewStream()
	return watchedStream{s, d}, err
}

type watchedStream struct {
	kernels.Stream
	device *Watched
}

func (s watchedStream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	if !slices.Contains(s.device.Launched, k) {
		s.device.Launched = append(s.device.Launched, k)
	}
	return s.Stream.Launch(ctx, k, items, args, shared, scratch)
}
