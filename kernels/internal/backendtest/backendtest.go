// Package backendtest holds every back end to the same behaviour.
package backendtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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

func testKernels(t *testing.T, dev kernels.Device, data *trial.Data) {
	counted := trial.Watch(dev)
	for _, p := range trial.Precisions(dev) {
		for _, c := range trial.Cases() {
			got, err := c.Run(t.Context(), counted, p, data)
			if err != nil {
				t.Fatalf("%s in %d bits: %v", c.Name, p.Bits(), err)
			}
			if err := checkCase(t, c, dev, p, data, got); err != nil {
				t.Errorf("%s in %d bits: %v", c.Name, p.Bits(), err)
			}
		}
	}
	for _, k := range kernels.All() {
		if !slices.Contains(counted.Launched, k) && slices.Contains(trial.Precisions(dev), k.Precision()) {
			t.Errorf("no case launches the kernel %s", k)
		}
	}
}

func checkCase(t *testing.T, c trial.Case, dev kernels.Device, p kernels.Precision, data *trial.Data, got []float64) error {
	reference, err := c.Run(t.Context(), cpu.New(1), p, data)
	if err == nil {
		err = trial.Agree(got, reference, dev, p)
	}
	if err != nil {
		return fmt.Errorf("against the processor: %w", err)
	}
	if !slices.ContainsFunc(got, func(x float64) bool { return x < 0 || x > 0 }) {
		return errors.New("there is only 0 and NaN, which shows nothing")
	}
	// Package backtest holds the processor's simulation to the rules.
	tolerance := 1e-12
	if p == kernels.Float32 {
		data, tolerance = data.Narrowed(), 1e-4
	}
	for i, want := range plain(c, data) {
		if p == kernels.Float32 && math.Abs(want) > math.MaxFloat32 {
			want = math.NaN()
		}
		if math.IsNaN(got[i]) != math.IsNaN(want) || math.Abs(got[i]-want) > tolerance*(1+math.Abs(want)) {
			return fmt.Errorf("value %d is %v, want %v within %g", i, got[i], want, tolerance)
		}
	}
	return nil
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
	p := trial.Precisions(dev)[0]
	var streams sync.WaitGroup
	for seed := range uint64(4) {
		streams.Go(func() {
			data, cases := trial.NewData(seed, 400, 330), trial.Cases()
			for i := int(seed); i < len(cases); i += 3 {
				got, err := cases[i].Run(t.Context(), dev, p, data)
				if err == nil {
					err = checkCase(t, cases[i], dev, p, data, got)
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
	if _, err := trial.Cases()[0].Run(ctx, dev, trial.Precisions(dev)[0], data); !errors.Is(err, context.Canceled) {
		t.Errorf("a launch with a cancelled context gave %v", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
