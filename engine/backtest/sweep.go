package backtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/engine/formula"
	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/engine/internal/plan"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels"
)

// A SweepJob asks for every parameter set of a strategy to be traded on each symbol.
type SweepJob struct {
	Strategy *strategy.Strategy
	Symbols  []*market.Bars
	Range    market.Range

	// Top is the number of best rows to return, or 0 for all.
	Top int
	By  Metric
	// Keep, unless it is "", is a condition on the metrics and parameters that a row must meet.
	Keep string
	// Heatmaps asks for a heatmap over each pair of parameters.
	Heatmaps bool
	// Watch, if not nil, is given the results so far about ten times a second, on another goroutine.
	Watch func(*Sweep)
}

// A Sweep is the outcome of a SweepJob. It does not change once it is handed out.
type Sweep struct {
	Params []strategy.Param
	By     Metric
	// Rows has the best first, NaN last, and ties by symbol and then in the grid's order.
	Rows []Row
	// Tested counts the rows computed, and Kept those of them that met Keep.
	Tested, Kept int64
	// Partial is true if some rows were not computed.
	Partial bool

	maps *heatmaps
}

// A Row is one parameter set on one symbol.
type Row struct {
	Symbol  string
	Values  []float64 // one for each parameter
	Metrics Metrics
}

// CountSets returns the number of parameter sets that a sweep of s would try.
// Where applying `where` would take long, it counts the whole grid and is not exact.
func CountSets(s *strategy.Strategy) (n int64, exact bool) {
	grid := gridOf(s.Params)
	text, set := s.Rules[strategy.Where]
	if !set {
		return grid.Size(), true
	}
	where, err := formula.NewCompiler(paramNames(s)).CompileNumber(text)
	if err != nil {
		return grid.Size(), false
	}
	return grid.Count(where.Node)
}

// CheckKeep returns the fault in a SweepJob's Keep as a [*formula.Error], or nil.
func CheckKeep(text string, s *strategy.Strategy) error {
	_, err := compileKeep(text, s)
	return err
}

// compileKeep returns nil or a Number of the parameters and then the metrics.
func compileKeep(text string, s *strategy.Strategy) (*graph.Node, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	keep, err := formula.NewCompiler(slices.Concat(paramNames(s), metricNames())).CompileNumber(text)
	if err != nil {
		return nil, err
	}
	return keep.Node, nil
}

// A sweeper runs one SweepJob.
type sweeper struct {
	*program
	signals signals
	keep    *graph.Node
	cut     *plan.Selection
	results *collector
}

// RunSweep runs the job on dev, with at most batchSize sets in a batch unless
// that is 0. If ctx ends it, it returns what was computed, marked as partial,
// along with ctx's error. progress may be nil.
func RunSweep(ctx context.Context, dev kernels.Device, job SweepJob, batchSize int, progress func(float64)) (*Sweep, error) {
	s, err := newSweeper(job)
	if err != nil {
		return nil, err
	}
	work := plan.Job{
		Grid: gridOf(job.Strategy.Params), Where: s.where, Roots: s.signals.roots(), Symbols: s.cut.Symbols,
		BatchSize: batchSize, OutBytes: kernels.Float64.MetricBytes(1, 1), ExtraPerBar: float64(kernels.Float64.MarketBytes(1<<16)) / (1 << 16),
		Progress: progress,
	}
	stopWatching := s.results.watch(job.Watch)
	err = plan.Run(ctx, dev, work, func(g *plan.Group) error { return s.runGroup(ctx, g) })
	stopWatching()

	switch {
	case err != nil && errors.Is(err, ctx.Err()):
		return s.results.snapshot(true), err
	case err != nil:
		return nil, err
	case s.results.tested == 0:
		fault := &formula.Error{End: len(job.Strategy.Rules[strategy.Where]), Message: "no parameter set meets this condition"}
		return nil, job.Strategy.Place(strategy.Where, fault)
	}
	return s.results.snapshot(false), nil
}

func newSweeper(job SweepJob) (*sweeper, error) {
	for _, name := range paramNames(job.Strategy) {
		if lower := strings.ToLower(name); lower == "symbol" || slices.Contains(metricNames(), lower) {
			return nil, fmt.Errorf("the parameter %s has the name of one of a sweep's columns: choose another", name)
		}
	}
	p, err := compile(job.Strategy)
	if err != nil {
		return nil, err
	}
	s := &sweeper{program: p, signals: p.signals()}
	if s.keep, err = compileKeep(job.Keep, job.Strategy); err != nil {
		return nil, fmt.Errorf("keep: %w", err)
	}
	if s.cut, err = selectBars(job.Symbols, job.Range, "", s.signals.roots()); err != nil {
		return nil, err
	}
	s.results, err = newCollector(job, s.cut.Symbols)
	return s, err
}

func (s *sweeper) runGroup(ctx context.Context, g *plan.Group) error {
	var markets []kernels.Market
	var symbols []int // of the markets, in the job
	for i, bars := range g.Symbols {
		if symbol := g.First + i; s.cut.First[symbol] < bars.Len() {
			markets = append(markets, kernels.Market{Symbol: i, First: s.cut.First[symbol], PeriodsPerYear: s.periodsPerYear(s.cut.Whole[symbol])})
			symbols = append(symbols, symbol)
		}
	}
	account := s.strategy.Account
	base := kernels.Simulation{
		Markets: g.Layout.Markets(g.Frame, markets),
		Cash:    account.Cash, Fee: account.Fee, Slippage: account.Slippage, FillAtClose: account.Fill == strategy.Close,
		LongOnly: s.signals.enterShort == nil,
	}
	m := base.Markets
	m.Open, m.High, m.Low, m.Close = g.Row(s.signals.open), g.Row(s.signals.high), g.Row(s.signals.low), g.Row(s.signals.close)
	never := kernels.Rows(g.Layout.NoBits(g.Frame))

	if err := g.Load(ctx); err != nil {
		return err
	}
	if err := g.Queue.Prepare(ctx, m); err != nil {
		return err
	}
	return g.EachBatch(ctx, func() func(context.Context, *plan.Batch) error {
		out := batchResults{symbols: symbols}
		return func(ctx context.Context, b *plan.Batch) error {
			if err := s.simulate(ctx, b, base, never, &out); err != nil {
				return err
			}
			return s.results.add(&out, out.meeting(s.keep))
		}
	})
}

// simulate trades a batch, and fills out. never is a row of Bits that are all clear.
func (s *sweeper) simulate(ctx context.Context, b *plan.Batch, sim kernels.Simulation, never kernels.Operand, out *batchResults) error {
	operand := func(n *graph.Node) kernels.Operand {
		if n == nil {
			return never
		}
		return b.Operand(n)
	}
	sig := &s.signals
	sim.Tasks, sim.Out = b.Sets.Len, b.Out
	sim.EnterLong, sim.EnterShort = operand(sig.enterLong), operand(sig.enterShort)
	sim.LeaveLong, sim.LeaveShort = operand(sig.leaveLong), operand(sig.leaveShort)
	sim.StopLoss, sim.TakeProfit = operand(sig.stopLoss), operand(sig.takeProfit)
	sim.TrailingStop, sim.MaxBars = operand(sig.trailingStop), operand(sig.maxBars)
	if err := b.Queue.Simulate(ctx, sim); err != nil {
		return err
	}
	out.reset(b.Sets)
	if err := b.Queue.Download(out.metrics, b.Out); err != nil {
		return err
	}
	if err := s.checkBounds(b.Sets.Len, b.Sets.Param); err != nil {
		return err
	}
	_, err := b.Queue.Stream.Wait()
	return err
}
