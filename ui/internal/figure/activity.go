package figure

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/format"
)

// Activity is what the engine has lately done.
type Activity struct {
	Samples []engine.Sample // oldest first
	Jobs    []engine.JobRecord
	Period  time.Duration // to show, up to the last sample
}

// A timeline is a body of gauges, one above the other. Its x is in seconds.
type timeline struct {
	Activity
	start  time.Time
	gauges []gauge
}

type gauge struct {
	label   string
	percent bool // or else bytes
	traces  []trace
}

type trace struct {
	label string
	ink   Ink
	value func(engine.Sample) engine.Reading
	plain bool // a limit, with no shade under it
}

// Engine returns the engine's memory and CPU use, for where there is no card.
func (a Activity) Engine() *Figure {
	memory := func(s engine.Sample) engine.Reading {
		return engine.Reading{Value: float64(s.EngineMemory), Known: true}
	}
	return a.figure("Engine memory and CPU use",
		gauge{label: "Engine memory", traces: []trace{{label: "Engine memory", ink: Long, value: memory}}},
		gauge{label: "CPU use", percent: true, traces: []trace{
			{label: "Warpdesk's share of all cores", ink: Rise, value: func(s engine.Sample) engine.Reading { return s.CPUUse }},
		}})
}

// Card returns the memory and utilisation of the card that pick finds in each
// sample. Warpdesk's memory also gets a pane to itself, since beside a large
// card's total it can be too small to see.
func (a Activity) Card(name string, pick func(engine.Sample) engine.Card) *Figure {
	own := trace{label: "Warpdesk", ink: Long, value: func(s engine.Sample) engine.Reading { return pick(s).Own }}
	return a.figure("GPU memory and utilisation of "+name,
		gauge{label: "GPU memory", traces: []trace{
			own,
			{label: "Other processes", ink: lineInk(0), value: func(s engine.Sample) engine.Reading { return pick(s).Others }},
			{label: "Total", ink: Muted, plain: true, value: func(s engine.Sample) engine.Reading { return pick(s).Total }},
		}},
		gauge{label: "Own memory", traces: []trace{own}},
		gauge{label: "Utilisation", percent: true, traces: []trace{
			{label: "GPU utilisation", ink: Rise, value: func(s engine.Sample) engine.Reading { return pick(s).Utilisation }},
		}})
}

func (a Activity) figure(title string, gauges ...gauge) *Figure {
	if len(a.Samples) == 0 {
		return Message("Taking the first reading…")
	}
	t := &timeline{Activity: a, start: a.Samples[len(a.Samples)-1].Time.Add(-a.Period), gauges: gauges}
	return &Figure{Title: title, body: t, x: whole(int(a.Period.Seconds()), 10)}
}

func (t *timeline) x(at time.Time) float64 { return at.Sub(t.start).Seconds() }

// after returns the index of the first sample from x on, or else the last.
func (t *timeline) after(x float64) int {
	i, _ := slices.BinarySearchFunc(t.Samples, t.start.Add(time.Duration(x*float64(time.Second))),
		func(s engine.Sample, at time.Time) int { return s.Time.Compare(at) })
	return min(i, len(t.Samples)-1)
}

func (t *timeline) draw(p *pen, view frame) (frames []frame) {
	height := (view.Size().Y - underAxisRoom - jobLane) / vg.Length(len(t.gauges))
	area := rect(view.Min.X+leftAxisRoom, view.Max.Y-height, view.Max.X-margin, view.Max.Y-legendRoom-2)
	if area.Size().X < leftAxisRoom || area.Size().Y < 2*labelRoom {
		return nil
	}
	samples := t.Samples[max(0, t.after(view.x.lo)-1) : t.after(view.x.hi)+1]
	for i, g := range t.gauges {
		last := i == len(t.gauges)-1
		y := g.axis(samples, area.Size().Y)
		if last { // the jobs run in a lane of their own, under the zero line
			y.lo = -y.hi * float64(jobLane/area.Size().Y)
			area.Min.Y -= jobLane
		}
		plt := p.newPlot(t.clock(view.x, area.Size().X, last), y)
		add(plt, jobMarks{t, p, last})
		var entries []entry
		known := false
		for _, tr := range slices.Backward(g.traces) { // the first on top
			style := plotter.Line{LineStyle: p.lineStyle(tr.ink, 1.5)}
			if !tr.plain {
				style.FillColor = p.tint(tr.ink, 48)
			}
			for _, run := range t.runs(samples, tr) {
				add(plt, aboveZero{run, style})
				known = true
			}
			entries = append(entries, entry{tr.label + "  " + g.text(tr.value(t.Samples[len(t.Samples)-1])), []plot.Thumbnailer{&style}})
		}
		frames = append(frames, p.drawPlot(plt, area))
		slices.Reverse(entries)
		if last {
			entries = append(entries, entry{"Jobs", []plot.Thumbnailer{&plotter.Line{LineStyle: p.lineStyle(jobInk, 6)}}})
		}
		p.legendAbove(area, entries)
		if !known {
			p.centred(area, "n/a: there is no such reading for this device")
		}
		area = area.Add(vg.Point{Y: -height})
	}
	return frames
}

// runs splits a trace where its readings are unknown, so that a gap shows as one.
func (t *timeline) runs(samples []engine.Sample, tr trace) (runs []plotter.XYs) {
	broken := true
	for _, s := range samples {
		r := tr.value(s)
		if r.Known && broken {
			runs = append(runs, nil)
		}
		if broken = !r.Known; r.Known {
			runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY{X: t.x(s.Time), Y: r.Value})
		}
	}
	return runs
}

// axis runs from 0 to above the largest reading, with ticks in a round unit.
func (g *gauge) axis(samples []engine.Sample, height vg.Length) axis {
	n := max(2, int(height/32))
	if g.percent {
		return axis{label: g.label, hi: 1.06, ticks: valueTicks(0, 1, n, true)}
	}
	most := float64(1 << 20)
	for _, tr := range g.traces {
		for _, s := range samples {
			if r := tr.value(s); r.Known {
				most = max(most, r.Value)
			}
		}
	}
	unit, name := float64(1<<20), " (MiB)"
	if most >= 1<<30 {
		unit, name = 1<<30, " (GiB)"
	}
	step := roundStep(most / unit / float64(n))
	top := math.Ceil(most/unit/step) * step
	a := axis{label: g.label + name, hi: 1.06 * top * unit, ticks: valueTicks(0, top+step/100, n+1, false)}
	for i := range a.ticks {
		a.ticks[i].Value *= unit
	}
	a.label = fit(labelFont, a.label, height+legendRoom)
	return a
}

func (g *gauge) text(r engine.Reading) string {
	if g.percent {
		return format.Share(r)
	}
	return format.Memory(r)
}

// clock returns the time axis. Its ticks keep clear of the ends, where a label
// would make the plot shrink as it passed.
func (t *timeline) clock(view span, width vg.Length, labelled bool) axis {
	const labelWidth = 90
	perLabel := view.width() * float64(labelWidth/width)
	step := calendarSteps[slices.IndexFunc(calendarSteps, func(s calendarStep) bool { return s.every.Seconds() >= perLabel })]
	a := axis{lo: view.lo, hi: view.hi}
	for at := step.next(t.start); t.x(at) < view.hi-perLabel/3; at = step.next(at) {
		tick := plot.Tick{Value: t.x(at), Label: " "} // with no label it would get no grid line
		if labelled {
			tick.Label = at.Local().Format(step.layout)
		}
		if tick.Value > view.lo+perLabel/3 {
			a.ticks = append(a.ticks, tick)
		}
	}
	if labelled {
		a.label = "Local time"
	}
	return a
}

func (t *timeline) read(frames []frame, i int, at vg.Point) Reading {
	f := &frames[i]
	x, y := f.data(at)
	col := t.after(x)
	if col > 0 && x-t.x(t.Samples[col-1].Time) < t.x(t.Samples[col].Time)-x {
		col--
	}
	s := t.Samples[col]
	r := Reading{At: at, Col: col, Heading: s.Time.Local().Format(time.TimeOnly)}
	if y >= 0 {
		r.Level = t.gauges[i].text(engine.Reading{Value: y, Known: true})
	}
	if x < t.x(t.Samples[0].Time)-1 {
		r.Heading = "Before the first reading"
		return r
	}
	for _, g := range t.gauges {
		for _, tr := range g.traces {
			if v := (Value{tr.label, g.text(tr.value(s)), tr.ink}); !slices.Contains(r.Values, v) {
				r.Values = append(r.Values, v)
			}
		}
	}
	r.Values = append(r.Values, t.jobsNear(x, 3*f.x.width()/float64(f.Size().X))...)
	return r
}
