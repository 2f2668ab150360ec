package format

import (
	"testing"

	"github.com/warpdesk/warpdesk/engine"
)

func TestReadingsSpeedsAndSentences(t *testing.T) {
	for _, c := range [][2]string{
		{Short(950), "950"}, {Short(12_549), "12.5k"}, {Short(999_600), "1M"}, {Short(2e9), "2bn"},
		{Seconds(1e-5), "10 µs"}, {Seconds(1e-3), "1 ms"}, {Seconds(1.254), "1.25 s"}, {Seconds(2000), "2000 s"},
		{Rate(11.84e9), "11.8 GB/s"}, {Rate(0), "n/a"},
		{Share(engine.Reading{Value: 0.256, Known: true}), "26%"}, {Share(engine.Reading{Value: 1}), "n/a"},
		{Memory(engine.Reading{Known: true}), "0 KiB"}, {Memory(engine.Reading{}), "n/a"},
		{Abridge("µµµµ", 3), "µµ…"}, {Abridge("µµµ", 3), "µµµ"},
		{Sentence("no driver"), "No driver."}, {Sentence("cuda:0 failed."), "cuda:0 failed."}, {Sentence(""), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
