// Package cuda runs kernels on NVIDIA cards, through gorgonia.org/cu.
//
// It needs the build tag cuda and the cgo flags that the Makefile sets. Without
// the tag, Devices and Open report that CUDA was left out. With it, the driver
// is loaded on first use, so the program still starts where there is none.
package cuda

import "github.com/warpdesk/warpdesk/kernels"

// Devices describes each card, in the order of the ordinals that Open takes.
// If there is none, the error is an *Error.
func Devices() ([]kernels.Info, error) { return devices() }

// Open prepares a card for work. The first time on a machine, the driver
// compiles the kernels for the card, which may take seconds.
func Open(ordinal int) (kernels.Device, error) { return open(ordinal) }

// A Stage is a step on the way to a working card.
type Stage int

// The stages of Devices and then Open, in order. A failure at one means that
// those before it passed. The zero Stage is the work of an open device.
const (
	StageBuild   Stage = iota + 1 // the program has CUDA in it
	StageLibrary                  // libcuda.so.1 loads
	StageDriver                   // the driver starts, and is new enough
	StageCards                    // it shows a card
	StageContext                  // the card takes a context
	StageKernels                  // the kernels load on it
)

// An Error is a failure of the driver or of a card, with what a user can do about it.
type Error struct {
	Stage Stage
	Cause error
	Cure  string
	// Absent is true if a healthy machine with no NVIDIA card fails this way too.
	Absent bool
}

func (e *Error) Error() string { return e.Cause.Error() + "; " + e.Cure }

func (e *Error) Unwrap() error { return e.Cause }
