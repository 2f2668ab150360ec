package figure

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/raster"
)

func expectLabels(t *testing.T, f *Figure, labels ...string) string {
	t.Helper()
	var svg bytes.Buffer
	if err := f.Write(&svg, "svg", Light); err != nil {
		t.Fatal(err)
	}
	for _, label := range labels {
		if !strings.Contains(svg.String(), label) {
			t.Errorf("the picture lacks %q", label)
		}
	}
	return svg.String()
}

// madeUpSpeeds cross halfway, on a logarithmic scale, from 10k steps to 1M.
func madeUpSpeeds() *engine.Speeds {
	const ms = time.Millisecond
	return &engine.Speeds{
		Card: engine.Device{ID: "cuda:0", Name: "Made-up", Emulated: true}, Upload: 12e9, Download: 5e8,
		Sweep:   engine.Curve{{Steps: 1e4, CPU: ms, Card: 2 * ms, Card32: ms}, {Steps: 1e6, CPU: 100 * ms, Card: 50 * ms, Card32: 10 * ms}},
		Factors: engine.Curve{{Steps: 1e3, CPU: ms, Card: 9 * ms}},
	}
}

func TestSpeedsShowBreakEvenBandwidthAndEmulation(t *testing.T) {
	f := Speeds(madeUpSpeeds())
	expectLabels(t, f, "break-even at 100k", "Factors: no break-even", "Upload 12 GB/s", "Download 500 MB/s",
		"Emulated GPU, 32 bits", "emulates this device", "Time (log)", ">10 ms<", ">1M<")

	img := render(f)
	at := vg.Point{X: f.frames[0].px(math.Log(1e6)), Y: f.frames[0].py(0.05)}
	if !has(img, around(at, 1), Long) {
		t.Error("the card's time is not where the axes put it")
	}
	got, _ := f.Read(at.Sub(vg.Point{X: 20}))
	if got.Level != "50 ms" || got.Area != f.frames[0].Rectangle || !slices.Contains(got.Values, Value{"CPU", "100 ms", lineInk(0)}) {
		t.Errorf("read %+v", got)
	}
}

func TestSpeedsOfTheCPUAloneSaySo(t *testing.T) {
	s := &engine.Speeds{Card: engine.Device{ID: "cpu"}, Sweep: engine.Curve{{Steps: 1e4, CPU: time.Millisecond}}}
	if svg := expectLabels(t, Speeds(s), "CPU alone", "No GPU was measured"); strings.Contains(svg, "Upload") {
		t.Error("there is a bandwidth with no card")
	}
	expectLabels(t, Speeds(&engine.Speeds{}), "No speed was measured")
}

// madeUpActivity has a sample a second, in which Warpdesk holds a MiB more each
// time. The card gives no reading from 20 s to 29 s, and never its utilisation.
func madeUpActivity() (Activity, func(engine.Sample) engine.Card) {
	start := time.Date(2024, 1, 2, 3, 4, 0, 0, time.Local)
	a := Activity{Period: time.Minute}
	for i := range 61 {
		card := engine.Card{Own: engine.Reading{Value: float64(i << 20), Known: i/10 != 2}, Total: engine.Reading{Value: 2 << 30, Known: true}}
		a.Samples = append(a.Samples, engine.Sample{Time: start.Add(time.Duration(i) * time.Second), Cards: []engine.Card{card}})
	}
	a.Jobs = []engine.JobRecord{
		{Name: "Backtest", Start: a.Samples[5].Time, End: a.Samples[5].Time.Add(time.Millisecond), Err: errors.New("lost")},
		{Name: "Sweep", Start: a.Samples[40].Time},
	}
	return a, func(s engine.Sample) engine.Card { return s.Cards[0] }
}

func TestActivityShowsReadingsGapsAndJobs(t *testing.T) {
	a, pick := madeUpActivity()
	f := a.Card("cuda:0", pick)
	expectLabels(t, f, "GPU memory (GiB)", "Own memory (MiB)", "Total  2.0 GiB", "Other processes  n/a", "no such reading", ">Sweep<", "03:04:30")
	expectLabels(t, a.Engine(), "Engine memory (MiB)", "CPU use")

	img := render(f)
	own, lane := &f.frames[1], &f.frames[2]
	for _, other := range f.frames {
		if math.Abs(float64(other.Min.X-own.Min.X))+math.Abs(float64(other.Max.X-own.Max.X)) > 0.01 {
			t.Errorf("pane %v is out of line with %v", other.Rectangle, own.Rectangle)
		}
	}
	on := func(second float64) vg.Point { return vg.Point{X: own.px(second), Y: own.py(second * (1 << 20))} }
	if !has(img, around(on(45), 20), Long) || has(img, around(on(25), 20), Long) {
		t.Error("the line is missing, or crosses the gap in the readings")
	}
	if !has(img, around(vg.Point{X: lane.px(5), Y: lane.Min.Y + jobLane/2}, 3), Fall) {
		t.Error("a failed job of a millisecond is not marked")
	}
	got, _ := f.Read(on(45.2))
	if got.Heading != "03:04:45" || got.Values[0].Text != "45.0 MiB" || got.Values[len(got.Values)-1].Text != "Running" {
		t.Errorf("read %+v", got)
	}
}

func TestPlotsSurviveAnySizeAndView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, pick := madeUpActivity()
		a.Samples = a.Samples[:rapid.IntRange(0, len(a.Samples)).Draw(t, "samples")]
		f := rapid.SampledFrom([]*Figure{a.Engine(), a.Card("", pick), Speeds(madeUpSpeeds())}).Draw(t, "figure")
		w, h := rapid.IntRange(1, 700).Draw(t, "width"), rapid.IntRange(1, 500).Draw(t, "height")
		var c raster.Canvas
		for range 2 {
			c.Reset(w, h, 1)
			f.Draw(draw.New(&c), Dark)
			for _, fr := range f.frames {
				if fr.Min.X < 0 || fr.Min.Y < 0 || fr.Max.X > vg.Length(w) || fr.Max.Y > vg.Length(h) {
					t.Fatalf("pane %v is outside the picture", fr.Rectangle)
				}
				if r, ok := f.Read(fr.Min.Add(fr.Size().Scale(0.5))); !ok || r.Heading == "" {
					t.Fatalf("pane %v reads %+v", fr.Rectangle, r)
				}
			}
			f.Zoom(vg.Point{X: vg.Length(w) / 3}, rapid.Float64Range(0.1, 100).Draw(t, "zoom"))
		}
	})
}

func BenchmarkFrameOfHalfAnHour(b *testing.B) {
	a, pick := madeUpActivity()
	a.Period, a.Samples = 30*time.Minute, slices.Repeat(a.Samples, 60)
	for i := range a.Samples {
		a.Samples[i].Time = a.Samples[0].Time.Add(time.Duration(i) * time.Second / 2)
	}
	var c raster.Canvas
	for b.Loop() {
		c.Reset(1400, 700, 1)
		a.Card("", pick).Draw(draw.New(&c), Dark)
	}
}
