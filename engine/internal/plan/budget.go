package plan

import (
	"math"
	"slices"

	"github.com/warpdesk/warpdesk/kernels"
)

// A budget sizes the work to a device. One row or one set is always allowed.
type budget struct {
	shared, scratch int // bytes; scratch is for each stream
	// A batch has about this many sets times bars, which keeps a launch short,
	// and at most this many sets times symbols, which bounds its results.
	steps, lanes int
	streams      int
}

const (
	// minBatch is enough sets for them to share most of their rows.
	minBatch = 256
	// sharingSteps is the least work for a batch that computes rows for its own sets to share.
	sharingSteps = 8 << 20
	// longestSteps is the most work that a batch takes on to reach minBatch.
	longestSteps = 64 << 20
	// batchesPerGroup is enough that loading a group of symbols is a small part of its time.
	batchesPerGroup = 64
	// maxSharedRows bounds the host's lists for a node that is computed once.
	maxSharedRows = 1 << 18
)

// budgetFor returns the budget for rows of at least so many bars.
func budgetFor(dev kernels.Device, bars int) (budget, error) {
	info := dev.Info()
	// Some hundreds of rows stay in memory, so long series get more of it.
	b := budget{shared: min(max(bars*2<<10, 128<<20), 2<<30), steps: 2 << 20, lanes: 8 << 10, streams: info.Streams}
	if info.Class == kernels.GPU {
		b.shared, b.steps, b.lanes = 4<<30, 1<<30, 256<<10
	}
	memory, err := dev.Memory()
	if memory.Total > 0 {
		b.shared = min(b.shared, int(memory.Free+memory.Held)/2)
	}
	b.scratch = b.shared / 2 / b.streams
	return b, err
}

// sharedRows returns the most rows that a node may have and still be computed
// once for the whole grid, rather than for each batch.
func (p *plan) sharedRows(bars int) int {
	whole := p.Grid.whole()
	var counts []int
	for _, s := range p.steps {
		// A row for every point is read once, so it gains nothing by being kept.
		if rows := whole.size(s.params()); rows < whole.size(allParams) && rows <= maxSharedRows {
			counts = append(counts, rows)
		}
	}
	slices.Sort(counts)
	for _, rows := range slices.Backward(slices.Compact(counts)) {
		if shared, _ := p.split(rows, bars); shared.bytes <= p.budget.shared {
			return rows
		}
	}
	return 1
}

// split returns the stage of the nodes that have at most so many rows, and the other steps.
func (p *plan) split(rows, bars int) (shared *stage, rest []step) {
	whole := p.Grid.whole()
	kept := slices.Clone(p.Roots)
	var once []step
	for _, s := range p.steps {
		if whole.size(s.params()) <= rows {
			once = append(once, s)
		} else {
			rest, kept = append(rest, s), append(kept, s.in()...)
		}
	}
	return newStage(once, kept, whole, bars), rest
}

// groupSize returns how many of the given symbols to load together.
func (p *plan) groupSize(first int) int {
	symbols := p.Symbols[first:]
	if p.across {
		return len(symbols)
	}
	shared, _ := p.split(p.sharedRows(p.longest), p.longest)
	perBar := float64(shared.bytes+len(p.inputs)*kernels.Float64.RowBytes(kernels.Reals, p.longest))/float64(p.longest) + p.ExtraPerBar
	most := min(
		float64(p.budget.shared)/perBar,
		float64(p.budget.steps)*batchesPerGroup/float64(p.Grid.Size()),
		kernels.MaxFrameBars,
	)
	n, bars := 1, kernels.PaddedBars(symbols[0].Len())
	for ; n < len(symbols); n++ {
		if bars += kernels.PaddedBars(symbols[n].Len()); float64(bars) > most {
			break
		}
	}
	return n
}

// tileShape returns the box that a batch covers. It grows along whichever
// parameter adds the fewest rows for each set, so that a 32 x 32 tile of two
// averages' lengths needs 64 averages, where 1 x 1024 would need 1,025.
func (p *plan) tileShape(steps []step, symbols, bars int) box {
	whole := p.Grid.whole()
	work := p.budget.steps
	if slices.ContainsFunc(steps, func(s step) bool { return whole.size(s.params()) < whole.size(allParams) }) {
		work = max(work, sharingSteps)
	}
	target := min(max(work/bars, min(minBatch, longestSteps/bars+1)), p.budget.lanes/symbols)
	if p.BatchSize > 0 {
		target = min(p.BatchSize, 4*p.budget.lanes)
	}
	shape := make(box, len(whole))
	for i := range shape {
		shape[i].n = 1
	}
	for {
		var best box
		least := math.Inf(1)
		for i := len(shape) - 1; i >= 0; i-- {
			grown := slices.Clone(shape)
			grown[i].n = min(2*shape[i].n, whole[i].n, target/(shape.size(allParams)/shape[i].n))
			if grown[i].n <= shape[i].n {
				continue
			}
			if cost := p.bytesPerSet(grown, bars); cost < least {
				best, least = grown, cost
			}
		}
		if best == nil || newStage(steps, p.Roots, best, bars).bytes+p.outBytes(best, symbols) > p.budget.scratch {
			return shape
		}
		shape = best
	}
}

// bytesPerSet returns the bytes of rows that a tile reads and writes, for each of its sets.
func (p *plan) bytesPerSet(shape box, bars int) float64 {
	var bytes float64
	for _, s := range p.steps {
		bytes += float64(len(s) * nodeBytes(s[0], shape, bars))
	}
	return bytes / float64(shape.size(allParams))
}

func (p *plan) outBytes(shape box, symbols int) int {
	return shape.size(allParams) * symbols * p.OutBytes
}
