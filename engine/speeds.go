package engine

import (
	"math"
	"slices"
	"time"

	"github.com/warpdesk/warpdesk/kernels"
)

// Speeds compare a card with the processor, as measured on this machine.
type Speeds struct {
	Card     Device `toml:"-"`
	Threads  int    // of the processor
	Measured time.Time
	// Sweep is of a moving-average cross, and Factors of some common indicators.
	Sweep, Factors   Curve
	Upload, Download float64       // bytes a second
	Start            time.Duration // to open the card
}

// A Curve holds the times of one kind of job at rising sizes.
type Curve []SpeedPoint

// A SpeedPoint holds the times of whole jobs of one size. A time that was not measured is 0.
type SpeedPoint struct {
	Steps             float64 // parameter sets times bars, or for factors, bars
	CPU, Card, Card32 time.Duration
}

// onCard returns the card's time in a precision, or in the only one that it has.
func (p SpeedPoint) onCard(precision kernels.Precision) time.Duration {
	if precision == kernels.Float32 || p.Card == 0 {
		return p.Card32
	}
	return p.Card
}

// BreakEven returns the size from which the card was faster, in 64 bits if it
// has them. It is false if the card was slower at the largest size.
func (c Curve) BreakEven() (steps float64, ok bool) {
	lead := func(p SpeedPoint) float64 { return math.Log(float64(p.CPU) / float64(p.onCard(kernels.Float64))) }
	wins := len(c)
	for wins > 0 && c[wins-1].onCard(kernels.Float64) > 0 && lead(c[wins-1]) > 0 {
		wins--
	}
	switch wins {
	case len(c):
		return 0, false
	case 0:
		return c[0].Steps, true
	}
	lost, won := c[wins-1], c[wins]
	return lost.Steps * math.Pow(won.Steps/lost.Steps, lead(lost)/(lead(lost)-lead(won))), true
}

// estimate returns the seconds that a job would take. Between two measured
// sizes it follows a line, and past the largest it grows in proportion.
func (c Curve) estimate(steps float64, precision kernels.Precision) (onCPU, onCard float64) {
	i := slices.IndexFunc(c, func(p SpeedPoint) bool { return p.Steps >= steps })
	var low, high SpeedPoint
	switch {
	case i < 0:
		high = c[len(c)-1]
	case i == 0:
		return c[0].CPU.Seconds(), c[0].onCard(precision).Seconds()
	default:
		low, high = c[i-1], c[i]
	}
	along := func(a, b time.Duration) float64 {
		return a.Seconds() + (b-a).Seconds()*(steps-low.Steps)/(high.Steps-low.Steps)
	}
	return along(low.CPU, high.CPU), along(low.onCard(precision), high.onCard(precision))
}

// Gain32 returns how many times as fast the card swept in 32 bits as in 64 at the largest size, or 0 if unknown.
func (s *Speeds) Gain32() float64 {
	if n := len(s.Sweep); n > 0 && s.Sweep[n-1].Card32 > 0 {
		return float64(s.Sweep[n-1].Card) / float64(s.Sweep[n-1].Card32)
	}
	return 0
}

// Prefers32 reports whether the card is so much faster in 32 bits that it is worth offering.
func (s *Speeds) Prefers32() bool { return s.Gain32() >= 2 }
