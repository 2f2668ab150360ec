// Package backendtest holds every back end to the same behaviour.
package backendtest

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/internal/trial"
)

// Run tests dev, and leaves it open with nothing allocated.
func Run(t *testing.T, dev kernels.Device) {
	// The lengths lie on each side of a word of bits, and reach into a third span.
	data := trial.NewData(1, 300, 1, 63, 64, 65, 2100)
	t.Run("copies", func(t *testing.T) { testCopies(t, dev) })
	t.Run("kernels", func(t *testing.T) { testKernels(t, dev, data) })
	t.Run("streams at once", func(t *testing.T) { testStreamsAtOnce(t, dev) })
	t.Run("cancelled", func(t *testing.T) { testCancelled(t, dev, data) })
}

// counting notes which kernels a device launches.
type counting struct {
	kernels.Device
	launched map[kernels.Kernel]bool
}

type countingStream struct {
	kernels.Stream
	launched map[kernels.Kernel]bool
}

func (d counting) NewStream() (kernels.Stream, error) {
	s, err := d.Device.NewStream()
	return countingStream{s, d.launched}, err
}

func (s countingStream) Launch(ctx context.Context, k kernels.Kernel, items int, args []byte, shared, scratch kernels.Buffer) error {
	s.launched[k] = true
	return s.Stream.Launch(ctx, k, items, args, shared, scratch)
}

func testKernels(t *testing.T, dev kernels.Device, data *trial.Data) {
	counted := counting{dev, make(map[kernels.Kernel]bool)}
	for _, c := range trial.Cases() {
		got, err := c.Run(t.Context(), counted, data)
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		if err := trial.Same(got, onProcessor(t, c, data)); err != nil {
			t.Errorf("%s differs from the processor: %v", c.Name, err)
		}
		if !slices.ContainsFunc(got, func(x float64) bool { return x < 0 || x > 0 }) {
			t.Errorf("%s gives only 0 and NaN, which shows nothing", c.Name)
		}
		// Package backtest holds the processor's simulation to the rules.
		for i, want := range plain(c, data) {
			const tolerance = 1e-12
			if math.IsNaN(got[i]) != math.IsNaN(want) || math.Abs(got[i]-want) > tolerance*(1+math.Abs(want)) {
				t.Errorf("%s: value %d is %v, want %v within %g", c.Name, i, got[i], want, tolerance)
				break
			}
		}
	}
	for _, k := range kernels.All() {
		if !counted.launched[k] {
			t.Errorf("no case launches the kernel %s", k)
		}
	}
}

func onProcessor(t *testing.T, c trial.Case, data *trial.Data) []float64 {
	want, err := c.Run(t.Context(), cpu.New(1), data)
	if err != nil {
		t.Errorf("%s on the processor: %v", c.Name, err)
	}
	return want
}

func testCopies(t *testing.T, dev kernels.Device) {
	const offset = 192
	for _, size := range []int{1, 1000, 20<<20 + 3} {
		want := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(want)
		buffer, err := dev.Alloc(offset + size)
		must(t, err)
		stream, err := dev.NewStream()
		must(t, err)

		src, got := slices.Clone(want), make([]byte, size)
		must(t, stream.Upload(buffer, offset, src))
		clear(src) // the stream may keep no hold on it
		must(t, stream.Download(got, buffer, offset))
		_, err = stream.Wait()
		must(t, err)
		if !bytes.Equal(got, want) {
			t.Errorf("%d bytes came back changed", size)
		}
		if memory, err := dev.Memory(); err != nil || memory.Held < int64(size) || buffer.Size() != offset+size {
			t.Errorf("with %d bytes allocated: Size = %d, Memory = %+v, %v", offset+size, buffer.Size(), memory, err)
		}
		if stream.Upload(buffer, offset+1, want) == nil || stream.Download(got, buffer, offset+1) == nil {
			t.Errorf("a copy of %d bytes past the buffer's end was accepted", size)
		}
		must(t, stream.Close())
		buffer.Free()
	}
}

func testStreamsAtOnce(t *testing.T, dev kernels.Device) {
	var streams sync.WaitGroup
	for seed := range uint64(4) {
		streams.Go(func() {
			data, cases := trial.NewData(seed, 150, 70), trial.Cases()
			for i := int(seed); i < len(cases); i += 3 {
				got, err := cases[i].Run(t.Context(), dev, data)
				if err == nil {
					err = trial.Same(got, onProcessor(t, cases[i], data))
				}
				if err != nil {
					t.Errorf("%s: %v", cases[i].Name, err)
				}
			}
		})
	}
	streams.Wait()
}

func testCancelled(t *testing.T, dev kernels.Device, data *trial.Data) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := trial.Cases()[0].Run(ctx, dev, data); !errors.Is(err, context.Canceled) {
		t.Errorf("a launch with a cancelled context gave %v", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
