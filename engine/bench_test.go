package engine

import (
	"fmt"
	"testing"

	"github.com/warpdesk/warpdesk/engine/backtest"
)

func BenchmarkWorkloads(b *testing.B) {
	for _, w := range workloads {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/threads=%d", w.name, threads), func(b *testing.B) {
				job, items, err := w.prepare(New(Options{Device: "cpu", Threads: threads}))
				if err != nil {
					b.Fatal(err)
				}
				b.ReportAllocs()
				for b.Loop() {
					if _, err := job(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(items), "ns/item")
			})
		}
	}
}

// The peers' times are for a real stock, on which the crossings trade about 35 times a set.
func TestBenchBarsTradeAsOftenAsThePeers(t *testing.T) {
	s, err := crossingStrategy(longExit)
	if err != nil {
		t.Fatal(err)
	}
	sweep, _, err := New(Options{Device: "cpu"}).Sweep(t.Context(), backtest.SweepJob{Strategy: s, Symbols: benchBars()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var trades float64
	for _, row := range sweep.Rows {
		trades += row.Metrics.Get(backtest.Trades)
	}
	if mean := trades / 4950; len(sweep.Rows) != 4950 || mean < 35 || mean > 37 {
		t.Errorf("%d sets with %.1f trades each, want 4950 with 35 to 37", len(sweep.Rows), mean)
	}
}
