//go:build !amd64

package cpu

const baselineName = "128-bit vectors"

func extensions() []isa { return nil }
