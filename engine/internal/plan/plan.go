// Package plan computes a graph on a device, for every point of a grid of
// parameters and every symbol, in memory that does not grow with the grid.
//
// A node has a row for each value of the parameters that it uses, not for each
// point. Symbols are loaded in groups. Nodes with few rows are computed once
// for a group and stay in the shared buffer. The grid is then cut into tiles,
// and each stream computes the other nodes for one tile at a time.
package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/kernels"
)

// A Job says what to compute.
type Job struct {
	Grid    Grid
	Where   *graph.Node    // a Number that picks the points; nil picks all
	Roots   []*graph.Node  // the nodes that the caller will read
	Symbols []*market.Bars // none of them empty

	// BatchSize is the most points in a batch, or 0 to choose.
	BatchSize int
	// OutBytes is the room that the caller needs in a batch, for each set and symbol.
	OutBytes int
	// ExtraPerBar is the room that the caller will add to a group's Layout.
	ExtraPerBar float64

	// Progress, if not nil, is told the fraction done, from any goroutine.
	Progress func(float64)
}

type plan struct {
	Job
	device kernels.Device
	budget budget

	steps  []step
	inputs []*graph.Node
	across bool

	bars, longest int // of all symbols, and the fewest that a group can have
}

// Run calls do for each group of the job's symbols in turn. do may add to the
// group's Layout, and then calls Load.
func Run(ctx context.Context, dev kernels.Device, job Job, do func(*Group) error) error {
	p := &plan{Job: job, device: dev}
	p.steps, p.inputs = order(job.Roots)
	p.across = slices.ContainsFunc(p.steps, isAcross)
	for _, b := range job.Symbols {
		padded := kernels.PaddedBars(b.Len())
		p.bars, p.longest = p.bars+padded, max(p.longest, padded)
	}
	if p.across {
		p.longest = p.bars
	}
	if p.longest > kernels.MaxFrameBars {
		return fmt.Errorf("%d bars would have to be computed together, and the limit is %d", p.longest, kernels.MaxFrameBars)
	}
	var err error
	if p.budget, err = budgetFor(dev, p.longest); err != nil {
		return err
	}

	for first, barsDone := 0, 0; first < len(job.Symbols); {
		if err := ctx.Err(); err != nil {
			return err
		}
		g := p.newGroup(first, p.groupSize(first), barsDone)
		if err := g.close(do(g)); err != nil {
			return err
		}
		first, barsDone = first+len(g.Symbols), barsDone+g.Frame.Bars()
		g.report(1)
	}
	return nil
}

// Columns computes the job's roots on a grid of one point. It calls visit for
// each symbol in turn, with a column of numbers for each root, which visit may keep.
func Columns(ctx context.Context, dev kernels.Device, g *graph.Graph, job Job, visit func(symbol int, columns [][]float64) error) error {
	job.Roots = slices.Clone(job.Roots)
	for i, root := range job.Roots {
		job.Roots[i] = g.As(kernels.Reals, root, nil)
	}
	return Run(ctx, dev, job, func(group *Group) error {
		if err := group.Load(ctx); err != nil {
			return err
		}
		rows := make([][]float64, len(job.Roots))
		for i, root := range job.Roots {
			rows[i] = make([]float64, group.Frame.Bars())
			if err := group.Queue.Download(rows[i], group.Row(root)); err != nil {
				return err
			}
		}
		if _, err := group.Queue.Stream.Wait(); err != nil {
			return err
		}
		for s, bars := range group.Symbols {
			columns := make([][]float64, len(rows))
			for i, row := range rows {
				columns[i] = slices.Clip(row[group.Frame.Start(s):][:bars.Len()])
			}
			if err := visit(group.First+s, columns); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
