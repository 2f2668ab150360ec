// Package cudatest lets a test run on CUDA without a card, through a stand-in
// for the driver that runs the kernel source on the processor.
package cudatest

import "testing"

// Options describe the machine that the stand-in shows. The zero value is one
// healthy card of 2 GiB.
type Options struct {
	Cards  int
	Memory int64 // of each card, in bytes

	// Fail names a driver call, such as "cuLaunchKernel", that fails once, after
	// succeeding After times.
	Fail  string
	After int
	// Lose makes that failure the loss of the card, so that every later call fails.
	Lose bool
}

// Use makes package cuda find the stand-in's cards until the test ends. Then the
// test fails if the driver was misused, a device is still open, or a buffer or
// stream was never released. Use skips the test in a build without CUDA.
//
// A process has one driver, so tests that call Use cannot run in parallel.
func Use(t testing.TB, o Options) {
	t.Helper()
	use(t, o)
}
