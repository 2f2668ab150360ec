package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The room that a plot's axes take outside its data, in points.
const (
	tickLabelRoom = 40
	leftAxisRoom  = margin + labelRoom + tickLabelRoom
	underAxisRoom = 2*labelRoom + 4
	legendRoom    = 22
)

// An axis describes one side of a plot.
type axis struct {
	label  string
	lo, hi float64
	ticks  []plot.Tick
}

func (p *pen) textStyle(ink Ink, style text.Style) text.Style {
	style.Color, style.Font, style.Handler = p.palette[ink], labelFont.Font, text.Plain{Fonts: fonts}
	return style
}

func (p *pen) lineStyle(ink Ink, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: p.palette[ink], Width: width}
}

// newPlot returns a plot with a grid, in the look of the other charts.
func (p *pen) newPlot(x, y axis) *plot.Plot {
	plt := plot.New()
	plt.BackgroundColor = nil
	for a, from := range map[*plot.Axis]axis{&plt.X: x, &plt.Y: y} {
		a.Min, a.Max, a.Label.Text, a.Tick.Marker = from.lo, from.hi, from.label, plot.ConstantTicks(from.ticks)
		a.Label.TextStyle, a.Tick.Label = p.textStyle(Text, a.Label.TextStyle), p.textStyle(Muted, a.Tick.Label)
		a.LineStyle, a.Tick.LineStyle = p.lineStyle(Grid, 1), p.lineStyle(Grid, 1)
		a.Padding, a.Tick.Length = 0, 4
	}
	plt.X.Label.Padding = 4
	// The labels of plots that are stacked line up, whatever their ticks' widths.
	plt.Y.Label.Padding = max(2, tickLabelRoom-tickGap-widest(y.ticks))
	add(plt, &plotter.Grid{Vertical: p.lineStyle(Grid, 1), Horizontal: p.lineStyle(Grid, 1)})
	return plt
}

// add hides the plotters' ranges and glyph sizes, which would move the axes.
func add(plt *plot.Plot, plotters ...plot.Plotter) {
	for _, each := range plotters {
		plt.Add(struct{ plot.Plotter }{each})
	}
}

// drawPlot puts a plot's data in area and its axes outside, and returns the
// frame that the data got.
func (p *pen) drawPlot(plt *plot.Plot, area vg.Rectangle) frame {
	c := draw.Canvas{Canvas: p.Canvas, Rectangle: grow(area, leftAxisRoom)}
	data := plt.DataCanvas(c)
	c.Min, c.Max = c.Min.Add(area.Min.Sub(data.Min)), c.Max.Add(area.Max.Sub(data.Max))
	plt.Draw(c)
	area = plt.DataCanvas(c).Rectangle
	p.outline(p.tint(Muted, 70), area, 1)
	return frame{Rectangle: area, x: span{lo: plt.X.Min, hi: plt.X.Max}, y: span{lo: plt.Y.Min, hi: plt.Y.Max}}
}

// An entry is a name in a legend, and what it stands for.
type entry struct {
	label  string
	thumbs []plot.Thumbnailer
}

// legendAbove sets entries in a row above area, where they hide no data. A
// plot's own legend is a column, so each entry gets one to itself.
func (p *pen) legendAbove(area vg.Rectangle, entries []entry) {
	const thumbWidth, gap = 16, 18
	row := draw.Canvas{Canvas: p.Canvas, Rectangle: rect(area.Min.X, area.Max.Y+5, area.Max.X, area.Max.Y+legendRoom)}
	for _, e := range entries {
		label := fit(labelFont, printable(e.label), row.Size().X-thumbWidth)
		if label == "" {
			return
		}
		legend := plot.NewLegend()
		legend.TextStyle, legend.Left, legend.ThumbnailWidth = p.textStyle(Text, legend.TextStyle), true, thumbWidth
		legend.Add(label, e.thumbs...)
		legend.Draw(row)
		row.Min.X += thumbWidth + labelFont.Width(label) + gap
	}
}

// centred writes a remark in the middle of area.
func (p *pen) centred(area vg.Rectangle, remark string) {
	p.text(Muted, labelFont, area.Min.Add(area.Size().Scale(0.5)), draw.XCenter, fit(labelFont, remark, area.Size().X))
}
