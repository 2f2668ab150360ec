// Package cuda runs kernels on NVIDIA cards, through gorgonia.org/cu.
//
// It needs the build tag cuda and the cgo flags that the Makefile sets. Without
// the tag, Devices and Open report that CUDA was left out. With it, the driver
// is loaded on first use, so the program still starts where there is none.
package cuda

import "github.com/warpdesk/warpdesk/kernels"

// Devices describes each card, in the order of the ordinals that Open takes.
// If there is none, the error says why and what to do about it.
func Devices() ([]kernels.Info, error) { return devices() }

// Open prepares a card for work. The first time on a machine, the driver
// compiles the kernels for the card, which may take seconds.
func Open(ordinal int) (kernels.Device, error) { return open(ordinal) }
