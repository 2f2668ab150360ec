package engine

import (
	"fmt"
	"testing"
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
