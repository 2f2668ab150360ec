package backtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/warpdesk/warpdesk/engine/internal/plan"
	"github.com/warpdesk/warpdesk/kernels"
)

const (
	// bestRechecked is how many of the best rows are rechecked, since a wrong value tends to rise to the top.
	bestRechecked = 5
	// maxReruns is the most rows of a 32-bit sweep that are run again in 64 bits.
	maxReruns = 2000
	// spareReruns is the least number of those beyond the rows shown, which may rise among them.
	spareReruns = 20
	// cancelledGrace is how long a cancelled sweep may spend on the rows that it has.
	cancelledGrace = 100 * time.Millisecond
)

// samples are rows from one device, taken before any were filtered or ranked.
type samples struct {
	device  kernels.Info
	batches uint
	rows    []rankedRow
}

// sample keeps two rows of a device's 1st, 2nd, 4th, 8th... batch. The collector is locked.
func (c *collector) sample(b *batchResults, points []int64) {
	if b.device.Class == kernels.CPU {
		return
	}
	s := c.samples[b.device.ID]
	if s == nil {
		s = &samples{device: b.device}
		c.samples[b.device.ID] = s
	}
	if s.batches++; bits.OnesCount(s.batches) != 1 {
		return
	}
	for _, row := range []int{len(s.rows) * 7919 % b.rows(), b.rows() - 1} {
		place := rank{symbol: c.nameRank[b.symbols[row%len(b.symbols)]], point: points[row/len(b.symbols)]}
		s.rows = append(s.rows, rankedRow{place, Metrics{*b.metricsOf(row)}})
	}
}

// confirm rechecks a card's results on the processor, and reruns 32-bit results in 64 bits.
func (s *sweeper) confirm(ctx context.Context, on *plan.Target) error {
	if len(s.results.samples) == 0 && on.Precision == kernels.Float64 {
		return nil
	}
	grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cancelledGrace, cancel) })()

	s.results.trim()
	err := s.recheck(grace, on)
	if err == nil && on.Precision == kernels.Float32 {
		err = s.rerun(grace, on)
	}
	if errors.Is(err, context.Canceled) {
		on.Warn("the sweep was stopped before the CPU had confirmed its best rows")
		return nil
	}
	return err
}

func (s *sweeper) recheck(ctx context.Context, on *plan.Target) error {
	c := s.results
	if len(c.samples) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(c.samples))
	best := samples{device: kernels.Info{ID: strings.Join(ids, " or ")}, rows: c.best[:min(len(c.best), bestRechecked)]}
	var all []*samples
	for _, id := range ids {
		all = append(all, c.samples[id])
		best.device.Inexact32 = best.device.Inexact32 || c.samples[id].device.Inexact32
	}
	all = append(all, &best)
	var rows []rankedRow
	for _, sampled := range all {
		rows = append(rows, sampled.rows...)
	}
	again, err := s.again(ctx, on.OnProcessor(on.Precision), rows)
	if err != nil {
		return err
	}
	on.Rechecked += len(again)

	for _, sampled := range all {
		for _, row := range sampled.rows {
			want := again[row.place()].metrics
			for _, m := range AllMetrics() {
				if plan.Same(row.metrics.Get(m), want.Get(m)) {
					continue
				}
				what := fmt.Sprintf("the %s of %s at %v", m, c.names[row.symbol], gridOf(c.params).Values(row.point))
				if err := on.Mismatch(sampled.device, what, row.metrics.Get(m), want.Get(m)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// rerun gives the best rows their 64-bit metrics, and filters and ranks them by those.
func (s *sweeper) rerun(ctx context.Context, on *plan.Target) error {
	c := s.results
	n := min(len(c.best), maxReruns)
	again, err := s.again(ctx, on.OnProcessor(kernels.Float64), c.best[:n])
	if err != nil {
		return err
	}
	exact := c.best[:0]
	for _, row := range c.best[:n] {
		if r := again[row.place()]; r.kept {
			row.metrics, row.score = r.metrics, c.by.score(r.metrics.Get(c.by))
			exact = append(exact, row)
		}
	}
	sortRows(exact)
	c.best, c.rerun, c.kept = append(exact, c.best[n:]...), len(exact), c.kept-int64(n-len(exact))
	return nil
}

// place returns the rank without its score, which identifies a row.
func (r rank) place() rank { return rank{symbol: r.symbol, point: r.point} }

type recomputed struct {
	metrics Metrics
	kept    bool
}

// again computes some rows afresh, and returns them by place.
func (s *sweeper) again(ctx context.Context, on *plan.Target, rows []rankedRow) (map[rank]recomputed, error) {
	c := s.results
	results := make(map[rank]recomputed)
	// Symbols that are ranked against each other make one run, and others a run each.
	runs := make(map[[2]int][]int64)
	for _, row := range rows {
		symbols := [2]int{c.byName[row.symbol], c.byName[row.symbol] + 1}
		if s.cut.Across {
			symbols = [2]int{0, len(s.cut.Symbols)}
		}
		results[row.place()], runs[symbols] = recomputed{}, append(runs[symbols], row.point)
	}

	var mu sync.Mutex
	take := func(b *batchResults) error {
		mu.Lock()
		defer mu.Unlock()
		for i, symbol := range b.symbols { // a batch has one set
			place := rank{symbol: c.nameRank[symbol], point: b.sets.Points()[0]}
			if _, wanted := results[place]; wanted {
				results[place] = recomputed{Metrics{*b.metricsOf(i)}, b.keeps(i)}
			}
		}
		return nil
	}
	for symbols, points := range runs {
		slices.Sort(points)
		if err := s.run(ctx, on, symbols[0], symbols[1], slices.Compact(points), take); err != nil {
			return nil, err
		}
	}
	return results, nil
}
