package backtest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels"
)

// maxRows is the most rows that a sweep returns. They take about 300 bytes each.
const maxRows = 20_000_000

// A rank places a row among all others, whatever order they were computed in.
type rank struct {
	score  float64 // higher is better; -Inf for NaN
	symbol int     // by name
	point  int64   // in the grid
}

// unranked comes after every row.
var unranked = rank{score: math.Inf(-1), symbol: math.MaxInt}

func (r rank) compare(other rank) int {
	switch {
	case r.score > other.score:
		return -1
	case r.score < other.score:
		return 1
	}
	return cmp.Or(cmp.Compare(r.symbol, other.symbol), cmp.Compare(r.point, other.point))
}

func (r rank) beats(other rank) bool { return r.score >= other.score && r.compare(other) < 0 }

// score turns a value of m into a rank's score, and back.
func (m Metric) score(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return math.Inf(-1)
	case math.IsInf(x, 0):
		return math.NaN()
	case m.LowerIsBetter():
		return -x
	}
	return x
}

type rankedRow struct {
	rank
	metrics Metrics
}

func sortRows(rows []rankedRow) {
	slices.SortFunc(rows, func(a, b rankedRow) int { return a.compare(b.rank) })
}

// A collector keeps what a sweep shows: its best rows and its heatmaps.
type collector struct {
	params []strategy.Param
	by     Metric
	// top is the number of rows to hold, and shown the number to return.
	top, shown int
	precision  kernels.Precision
	names      []string // of the symbols, sorted
	nameRank   []int    // of each of the job's symbols, in names
	byName     []int    // the inverse of nameRank

	mu           sync.Mutex
	best         []rankedRow // holds the top rows so far, and up to as many again
	bar          rank        // what a row must beat to be among the top
	tested, kept int64
	maps         *heatmaps
	rerun        int // how many of best were run again in 64 bits
}

func newCollector(job SweepJob, symbols []*market.Bars, precision kernels.Precision) (*collector, error) {
	if job.Top < 0 {
		return nil, fmt.Errorf("the number of rows to show is %d, and must be 0 for all or more", job.Top)
	}
	c := &collector{params: job.Strategy.Params, by: job.By, top: job.Top, precision: precision, bar: unranked}
	if c.top == 0 || c.top > maxRows {
		c.top = math.MaxInt
		if sets, exact := CountSets(job.Strategy); exact && job.Keep == "" && float64(sets)*float64(len(symbols)) > maxRows {
			return nil, errTooManyRows
		}
	}
	if c.shown = c.top; precision == kernels.Float32 && c.top < maxReruns {
		c.top += max(c.top, spareReruns)
	}
	order := make([]int, len(symbols))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(symbols[a].Symbol, symbols[b].Symbol) })
	c.nameRank, c.byName = make([]int, len(symbols)), order
	for place, i := range order {
		c.names, c.nameRank[i] = append(c.names, symbols[i].Symbol), place
	}
	if job.Heatmaps {
		c.maps = newHeatmaps(c.params, c.by, c.names)
	}
	return c, nil
}

var errTooManyRows = fmt.Errorf("a sweep can show at most %d million rows: ask for the top ones, or keep fewer", maxRows/1_000_000)

// add takes in the rows of b that it keeps.
func (c *collector) add(b *batchResults) error {
	points := b.sets.Points()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tested += int64(b.rows())
	for set, point := range points {
		bestOfSet := unranked
		for i, symbol := range b.symbols {
			row := set*len(b.symbols) + i
			if !b.keeps(row) {
				continue
			}
			c.kept++
			metrics := b.metricsOf(row)
			r := rank{c.by.score(metrics[c.by]), c.nameRank[symbol], point}
			if r.beats(bestOfSet) {
				bestOfSet = r
			}
			if r.beats(c.bar) {
				if c.best = append(c.best, rankedRow{r, Metrics{*metrics}}); len(c.best)/2 >= c.top {
					c.trim()
				}
			}
		}
		if c.maps != nil && bestOfSet != unranked {
			c.maps.add(b.sets.Index, set, bestOfSet)
		}
	}
	if c.top > maxRows && len(c.best) > maxRows {
		return errTooManyRows
	}
	return nil
}

// trim sorts the best rows and drops those beyond the top.
func (c *collector) trim() {
	sortRows(c.best)
	if len(c.best) >= c.top {
		c.best = c.best[:c.top]
		c.bar = c.best[c.top-1].rank
	}
}

func (c *collector) snapshot(partial bool) *Sweep {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rerun == 0 {
		c.trim()
	}
	rows := c.best[:min(len(c.best), c.shown)]
	s := &Sweep{Params: c.params, By: c.by, Rows: make([]Row, len(rows)), Tested: c.tested, Kept: c.kept, Partial: partial, Exact: len(rows)}
	if c.precision == kernels.Float32 {
		s.Exact = min(c.rerun, len(rows))
	}
	grid := gridOf(c.params)
	for i, row := range rows {
		s.Rows[i] = Row{c.names[row.symbol], grid.Values(row.point), row.metrics}
	}
	if c.maps != nil {
		s.maps = c.maps.clone()
	}
	return s
}

// watch hands snapshots to f, if it is not nil, until stop is called.
func (c *collector) watch(f func(*Sweep)) (stop func()) {
	if f == nil {
		return func() {}
	}
	const interval = 100 * time.Millisecond
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for pause := interval; ; {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			start := time.Now()
			s := c.snapshot(true)
			pause = max(interval, 20*time.Since(start)) // a snapshot holds up the workers
			f(s)
		}
	})
	return func() {
		close(done)
		watcher.Wait()
	}
}
