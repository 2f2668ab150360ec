package plan

import (
	"errors"
	"math"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
)

func TestAudit(t *testing.T) {
	for _, c := range []struct {
		inexact       bool
		got           []float64 // each should be 1
		warned, wrong bool
	}{
		{false, []float64{1, 1, 1}, false, false},
		{false, []float64{1, 1, 1.0000001}, false, true},
		{true, []float64{1.0000001, 0.9999999, 1}, false, false},
		{true, []float64{1, 1, 0}, true, false},
		{true, []float64{1, 1000, math.NaN()}, false, true},
	} {
		target := &Target{Precision: kernels.Float32}
		audit := target.Audit(kernels.Info{ID: "card", Inexact32: c.inexact})
		for _, x := range c.got {
			audit.Compare(x, 1, func() string { return "x" })
		}
		if err := audit.Verdict(3); errors.Is(err, ErrMismatch) != c.wrong || (len(target.Warnings) > 0) != c.warned {
			t.Errorf("%+v gives warnings %q and error %v", c, target.Warnings, err)
		}
	}
}
