package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/format"
)

// A race is a body that plots time against job size, for each kind of job.
type race struct {
	workloads []workload
	runners   []runner
	alone     bool // the CPU had no card to race
	notes     []string
}

type workload struct {
	name, unit string
	curve      engine.Curve
}

type runner struct {
	label string
	ink   Ink
	time  func(engine.SpeedPoint) time.Duration
}

// Speeds returns the CPU's and a card's times by job size, on logarithmic axes.
func Speeds(s *engine.Speeds) *Figure {
	r := &race{alone: s.Card.ID == "" || s.Card.ID == "cpu"}
	for _, w := range []workload{{"Sweep", "sets × bars", s.Sweep}, {"Factors", "bars", s.Factors}} {
		w.curve = slices.DeleteFunc(slices.Clone(w.curve), func(at engine.SpeedPoint) bool { return !(at.Steps > 0) || at.CPU <= 0 })
		if len(w.curve) > 0 {
			r.workloads = append(r.workloads, w)
		}
	}
	if len(r.workloads) == 0 {
		return Message("No speed was measured.")
	}
	card := "GPU"
	if s.Card.Emulated {
		card = "Emulated GPU"
	}
	r.runners = []runner{
		{"CPU", lineInk(0), func(at engine.SpeedPoint) time.Duration { return at.CPU }},
		{card, Long, func(at engine.SpeedPoint) time.Duration { return at.Card }},
		{card + ", 32 bits", Rise, func(at engine.SpeedPoint) time.Duration { return at.Card32 }},
	}
	r.notes = speedNotes(s, r.alone)
	if r.alone {
		return &Figure{Title: "The CPU alone, with no GPU to compare", body: r}
	}
	return &Figure{Title: "CPU against " + s.Card.String(), body: r}
}

func speedNotes(s *engine.Speeds, alone bool) []string {
	measured := "Measured on " + s.Measured.Local().Format("2006-01-02 at 15:04")
	if s.Threads > 0 {
		measured += " with " + format.Count(s.Threads, "CPU thread")
	}
	measured += ". Lower is faster."
	if alone {
		return []string{"No GPU was measured, so there is no transfer bandwidth and no break-even point.", measured}
	}
	facts := []string{"Upload " + format.Rate(s.Upload), "Download " + format.Rate(s.Download), "Start-up " + format.Duration(s.Start)}
	if gain := s.Gain32(); gain > 0 {
		facts = append(facts, "32 bits run at "+format.Fixed(gain, 1)+" times the speed of 64")
	}
	if s.Card.Emulated {
		measured += " The processor emulates this device: these are not a GPU's speeds."
	}
	return []string{strings.Join(facts, "   ·   "), measured}
}

func (r *race) draw(p *pen, view frame) (frames []frame) {
	width := view.Size().X / vg.Length(len(r.workloads))
	bottom := view.Min.Y + labelRoom*vg.Length(len(r.notes)) + margin
	area := rect(view.Min.X+leftAxisRoom, bottom+underAxisRoom, view.Min.X+width-2*margin, view.Max.Y-2*legendRoom-paneGap)
	if area.Size().X < 2*leftAxisRoom || area.Size().Y < underAxisRoom {
		return nil
	}
	for _, w := range r.workloads {
		frames = append(frames, r.drawWorkload(p, w, area))
		area = area.Add(vg.Point{X: width})
	}
	for i, note := range r.notes {
		at := vg.Point{X: view.Min.X + margin, Y: bottom - labelRoom*(vg.Length(i)+0.7)}
		p.text([]Ink{Text, Muted}[i], labelFont, at, draw.XLeft, fit(labelFont, note, view.Size().X-2*margin))
	}
	return frames
}

func (r *race) drawWorkload(p *pen, w workload, area vg.Rectangle) frame {
	var marks []plot.Plotter
	var entries []entry
	sizes, times := noExtent, noExtent
	for _, each := range r.runners {
		var points plotter.XYs
		for _, at := range w.curve {
			if seconds := each.time(at).Seconds(); seconds > 0 {
				points = append(points, plotter.XY{X: at.Steps, Y: seconds})
				sizes, times = sizes.join(extent{at.Steps, at.Steps}), times.join(extent{seconds, seconds})
			}
		}
		if len(points) > 0 {
			line := &plotter.Line{XYs: points, LineStyle: p.lineStyle(each.ink, 1.6)}
			dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: line.Color, Radius: 3, Shape: draw.CircleGlyph{}}}
			marks, entries = append(marks, line, dots), append(entries, entry{each.label, []plot.Thumbnailer{line, dots}})
		}
	}
	steps, wins := w.curve.BreakEven()
	if wins = wins && steps > 0; wins {
		sizes = sizes.join(extent{steps, steps})
	}
	plt := p.newPlot(decades("Job size in "+w.unit+" (log)", sizes, format.Short), decades("Time (log)", times, format.Seconds))
	plt.X.Scale, plt.Y.Scale = plot.LogScale{}, plot.LogScale{}
	heading := w.name
	switch {
	case wins:
		heading += ": break-even at " + format.Short(steps) + " " + w.unit
		add(plt, &plotter.Line{XYs: plotter.XYs{{X: steps, Y: plt.Y.Min}, {X: steps, Y: plt.Y.Max}}, LineStyle: p.lineStyle(Text, 1)})
	case !r.alone:
		heading += ": no break-even; the CPU stays ahead"
	}
	add(plt, marks...)
	f := p.drawPlot(plt, area)
	f.x, f.y, f.log = span{lo: math.Log(f.x.lo), hi: math.Log(f.x.hi)}, span{lo: math.Log(f.y.lo), hi: math.Log(f.y.hi)}, true
	if wins {
		r.labelBreakEven(p, &f, f.px(math.Log(steps)))
	}
	p.legendAbove(area, entries)
	p.text(Text, titleFont, vg.Point{X: area.Min.X, Y: area.Max.Y + 1.5*legendRoom}, draw.XLeft, fit(titleFont, heading, area.Size().X))
	return f
}

// labelBreakEven names the line at x, on its side that has more room.
func (*race) labelBreakEven(p *pen, f *frame, x vg.Length) {
	at, align := vg.Point{X: x + tickGap, Y: f.Max.Y - labelRoom/2}, draw.XLeft
	if x > (f.Min.X+f.Max.X)/2 {
		at.X, align = x-tickGap, draw.XRight
	}
	p.text(Text, labelFont, at, align, "Break-even")
}

// decades returns a logarithmic axis round e, with a label at each power of ten.
func decades(label string, e extent, name func(float64) string) axis {
	const room = 1.6
	a := axis{label: label, lo: e.lo / room, hi: e.hi * room}
	if a.hi < 20*a.lo { // so that two labels show
		a.lo, a.hi = a.lo/3, a.hi*3
	}
	for _, t := range (plot.LogTicks{}).Ticks(a.lo, a.hi) {
		if !t.IsMinor() {
			t.Label = name(t.Value)
		}
		if t.Value >= a.lo && t.Value <= a.hi {
			a.ticks = append(a.ticks, t)
		}
	}
	return a
}

func (r *race) read(frames []frame, i int, at vg.Point) Reading {
	f, w := &frames[i], r.workloads[i]
	x, seconds := f.data(at)
	nearest := 0
	for n, point := range w.curve {
		if math.Abs(math.Log(point.Steps)-x) < math.Abs(math.Log(w.curve[nearest].Steps)-x) {
			nearest = n
		}
	}
	point := w.curve[nearest]
	at.X = f.px(math.Log(point.Steps))
	reading := Reading{
		At: at, Area: f.Rectangle, Level: format.Seconds(seconds), Col: nearest,
		Heading: fmt.Sprintf("%s of %s %s", w.name, format.Short(point.Steps), w.unit),
	}
	for _, each := range r.runners {
		if d := each.time(point); d > 0 {
			reading.Values = append(reading.Values, Value{each.label, format.Seconds(d.Seconds()), each.ink})
		}
	}
	return reading
}
