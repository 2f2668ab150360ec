package backtest

import (
	"context"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/engine/internal/plan"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels"
)

// probeBars is how many bars of one symbol show what scale a stop is on.
const probeBars = 1000

// warnOfStops warns of a stop that cannot be meant as a fraction, which the
// strategy's text alone does not show: one in units of price, say.
func (p *program) warnOfStops(ctx context.Context, on *plan.Target, values []float64, bars *market.Bars) {
	for _, r := range []strategy.Rule{strategy.StopLoss, strategy.TrailingStop} {
		n := p.node(r)
		if n == nil || slices.ContainsFunc(p.strategy.Warnings(), func(w string) bool { return strings.Contains(w, r.Key()) }) {
			continue
		}
		var stops []float64
		if grid := plan.Point(values); n.IsNumber() {
			stops = graph.Evaluate(n, 1, func(p int) []float64 { return grid[p] })
		} else {
			probe := plan.Job{Grid: grid, Roots: []*graph.Node{n}, Symbols: []*market.Bars{bars.Slice(max(0, bars.Len()-probeBars), bars.Len())}}
			// The processor fails only if ctx ends, which the job itself will report.
			_ = plan.Columns(ctx, on.OnProcessor(kernels.Float64), p.graph, probe, func(_ int, columns [][]float64) error {
				stops = slices.DeleteFunc(columns[0], func(x float64) bool { return !graph.IsTrue(x) })
				return nil
			})
		}
		if len(stops) == 0 {
			continue
		}
		slices.Sort(stops)
		switch usual := stops[len(stops)/2]; {
		case usual >= 1 && n.IsNumber():
			on.Warn("%s is %.4g, which is %.0f%% of the entry price; write 0.05 for 5%%", r.Key(), usual, 100*usual)
		case usual >= 1:
			on.Warn("%s is about %.4g, which is %.0f%% of the entry price; divide a distance in price by close", r.Key(), usual, 100*usual)
		case usual < 0:
			on.Warn("%s is negative, which turns it off; write 0.05 for a stop 5%% away", r.Key())
		}
	}
}
