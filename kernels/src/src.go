// Package src holds the kernel source, written once for every device, and the
// PTX that `make ptx` generates from it.
package src

import "embed"

// Headers holds the kernel source. Its root is kernels.h.
//
//go:embed *.h
var Headers embed.FS

// PTX is the kernel source compiled for NVIDIA cards.
//
//go:embed kernels.ptx
var PTX string
