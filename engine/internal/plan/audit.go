package plan

import (
	"fmt"
	"math"

	"github.com/warpdesk/warpdesk/kernels"
)

// Same reports whether two results are equal, or both not defined.
func Same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// An Audit compares some of a device's results with the processor's.
type Audit struct {
	target *Target
	device kernels.Info

	values, wrong int
	first         string // describes the first wrong value
}

// Audit starts an audit of dev.
func (t *Target) Audit(dev kernels.Info) *Audit { return &Audit{target: t, device: dev} }

func (a *Audit) isInexact() bool { return a.target.Precision == kernels.Float32 && a.device.Inexact32 }

// Compare takes one value. It calls what only to describe a wrong one.
func (a *Audit) Compare(got, want float64, what func() string) {
	const roundings = 1e-3
	a.values++
	if Same(got, want) || a.isInexact() && math.Abs(got-want) <= roundings*(1+math.Abs(want)) {
		return
	}
	if a.wrong++; a.wrong == 1 {
		a.first = fmt.Sprintf("%s gave %v for %s, where the CPU gives %v", a.device.ID, got, what(), want)
	}
}

// Verdict records that so many results were rechecked, and returns an error if
// the device is wrong. One that rounds in its own way may flip a few
// comparisons, and so a minority of its values, with only a warning.
func (a *Audit) Verdict(results int) error {
	t := a.target
	t.mu.Lock()
	t.Rechecked += results
	t.mu.Unlock()
	switch {
	case a.wrong == 0:
		return nil
	case a.isInexact() && 2*a.wrong <= a.values:
		t.Warn("%s; it rounds 32-bit numbers in its own way, which can flip a close comparison", a.first)
		return nil
	}
	return mismatch{fmt.Errorf("%s; run warpdesk doctor", a.first)}
}

type mismatch struct{ error }

func (m mismatch) Unwrap() []error { return []error{m.error, ErrMismatch, ErrDevice} }
