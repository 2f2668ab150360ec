package backtest

import (
	"slices"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels"
)

// signals are the rules in the form that the sweep's kernel takes. What does
// not depend on the position is settled here, 64 bars at a time, and is shared
// by the sets that differ only in their stops.
type signals struct {
	// Bits, or nil for never.
	enterLong, enterShort, leaveLong, leaveShort *graph.Node

	stopLoss, takeProfit, trailingStop, maxBars *graph.Node
	open, high, low, close                      *graph.Node
}

func (p *program) signals() signals {
	g := p.graph
	bits := func(r strategy.Rule) *graph.Node {
		if n := p.node(r); n != nil {
			return g.As(kernels.Bits, n, nil)
		}
		return nil
	}
	unless := func(a, b *graph.Node) *graph.Node {
		if a == nil || b == nil || graph.Exclusive(a, b) {
			return a
		}
		return g.Apply(kernels.AndNot, nil, a, b)
	}
	either := func(a, b *graph.Node) *graph.Node {
		switch {
		case a == nil:
			return b
		case b == nil:
			return a
		}
		return g.Apply(kernels.Or, nil, a, b)
	}

	var undefined *graph.Node // where a limit is NaN
	limit := func(r strategy.Rule) *graph.Node {
		n := p.node(r)
		if n == nil {
			return g.Constant(0)
		}
		if !n.AlwaysDefined() {
			undefined = either(undefined, g.Apply(kernels.Not, nil, g.Apply(kernels.EQ, nil, n, n)))
		}
		return g.As(kernels.Value, n, nil)
	}
	s := signals{
		stopLoss: limit(strategy.StopLoss), takeProfit: limit(strategy.TakeProfit),
		trailingStop: limit(strategy.TrailingStop), maxBars: limit(strategy.MaxBars),
		open: g.Price(graph.Open, nil), high: g.Price(graph.High, nil), low: g.Price(graph.Low, nil), close: g.Price(graph.Close, nil),
	}

	longExit, shortExit := bits(strategy.LongExit), bits(strategy.ShortExit)
	long, short := unless(bits(strategy.LongEntry), longExit), unless(bits(strategy.ShortEntry), shortExit)
	s.enterLong, s.enterShort = unless(unless(long, short), undefined), unless(unless(short, long), undefined)
	s.leaveLong, s.leaveShort = either(longExit, s.enterShort), either(shortExit, s.enterLong)
	return s
}

func (s signals) roots() []*graph.Node {
	return slices.DeleteFunc([]*graph.Node{
		s.enterLong, s.enterShort, s.leaveLong, s.leaveShort,
		s.stopLoss, s.takeProfit, s.trailingStop, s.maxBars,
		s.open, s.high, s.low, s.close,
	}, func(n *graph.Node) bool { return n == nil })
}
