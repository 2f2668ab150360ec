// Package engine runs Warpdesk's jobs. It picks the device, reports progress
// and says what ran where. The window and the commands both work through it.
package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpdesk/warpdesk/engine/backtest"
	"github.com/warpdesk/warpdesk/engine/factor"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/kernels"
)

// An Engine runs jobs, several at once if asked to. It keeps a device open
// from one job to the next.
type Engine struct {
	mu      sync.Mutex
	options Options
	open    map[deviceKey]*handle
	last    *handle // of the latest job, or nil
}

// New returns an engine. It opens no device until a job needs one.
func New(o Options) *Engine {
	return &Engine{options: o, open: make(map[deviceKey]*handle)}
}

// Configure sets the options for the jobs that start from now on. If they
// change, each open device is released as soon as no job is using it.
func (e *Engine) Configure(o Options) {
	e.mu.Lock()
	changed := e.options != o
	e.options = o
	e.mu.Unlock()
	if changed {
		_ = e.Close() // a device that fails to close is of no more use either way
	}
}

// Progress is told the fraction of a job that is done, from any goroutine and
// at most about 20 times a second. It may be nil.
type Progress func(fraction float64)

// paced passes on a report only if the last one was long enough ago.
func (p Progress) paced() func(float64) {
	if p == nil {
		return nil
	}
	const interval = 50 * time.Millisecond
	start := time.Now()
	var due atomic.Int64
	return func(fraction float64) {
		now, was := time.Since(start), due.Load()
		if int64(now) >= was && due.CompareAndSwap(was, int64(now+interval)) {
			p(fraction)
		}
	}
}

// Factors computes formulas, and returns a result for each symbol with bars in the range.
func (e *Engine) Factors(ctx context.Context, job factor.Job, progress Progress) ([]factor.Result, Usage, error) {
	return run(e, countBars(job.Symbols), func(dev kernels.Device, _ Options) ([]factor.Result, error) {
		return factor.Compute(ctx, dev, job, progress.paced())
	})
}

// Backtest trades one parameter set, and returns a result for each symbol with bars in the range.
func (e *Engine) Backtest(ctx context.Context, job backtest.Job, progress Progress) ([]backtest.Result, Usage, error) {
	return run(e, countBars(job.Symbols), func(dev kernels.Device, _ Options) ([]backtest.Result, error) {
		return backtest.Run(ctx, dev, job, progress.paced())
	})
}

// Sweep trades every parameter set. If ctx ends it early, it returns what was
// computed, marked as partial, along with ctx's error.
func (e *Engine) Sweep(ctx context.Context, job backtest.SweepJob, progress Progress) (*backtest.Sweep, Usage, error) {
	steps := countBars(job.Symbols)
	for _, p := range job.Strategy.Params {
		steps *= float64(len(p.Values))
	}
	return run(e, steps, func(dev kernels.Device, o Options) (*backtest.Sweep, error) {
		return backtest.RunSweep(ctx, dev, job, o.BatchSize, progress.paced())
	})
}

// run does a job of so many steps, each one parameter set on one bar.
func run[T any](e *Engine, steps float64, job func(kernels.Device, Options) (T, error)) (result T, _ Usage, _ error) {
	e.mu.Lock()
	o := e.options
	e.mu.Unlock()
	h, reason, err := e.route(o, steps)
	if err != nil {
		return result, Usage{}, err
	}
	defer e.release(h)

	m := &meter{Device: h.device}
	start := time.Now()
	result, err = job(m, o)
	return result, m.usage(reason, time.Since(start)), err
}

func countBars(symbols []*market.Bars) (n float64) {
	for _, b := range symbols {
		n += float64(b.Len())
	}
	return n
}
