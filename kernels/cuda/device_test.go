//go:build cuda

package cuda

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

func TestSeveralCards(t *testing.T) {
	cudatest.Use(t, cudatest.Options{Cards: 3, Hidden: 1, Version: 12040, Watchdog: true})
	got, err := Devices()
	must(t, err)
	want := []kernels.Info{
		{ID: "cuda:0", Name: "CUDA stand-in 1", UUID: "7374616e-642d-696e-2063-617264200001"},
		{ID: "cuda:1", Name: "CUDA stand-in 2", UUID: "7374616e-642d-696e-2063-617264200002"},
	}
	for i := range want {
		w := &want[i]
		w.Class, w.Threads, w.Streams = kernels.Emulated, 2*1024, 3
		w.Driver, w.Model, w.Memory, w.Watchdog = "CUDA 12.4", "compute capability 8.6", 2<<30, true
	}
	if !slices.Equal(got, want) {
		t.Errorf("Devices() = %v, want %v", got, want)
	}
	for _, ordinal := range []int{-1, 2} {
		_, err = Open(ordinal)
		wantText(t, err, "the last card is cuda:1")
	}

	first := newRig(t)
	second, err := Open(1)
	must(t, err)
	closeLater(t, second)
	foreign, err := second.Alloc(8)
	must(t, err)
	defer foreign.Free()
	wantText(t, first.stream.Upload(foreign, 0, bytesOf(1)), "another device")
	must(t, first.stream.Upload(first.alloc(8), 0, bytesOf(1)))
	first.wait()
}

func TestFreedMemoryIsReused(t *testing.T) {
	driver := standin.Use(t, "")
	r := newRig(t)
	for range 10 {
		r.alloc(1 << 20).Free()
		must(t, r.newStream().Close())
	}
	if n := driver.Count("cuMemAlloc"); n != 1 {
		t.Errorf("ten buffers in turn took %d allocations, want 1", n)
	}
	if n := driver.Count("cuMemHostAlloc"); n != 2 {
		t.Errorf("one stream and then ten in turn took %d pinned allocations, want 2", n)
	}
}

func TestOutOfMemoryIsNotTheEnd(t *testing.T) {
	const total = 16 << 20
	cudatest.Use(t, cudatest.Options{Memory: total})
	r := newRig(t)
	r.alloc(total / 4).Free()
	if got, _ := r.Memory(); got != (kernels.Memory{Held: total / 4, Free: total * 3 / 4, Total: total}) {
		t.Errorf("with a quarter pooled, Memory() = %+v", got)
	}

	all := r.alloc(total) // fits only once the pool has let go
	for _, size := range []int{1, total + 1, math.MaxInt} {
		if _, err := r.Alloc(size); !errors.Is(err, kernels.ErrOutOfMemory) {
			t.Errorf("Alloc(%d) on a full card: %v", size, err)
		}
	}
	add := r.probe("add", false)
	err := r.stream.Launch(t.Context(), add, 1, bytesOf(0), all, all)
	if !errors.Is(err, kernels.ErrOutOfMemory) {
		t.Errorf("Launch with no room for its arguments: %v", err)
	}
	wantText(t, err, "cuda:0", "lower the batch size")

	all.Free()
	small := r.alloc(8)
	must(t, r.stream.Launch(t.Context(), add, 1, bytesOf(0), small, small))
	r.wait()
}

func TestLostDeviceStaysLost(t *testing.T) {
	cudatest.Use(t, cudatest.Options{Fail: "cuMemGetInfo", With: cudatest.LostCard})
	r := newRig(t)
	b := r.alloc(8)
	r.alloc(8).Free() // so that the next needs no call of the driver
	_, memoryErr := r.Memory()
	_, allocErr := r.Alloc(8)
	_, waitErr := r.stream.Wait()
	_, openErr := Open(0)
	for _, err := range []error{memoryErr, allocErr, r.stream.Upload(b, 0, bytesOf(1)), waitErr, r.stream.Close(), r.Close(), openErr} {
		if !errors.Is(err, kernels.ErrLost) {
			t.Errorf("got %v, want ErrLost", err)
		}
		wantText(t, err, "719", "restart Warpdesk")
	}
}

func TestMisuseIsAnError(t *testing.T) {
	standin.Use(t, "")
	r := newRig(t)
	b, freed := r.alloc(16), r.alloc(16)
	freed.Free()
	wantText(t, r.stream.Upload(b, 9, bytesOf(1)), "do not fit")
	wantText(t, r.stream.Upload(b, -1, bytesOf(1)), "do not fit")
	wantText(t, r.stream.Download(bytesOf(1), b, math.MaxInt), "do not fit")
	wantText(t, r.stream.Download(bytesOf(1), freed, 0), "freed")
	wantText(t, r.stream.Launch(t.Context(), 0, 1, bytesOf(0), b, nil), "freed")
	wantText(t, r.stream.Launch(t.Context(), -1, 1, bytesOf(0), b, b), "no kernel -1")
	_, err := r.Alloc(-1)
	wantText(t, err, "size is -1")

	must(t, r.stream.Close())
	wantText(t, r.stream.Upload(b, 0, bytesOf(1)), "after Close")
	b.Free()
	must(t, r.Close())
	_, err = r.NewStream()
	wantText(t, err, "after Close")
}

// A status bar reads the memory while the settings close the device.
func TestCloseWhileMemoryIsRead(t *testing.T) {
	standin.Use(t, "")
	for range 50 {
		dev, err := Open(0)
		must(t, err)
		ended := make(chan error)
		go func() {
			for {
				if _, err := dev.Memory(); err != nil {
					ended <- err
					return
				}
			}
		}()
		must(t, dev.Close())
		if err := <-ended; !errors.Is(err, errClosed) {
			t.Fatalf("Memory() = %v, want it to say that the device is closed", err)
		}
	}
}
