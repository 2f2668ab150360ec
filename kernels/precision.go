package kernels

import "math"

// Precision is the floating-point type of the reals on a device. The host
// always deals in float64, and the launchers convert.
type Precision int

// The precisions.
const (
	Float64 Precision = iota
	Float32
)

// Bits returns 64 or 32.
func (p Precision) Bits() int { return 64 >> p }

func (p Precision) bytes() int { return p.Bits() / 8 }

// cell returns x as a word of an argument block.
func (p Precision) cell(x float64) uint64 {
	if p == Float32 {
		return uint64(math.Float32bits(narrow(x)))
	}
	return math.Float64bits(x)
}

// encode returns the bytes of x on a device.
func (p Precision) encode(x []float64) []byte {
	if p == Float64 {
		return bytesOf(x)
	}
	narrowed := make([]float32, len(x))
	for i, v := range x {
		narrowed[i] = narrow(v)
	}
	return bytesOf(narrowed)
}

// narrow gives NaN for a number too large for a float32, since kernels expect no infinity.
func narrow(x float64) float32 {
	if math.Abs(x) > math.MaxFloat32 {
		return float32(math.NaN())
	}
	return float32(x)
}
