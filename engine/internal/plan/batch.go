package plan

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/kernels"
)

// A tiling cuts a grid into boxes.
type tiling struct {
	whole, shape box
	count        int
	// Tiles are visited at a stride that has no factor in common with their
	// count. So the work done at any time is spread over the whole grid: the
	// time left is easy to judge, and a cancelled sweep is a fair sample.
	stride int
}

func newTiling(whole, largest box) tiling {
	t := tiling{whole: whole, shape: make(box, len(whole)), count: 1}
	for p := range whole {
		cuts := divideUp(whole[p].n, largest[p].n)
		t.shape[p].n = divideUp(whole[p].n, cuts) // evens out the tiles
		t.count *= divideUp(whole[p].n, t.shape[p].n)
	}
	for t.stride = int(float64(t.count) / math.Phi); gcd(t.stride, t.count) != 1; {
		t.stride++
	}
	return t
}

// tile returns the i-th tile to visit.
func (t tiling) tile(i int) box {
	high, low := bits.Mul64(uint64(i), uint64(t.stride))
	number := int(bits.Rem64(high, low, uint64(t.count)))
	tile := make(box, len(t.whole))
	for p, whole := range t.whole {
		side := t.shape[p].n
		cuts := divideUp(whole.n, side)
		first := number % cuts * side
		tile[p], number = run{first, min(side, whole.n-first)}, number/cuts
	}
	return tile
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// A Batch is the chosen points of one tile, whose roots are pending on Queue.
type Batch struct {
	Sets  Sets
	Queue *kernels.Queue
	// Out is the room that the job asked for with OutBytes.
	Out kernels.Ref

	group       *Group
	tile        box
	projections map[graph.ParamSet]*projection
}

// A projection is the distinct ways in which a batch sets some of the parameters.
type projection struct {
	sets Sets
	// row maps a place among the tile's ways to its position in sets, from 1.
	row []int32
}

// EachBatch runs the group's batches on several streams at once. It calls
// newWorker for each stream, and that worker with each batch of the stream.
// A worker must leave nothing pending.
func (g *Group) EachBatch(ctx context.Context, newWorker func() func(context.Context, *Batch) error) error {
	// Other streams may read the shared buffer only once it is complete.
	if _, err := g.Queue.Stream.Wait(); err != nil {
		return err
	}
	// The first stream goes to the first worker, and is closed when that has no more to do.
	first := g.Queue.Stream
	g.Queue = nil

	workers, ctx := errgroup.WithContext(ctx)
	var started, finished atomic.Int64
	for i, scratch := range g.scratch {
		stream, err := first, error(nil)
		if i > 0 {
			stream, err = g.plan.device.NewStream()
		}
		if err != nil {
			workers.Go(func() error { return err })
			break
		}
		queue, work := &kernels.Queue{Stream: stream, Shared: g.buffer, Scratch: scratch}, newWorker()
		workers.Go(func() error {
			var err error
			for err == nil {
				next := int(started.Add(1)) - 1
				if next >= g.tiles.count {
					break
				}
				if err = g.runTile(ctx, g.tiles.tile(next), queue, work); err == nil {
					g.report(float64(finished.Add(1)) / float64(g.tiles.count))
				}
			}
			return cmp.Or(err, stream.Close())
		})
	}
	return workers.Wait()
}

func (g *Group) runTile(ctx context.Context, tile box, queue *kernels.Queue, work func(context.Context, *Batch) error) error {
	b := &Batch{
		Sets: g.plan.Grid.sets(tile, allParams), Queue: queue, Out: kernels.Scratch + kernels.Ref(g.perTile.bytes),
		group: g, tile: tile, projections: make(map[graph.ParamSet]*projection),
	}
	if g.plan.Where != nil {
		b.Sets.filter(g.plan.Where)
	}
	if ctx.Err() != nil || b.Sets.Len == 0 {
		return ctx.Err()
	}
	for i, s := range g.perTile.steps {
		sets := b.project(s.params()).sets
		call := g.call(g.perTile, i, kernels.Scratch, sets.Len, func(n *graph.Node) kernels.Operand { return b.operand(n, sets) })
		if err := queue.Run(ctx, call); err != nil {
			return err
		}
	}
	return work(ctx, b)
}

// Operand gives each of the batch's sets its value of a root.
func (b *Batch) Operand(root *graph.Node) kernels.Operand { return b.operand(root, b.Sets) }

func (b *Batch) operand(n *graph.Node, sets Sets) kernels.Operand {
	at, own := b.group.perTile.at[n]
	if !own {
		return b.group.operand(n, sets)
	}
	row, numbers := b.project(n.Params).row, sets.places(b.tile, n.Params)
	for i, place := range numbers {
		numbers[i] = int64(row[place] - 1)
	}
	return b.group.rowsAt(n, kernels.Scratch+at, numbers)
}

func (b *Batch) project(params graph.ParamSet) *projection {
	if p := b.projections[params]; p != nil {
		return p
	}
	p := &projection{row: make([]int32, b.tile.size(params))}
	distinct := make([]int32, 0, min(len(p.row), b.Sets.Len))
	for i, place := range b.Sets.places(b.tile, params) {
		if p.row[place] == 0 {
			distinct = append(distinct, int32(i))
			p.row[place] = int32(len(distinct))
		}
	}
	p.sets = b.Sets.pick(distinct)
	b.projections[params] = p
	return p
}
