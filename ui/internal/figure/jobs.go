package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/format"
)

const (
	jobLane vg.Length = 20
	jobInk            = firstLine + 1
)

// jobMarks is a plotter that shades the time of each job, and in the lane on
// the time axis draws it as a bar with its name.
type jobMarks struct {
	timeline *timeline
	pen      *pen
	lane     bool
}

func (m jobMarks) Plot(c draw.Canvas, plt *plot.Plot) {
	const leastWidth = 3
	p, f := m.pen, frame{Rectangle: c.Rectangle, x: span{lo: plt.X.Min, hi: plt.X.Max}}
	for i, job := range m.timeline.Jobs {
		from, to := m.timeline.during(job)
		band, ok := f.clip(rect(min(f.px(from), f.px(to)-leastWidth), f.Min.Y, f.px(to), f.Max.Y))
		if !ok {
			continue
		}
		p.SetColor(p.tint(jobInk, 22))
		p.fillRect(band)
		if m.lane {
			bar := rect(band.Min.X, f.Min.Y+2, band.Max.X, f.Min.Y+jobLane-4)
			p.box(inkOf(job), bar)
			// The name goes in the part of the bar that no later job will cover.
			for _, later := range m.timeline.Jobs[i+1:] {
				if from, to := m.timeline.during(later); f.px(from) < bar.Max.X {
					bar.Min.X = max(bar.Min.X, f.px(to))
				}
			}
			name := format.Job(job)
			if labelFont.Width(name) > bar.Size().X-2*tickGap {
				name = job.Name
			}
			if labelFont.Width(name) <= bar.Size().X-tickGap {
				p.text(Paper, labelFont, bar.Min.Add(bar.Size().Scale(0.5)), draw.XCenter, name)
			}
		}
	}
}

func inkOf(job engine.JobRecord) Ink {
	switch {
	case format.Failed(job):
		return Fall
	case len(job.Usage.Warnings) > 0:
		return lineInk(0)
	}
	return jobInk
}

// during returns a job's stretch of x. One that has not ended lasts until now.
func (t *timeline) during(job engine.JobRecord) (from, to float64) {
	if job.End.IsZero() {
		return t.x(job.Start), t.Period.Seconds()
	}
	return t.x(job.Start), t.x(job.End)
}

// jobsNear describes the latest few jobs that come within some seconds of x.
func (t *timeline) jobsNear(x, within float64) (values []Value) {
	const most = 4
	for _, job := range t.Jobs {
		if from, to := t.during(job); from-within <= x && x <= to+within {
			values = append(values, Value{format.Job(job), format.Outcome(job), inkOf(job)})
		}
	}
	return values[max(0, len(values)-most):]
}

// aboveZero is a line whose shade stops at zero, and so spares the jobs' lane.
type aboveZero struct {
	points plotter.XYs
	style  plotter.Line
}

func (a aboveZero) Plot(c draw.Canvas, plt *plot.Plot) {
	upper := *plt
	c.Min.Y, upper.Y.Min = c.Y(plt.Y.Norm(0)), 0
	a.style.XYs = a.points
	a.style.Plot(c, &upper)
}
