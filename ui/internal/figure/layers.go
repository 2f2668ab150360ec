package figure

import (
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/ui/internal/format"
)

// candles is the layer of prices. Bars that share a point of width merge into
// one candle, so that no high or low is lost.
type candles struct {
	bars        *market.Bars
	highs, lows *series
	price       func(float64) string
}

func newCandles(b *market.Bars) *candles {
	return &candles{b, newSeries(b.High), newSeries(b.Low), format.Prices(b.Close)}
}

func (c *candles) extent(first, end int) extent {
	return extent{c.lows.extent(first, end).lo, c.highs.extent(first, end).hi}
}

func (c *candles) draw(p *pen, f *frame) {
	// A whole number of points on each side keeps the wick in the middle.
	half := 0.5 + vg.Length(math.Floor(float64(min(f.pitch()*0.33, 14))))
	f.columns(func(from, to int, x vg.Length) {
		opening, closing := c.bars.Open[from], c.bars.Close[to-1]
		p.use(direction(closing - opening))
		part := func(half vg.Length, lo, hi float64) {
			y := f.py(lo)
			if r, ok := f.clip(rect(x-half, y, x+half, max(f.py(hi), y+1))); ok {
				p.fillRect(r)
			}
		}
		e := c.extent(from, to)
		if half > 0.5 {
			part(0.5, e.lo, e.hi)
			part(half, min(opening, closing), max(opening, closing))
		} else {
			part(max(0.5, min(f.pitch()*vg.Length(to-from), 1.5)/2), e.lo, e.hi)
		}
	})
}

func direction(change float64) Ink {
	if change < 0 {
		return Fall
	}
	return Rise
}

func (c *candles) legend() []key { return []key{{c.bars.Symbol, Rise, candleGlyph}} }

func (c *candles) read(dst []Value, i int) []Value {
	b := c.bars
	ink := direction(b.Close[i] - b.Open[i])
	dst = append(dst,
		Value{"Open", c.price(b.Open[i]), ink}, Value{"High", c.price(b.High[i]), ink},
		Value{"Low", c.price(b.Low[i]), ink}, Value{"Close", c.price(b.Close[i]), ink})
	if v := b.Volume[i]; v == math.Trunc(v) {
		dst = append(dst, Value{"Volume", format.Fixed(v, 0), Text})
	} else if finite(v) {
		dst = append(dst, Value{"Volume", format.Number(v), Text})
	}
	return dst
}

// line is a layer that joins a value on each bar, and breaks where there is
// none.
type line struct {
	*series
	label  string
	ink    Ink
	format func(float64) string
	shaded bool // between the line and zero
	quiet  bool // another layer reads out the same value
}

func newLine(label string, ink Ink, values []float64, format func(float64) string) *line {
	return &line{series: newSeries(values), label: label, ink: ink, format: format}
}

func (l *line) extent(first, end int) extent {
	e := l.series.extent(first, end)
	if l.shaded {
		return e.join(extent{0, 0})
	}
	return e
}

func (l *line) draw(p *pen, f *frame) {
	var run, edge []vg.Point // edge is the side of run that is farther from zero
	flush := func() {
		l.drawRun(p, f, run, edge)
		run, edge = run[:0], edge[:0]
	}
	place := func(x vg.Length, v float64) vg.Point {
		// Only a bar beyond the edge can be this far out.
		return vg.Point{X: x, Y: clamp(f.py(v), f.Min.Y-1e5, f.Max.Y+1e5)}
	}
	f.columns(func(from, to int, x vg.Length) {
		e := l.series.extent(from, to)
		if e.empty() {
			flush()
			return
		}
		a, b := place(x, e.lo), place(x, e.hi)
		if l.shaded && -e.lo > e.hi {
			edge = append(edge, a)
		} else if l.shaded {
			edge = append(edge, b)
		}
		if l.values[from] > l.values[to-1] {
			a, b = b, a
		}
		if run = append(run, a); a != b {
			run = append(run, b)
		}
	})
	flush()
}

func (l *line) drawRun(p *pen, f *frame, run, edge []vg.Point) {
	if len(run) == 0 {
		return
	}
	if len(run) == 1 { // a value between two gaps still shows
		if dot, ok := f.clip(grow(vg.Rectangle{Min: run[0], Max: run[0]}, 1)); ok {
			p.box(l.ink, dot)
		}
		return
	}
	c := p.within(f)
	if l.shaded {
		zero := f.py(0)
		edge = append(edge, vg.Point{X: edge[len(edge)-1].X, Y: zero}, vg.Point{X: edge[0].X, Y: zero})
		p.SetColor(p.tint(l.ink, 60))
		p.fill(c.ClipPolygonXY(edge)...)
	}
	for _, part := range c.ClipLinesXY(run) {
		p.stroke(l.ink, 1.3, part...)
	}
}

func (l *line) legend() []key { return []key{{l.label, l.ink, lineGlyph}} }

func (l *line) read(dst []Value, i int) []Value {
	if l.quiet {
		return dst
	}
	return append(dst, Value{l.label, l.format(l.values[i]), l.ink})
}
