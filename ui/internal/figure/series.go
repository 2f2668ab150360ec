package figure

import "math"

// A series is a column of values that finds the extremes of a long range
// without reading all of it. That is what keeps a million bars fluid.
type series struct {
	values []float64
	blocks []extent // of each whole blockSize values
}

const blockSize = 32

func newSeries(values []float64) *series {
	s := &series{values: values, blocks: make([]extent, len(values)/blockSize)}
	for i := range s.blocks {
		s.blocks[i] = extentOf(values[i*blockSize:][:blockSize])
	}
	return s
}

// extent returns the range of the finite values in [from, to).
func (s *series) extent(from, to int) extent {
	first, end := (from+blockSize-1)/blockSize, to/blockSize
	if first >= end {
		return extentOf(s.values[from:to])
	}
	e := extentOf(s.values[from : first*blockSize]).join(extentOf(s.values[end*blockSize : to]))
	for _, b := range s.blocks[first:end] {
		e = e.join(b)
	}
	return e
}

// An extent is a closed range of values.
type extent struct{ lo, hi float64 }

var noExtent = extent{math.Inf(1), math.Inf(-1)}

func extentOf(values []float64) extent {
	e := noExtent
	for _, v := range values {
		if finite(v) {
			e = e.join(extent{v, v})
		}
	}
	return e
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func (e extent) empty() bool { return e.lo > e.hi }

func (e extent) join(o extent) extent {
	if o.lo < e.lo {
		e.lo = o.lo
	}
	if o.hi > e.hi {
		e.hi = o.hi
	}
	return e
}

// drawable returns e, or a range near it whose width is positive and finite.
func (e extent) drawable() extent {
	if e.empty() {
		return extent{0, 1}
	}
	const limit = 1e300
	e = extent{clamp(e.lo, -limit, limit), clamp(e.hi, -limit, limit)}
	if size := max(math.Abs(e.lo), math.Abs(e.hi)); size < 1/limit {
		return extent{-0.01, 0.01}
	} else if e.hi-e.lo < size*1e-9 {
		return extent{e.lo - size/100, e.hi + size/100}
	}
	return e
}
