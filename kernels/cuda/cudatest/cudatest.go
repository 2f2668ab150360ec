// Package cudatest lets a test run on CUDA without a card, through stand-ins for
// the driver and for NVML. They run the kernel source on the processor.
//
// To fail each call of the driver in turn, count the calls of a healthy run,
// then run again for each:
//
//	for _, call := range cudatest.Calls(t) {
//		for n := range made[call] { // from Driver.Count
//			t.Run(fmt.Sprint(call, n), func(t *testing.T) {
//				cudatest.Use(t, cudatest.Options{Fail: call, After: n, With: cudatest.LostCard})
//				...
//			})
//		}
//	}
package cudatest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Options describe the machine that the stand-in shows. The zero value is one
// healthy card of 2 GiB.
type Options struct {
	Cards      int
	Hidden     int   // how many of the first cards only NVML sees
	Memory     int64 // of each card, in bytes
	Version    int   // of the driver's CUDA, such as 12040 for 12.4
	Capability int   // such as 86 for 8.6
	Watchdog   bool
	NoNVML     bool

	// Fail names one of Calls, or is "*" for any. That call succeeds After
	// times, and then fails once as With says.
	Fail  string
	After int
	With  Failure
	// Forever makes that call fail every time from then on.
	Forever bool

	// Corrupt makes every download succeed with wrong bytes. One bit in 32 is
	// flipped, which moves a normal real of either size by more than 1%.
	Corrupt bool
}

// A Failure is a way for a call to fail. The zero value is an unknown error.
type Failure int

// The failures, by the driver's codes.
const (
	OutOfMemory   Failure = 2
	LaunchFailure Failure = 701 // the launch is refused, and the card still works
	LostCard      Failure = 719 // every later call of any name fails too
	Mismatch      Failure = 803 // of the driver's parts, after an update
)

func (o Options) settings() string {
	words := []string{fmt.Sprintf("cards=%d hidden=%d fail=%s after=%d", max(o.Cards, 1), o.Hidden, o.Fail, o.After)}
	for key, n := range map[string]int64{
		"memory": o.Memory, "version": int64(o.Version), "capability": int64(o.Capability), "code": int64(o.With),
	} {
		if n > 0 {
			words = append(words, fmt.Sprint(key, "=", n))
		}
	}
	for word, on := range map[string]bool{
		"watchdog=1": o.Watchdog, "corrupt=1": o.Corrupt, "again=1": o.Forever, "forever=1": o.With == LostCard,
		"nvml=12": o.NoNVML, // NVML_ERROR_LIBRARY_NOT_FOUND
	} {
		if on {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// A Driver is the stand-in, for the length of one test.
type Driver struct {
	standin controls
	lost    bool
}

type controls interface {
	Set(settings string)
	Count(what string) int
	FailedCall() string
	AllowLeaks()
}

// Use makes packages cuda and monitor find the stand-in's cards until the test
// ends. Then the test fails if the driver was misused, a device is still open,
// or a buffer or stream of a device that was not lost was never released. Use
// skips the test in a build without CUDA.
//
// A process has one driver, so tests that call Use cannot run in parallel.
func Use(t testing.TB, o Options) *Driver {
	t.Helper()
	d := &Driver{standin: use(t)}
	d.Set(o)
	t.Cleanup(func() {
		if call := d.FailedCall(); call != "" && (d.lost || slices.Contains(losingCalls, call)) {
			d.standin.AllowLeaks() // a lost device gives everything back with its context
		}
	})
	return d
}

// losingCalls are those whose failure the back end takes for the loss of the device.
var losingCalls = []string{
	"cuCtxSetCurrent", "cuEventRecord", "cuEventSynchronize", "cuStreamSynchronize",
	"cuMemFree", "cuMemFreeHost", "cuEventDestroy", "cuStreamDestroy", "cuModuleUnload",
}

// Calls returns every call that the back end makes and that can fail, such as
// "cuMemAlloc", sorted. It skips the test in a build without CUDA.
func Calls(t testing.TB) []string {
	t.Helper()
	var calls []string
	for _, symbol := range symbols(t) {
		if name, _, _ := strings.Cut(symbol, "_"); name != "cuGetErrorString" {
			calls = append(calls, name)
		}
	}
	slices.Sort(calls)
	return calls
}

// Set changes the machine in the middle of a test. After counts from now. A
// card that was lost stays so.
func (d *Driver) Set(o Options) {
	d.lost = d.lost || o.With == LostCard || o.Forever && o.Fail == "*"
	d.standin.Set(o.settings())
}

// Count returns how often one of Calls was made since Use.
func (d *Driver) Count(call string) int { return d.standin.Count(call) }

// FailedCall returns the call that Options.Fail last hit, or "" if none was reached.
func (d *Driver) FailedCall() string { return d.standin.FailedCall() }

// Allocated returns the bytes of device memory that are allocated now, on all cards.
func (d *Driver) Allocated() int64 { return int64(d.standin.Count("device bytes")) }

// Contexts returns the number of devices that are open now.
func (d *Driver) Contexts() int { return d.standin.Count("contexts") }
