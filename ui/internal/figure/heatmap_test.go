package figure

import (
	"image/color"
	"testing"

	"gonum.org/v1/plot/vg/draw"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/engine/backtest"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/ui/internal/format"
	"github.com/warpdesk/warpdesk/ui/internal/raster"
)

// sweep returns a finished sweep of n by n sets, less those where a >= b.
func sweep(t testing.TB, n string, by backtest.Metric) *backtest.Sweep {
	t.Helper()
	s, faults := (&strategy.Draft{
		Params: []strategy.DraftParam{{Name: "a", Values: "2 to " + n + " step 1"}, {Name: "b", Values: "2 to " + n + " step 1"}},
		Rules: map[strategy.Rule]string{
			strategy.Where: "a < b", strategy.LongEntry: "sma(close, a) > sma(close, b)", strategy.LongExit: "sma(close, a) < sma(close, b)",
		},
	}).Build()
	if faults != nil {
		t.Fatal(faults)
	}
	e := engine.New(engine.Options{Device: "cpu"})
	defer e.Close()
	result, _, err := e.Sweep(t.Context(), backtest.SweepJob{
		Strategy: s, Symbols: market.Demo(1, 1, 600).Symbols, Top: 1, By: by, Heatmaps: true,
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestHeatmapBestCellIsTheTopRowAndTheBrightest(t *testing.T) {
	for _, by := range []backtest.Metric{backtest.Sharpe, backtest.MaxDrawdown} {
		s := sweep(t, "30", by)
		f := Heatmap(s.Heatmap(0, 1), s.Params, "")
		img := render(f)
		best := f.body.(*heat).best
		cell := f.frames[0].cell(best.col, best.row)
		got, _ := f.Read(cell.Min.Add(cell.Size().Scale(0.4)))
		if want := format.Metric(by, s.Rows[0].Metrics.Get(by)); got.Values[0].Text != want {
			t.Errorf("the best cell reads %v, want %s %s", got.Values, by, want)
		}
		if c := img.At(int(got.At.X), height-int(got.At.Y)); c != color.RGBAModel.Convert(ramp[len(ramp)-1]) {
			t.Errorf("the best cell by %s is %v", by, c)
		}

		empty := f.frames[0].bar(20, 0.5) // a = 22, b = 2
		if got, _ := f.Read(empty); got.Heading != "a 22, b 2" || got.Values[0].Label != "No result" || !has(img, around(empty, 1), Paper) {
			t.Errorf("a cell that where leaves out reads %+v", got)
		}
	}
}

func BenchmarkFrameHeatmap(b *testing.B) {
	s := sweep(b, "257", backtest.Sharpe)
	f := Heatmap(s.Heatmap(0, 1), s.Params, "")
	var c raster.Canvas
	for b.Loop() {
		c.Reset(1400, 700, 1)
		f.Draw(draw.New(&c), Dark)
	}
}
