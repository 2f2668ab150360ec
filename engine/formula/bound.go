package formula

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/kernels"
)

// A Limit is the range that a number must lie in, such as a window's length.
type Limit struct {
	Node        *graph.Node
	least, most float64
}

// Allows reports whether the number may be x.
func (l Limit) Allows(x float64) bool { return l.least <= x && x <= l.most }

// A Bound is a Limit at a place in a formula.
type Bound struct {
	Limit

	span
	what  string
	whole bool
	hint  string
}

// Violation returns the [*Error] for the number being x when the parameters
// with these names have these values.
func (b *Bound) Violation(x float64, names []string, values []float64) error {
	var when []string
	for p, name := range names {
		if b.Node.Params.Has(p) {
			when = append(when, name+" = "+formatNumber(values[p]))
		}
	}
	return b.violation(x, " when "+strings.Join(when, " and "))
}

func (b *Bound) violation(x float64, when string) *Error {
	allowed := fmt.Sprintf("from %g to %g", b.least, b.most)
	switch {
	case math.IsInf(b.least, -1):
		allowed = "defined"
	case math.IsInf(b.most, 1):
		allowed = fmt.Sprintf("at least %g", b.least)
	}
	return b.explain("%s must be %s, but is %s%s", b.what, allowed, formatNumber(x), when)
}

func (b *Bound) explain(format string, args ...any) *Error {
	err := b.errorf(format, args...)
	if b.hint != "" {
		err.Message += ": " + b.hint
	}
	return err
}

// bounded returns the argument n, written as e, as a number within b.
func (s scope) bounded(n *graph.Node, e *expr, b Bound) (*graph.Node, *Error) {
	b.span = e.span
	if !n.IsNumber() {
		return nil, b.explain("%s must be a number or a parameter, not a series", b.what)
	}
	if b.whole {
		// A computed length such as n / 2 is rounded down, but a typed one is a slip.
		if e.kind == numberExpr && e.value != math.Floor(e.value) {
			return nil, b.errorf("%s must be a whole number", b.what)
		}
		if n.Source != graph.Param && n.Op != kernels.Floor {
			n = s.Graph.Apply(kernels.Add, nil, n, s.Graph.Constant(1e-9)) // 0.29 * 100 falls just short of 29
		}
		n = s.Graph.Apply(kernels.Floor, nil, n)
	}
	b.Node = n
	switch {
	case s.out == nil: // a body's arguments were checked where the user gave them
	case n.Source != graph.Constant:
		s.out.Bounds = append(s.out.Bounds, b)
	case !b.Allows(n.Value):
		return nil, b.violation(n.Value, "")
	}
	return n, nil
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }
