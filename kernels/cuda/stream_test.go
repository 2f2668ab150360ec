//go:build cuda

package cuda

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

// The stand-in refuses any copy that is not from or to pinned memory.
func TestWorkIsQueuedAndKeepsNoHoldOnItsInput(t *testing.T) {
	driver := standin.Use(t, "")
	r := newRig(t)
	in, args, out := bytesOf(40), bytesOf(2), bytesOf(0)
	b := r.alloc(8)
	must(t, r.stream.Upload(b, 0, in))
	must(t, r.stream.Launch(t.Context(), r.probe("add", false), 1, args, b, b))
	must(t, r.stream.Download(out, b, 0))
	if n := driver.Count("work done"); n != 0 {
		t.Errorf("the stream waited for %d pieces of work before Wait", n)
	}
	clear(in)
	clear(args)
	if timing := r.wait(); timing.Upload <= 0 || timing.Compute <= 0 || timing.Download <= 0 {
		t.Errorf("Wait() = %+v, want time for each kind of work", timing)
	}
	if !bytes.Equal(out, bytesOf(42)) {
		t.Errorf("40 + 2 = %v", out)
	}
	if timing := r.wait(); timing != (kernels.Timing{}) {
		t.Errorf("a second Wait() = %+v, want zero", timing)
	}
}

func TestCopiesBehaveAsIfDoneInOrder(t *testing.T) {
	const size = stagingBytes + 3*pageBytes/2
	driver := standin.Use(t, "")
	r := newRig(t)
	b := r.alloc(size)
	noise := make([]byte, 2*size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	card, got, want := make([]byte, size), make([]byte, size), make([]byte, size)
	must(t, r.stream.Upload(b, 0, card))

	lengths := rapid.OneOf(rapid.IntRange(0, 600), rapid.IntRange(pageBytes-300, pageBytes+300), rapid.IntRange(stagingBytes-300, size))
	rapid.Check(t, func(t *rapid.T) {
		for range rapid.IntRange(1, 4).Draw(t, "copies") {
			n := lengths.Draw(t, "length")
			onCard, onHost := rapid.IntRange(0, size-n).Draw(t, "card offset"), rapid.IntRange(0, size-n).Draw(t, "host offset")
			if rapid.Bool().Draw(t, "upload") {
				must(r.t, r.stream.Upload(b, onCard, noise[onHost:][:n]))
				copy(card[onCard:], noise[onHost:][:n])
			} else {
				must(r.t, r.stream.Download(got[onHost:][:n], b, onCard))
				copy(want[onHost:], card[onCard:][:n])
			}
		}
		r.wait()
		if !bytes.Equal(got, want) {
			t.Fatal("the downloads differ from the same copies made on the host")
		}
	})
	if n := driver.Count("pinned bytes"); n != stagingBytes {
		t.Errorf("the stream pinned %d bytes, want %d", n, stagingBytes)
	}
}

func TestLongQueueHoldsFewEvents(t *testing.T) {
	driver := standin.Use(t, "")
	r := newRig(t)
	const launches = 3 * maxSteps
	add, b, got := r.probe("add", false), r.alloc(8), make([]int64, launches)
	must(t, r.stream.Upload(b, 0, bytesOf(0)))
	for i := range got {
		// The argument block grows, while earlier launches are still to read theirs.
		args := append(bytesOf(int64(i)), make([]byte, i*512)...)
		must(t, r.stream.Launch(t.Context(), add, 1, args, b, b))
		must(t, r.stream.Download(bytesOf(got[i:i+1]...), b, 0))
	}
	r.wait()
	for i, sum := range got {
		if want := int64(i * (i + 1) / 2); sum != want {
			t.Fatalf("the sum after launch %d is %d, want %d", i, sum, want)
		}
	}
	if n := driver.Count("cuEventCreate"); n > 2*maxSteps {
		t.Errorf("the stream made %d events, want at most %d", n, 2*maxSteps)
	}
}

func TestLaunchRunsEachItemOnce(t *testing.T) {
	standin.Use(t, "")
	r := newRig(t)
	for _, c := range []struct {
		probe string
		wide  bool
		slice int
		apply func(int64) int64
	}{
		{"add", false, sliceWaves * r.info.Threads, func(x int64) int64 { return x + 7 }},
		{"vote", true, sliceWaves * r.info.Threads / warpThreads, func(x int64) int64 { return int64(uint32(x)) }},
	} {
		k := r.probe(c.probe, c.wide)
		for _, items := range []int{0, 1, 3, 4, 5, 127, 129, c.slice, c.slice + 1, 4*c.slice - 1} {
			want := series(items + blockThreads)
			got, b := slices.Clone(want), r.alloc(8*len(want))
			for i := range items {
				want[i] = c.apply(want[i])
			}
			must(t, r.stream.Upload(b, 0, bytesOf(got...)))
			must(t, r.stream.Launch(t.Context(), k, items, bytesOf(7), b, b))
			must(t, r.stream.Download(bytesOf(got...), b, 0))
			r.wait()
			if !slices.Equal(got, want) {
				t.Errorf("%s over %d items gave wrong words", c.probe, items)
			}
		}
	}
}

// hold runs f until it waits for the card, and returns the function that lets it go on.
func hold(driver *standin.Driver, f func()) (finish func()) {
	var group sync.WaitGroup
	driver.Set("hold=1")
	group.Go(f)
	for driver.Count("held") == 0 {
		runtime.Gosched()
	}
	return func() {
		driver.Set("")
		group.Wait()
	}
}

func TestCancelStopsALaunchBetweenSlices(t *testing.T) {
	driver := standin.Use(t, "")
	r := newRig(t)
	items := 10 * sliceWaves * r.info.Threads
	add, b := r.probe("add", false), r.alloc(8*items)
	ctx, cancel := context.WithCancel(t.Context())
	var err error
	finish := hold(driver, func() { err = r.stream.Launch(ctx, add, items, bytesOf(1), b, b) })
	cancel()
	finish()
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Launch() = %v, want the context's error", err)
	}
	if n := driver.Count("cuLaunchKernel"); n != slicesAhead {
		t.Errorf("%d slices were launched, want %d", n, slicesAhead)
	}
	r.wait()
}

func TestWaitBlocksNoOtherStream(t *testing.T) {
	driver := standin.Use(t, "")
	r := newRig(t)
	waiting := r.newStream()
	must(t, waiting.Upload(r.alloc(8), 0, bytesOf(1)))
	var err error
	finish := hold(driver, func() { _, err = waiting.Wait() })
	if err := addOnce(t.Context(), r.device, r.probe("add", false), 1000); err != nil {
		t.Error(err)
	}
	finish()
	must(t, err)
}

func TestStreamsAtOnce(t *testing.T) {
	standin.Use(t, "")
	r := newRig(t)
	add := r.probe("add", false)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			for j := range 5 {
				if err := addOnce(t.Context(), r.device, add, 1+5000*i+j); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestCloseDropsDownloads(t *testing.T) {
	standin.Use(t, "")
	r := newRig(t)
	out := bytesOf(5)
	must(t, r.stream.Download(out, r.alloc(8), 0))
	must(t, r.stream.Close())
	if !bytes.Equal(out, bytesOf(5)) {
		t.Errorf("Close wrote %v", out)
	}
}
