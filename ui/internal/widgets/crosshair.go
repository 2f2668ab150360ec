package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/warpdesk/warpdesk/ui/internal/figure"
	"github.com/warpdesk/warpdesk/ui/internal/look"
)

// A crosshair is two lines, the level on the value axis, and a card of values.
// It is made of its own objects so that moving it repaints no chart.
type crosshair struct {
	root           *fyne.Container
	across, down   canvas.Rectangle
	tag, card      canvas.Rectangle
	level, heading canvas.Text
	rows           []*cardRow
}

type cardRow struct{ label, value canvas.Text }

const (
	cardText    = 11
	cardLine    = 15
	cardPadding = 7
	cardOffset  = 16 // from the pointer
)

func newCrosshair() *crosshair {
	c := &crosshair{}
	c.heading.TextStyle.Bold = true
	c.card.StrokeWidth, c.card.CornerRadius, c.tag.CornerRadius = 1, 4, 2
	c.root = container.NewWithoutLayout(&c.across, &c.down, &c.tag, &c.level, &c.card, &c.heading)
	c.root.Hide()
	return c
}

// write sets a text and returns its width.
func write(t *canvas.Text, text string, ink figure.Ink) float32 {
	if color := look.Palette()[ink]; t.Text != text || t.Color != color {
		t.Text, t.Color, t.TextSize = text, color, cardText
		t.Refresh()
	}
	t.Resize(t.MinSize())
	return t.Size().Width
}

func (c *crosshair) show(r figure.Reading, chart fyne.Size) {
	x, y := float32(r.At.X), chart.Height-float32(r.At.Y)
	left, top := float32(r.Area.Min.X), chart.Height-float32(r.Area.Max.Y)
	line := look.Palette()[figure.Muted]
	c.tag.FillColor = line
	line.A = 170
	c.across.FillColor, c.down.FillColor = line, line
	place(&c.across, left, y, float32(r.Area.Size().X), 1)
	place(&c.down, x-0.5, top, 1, float32(r.Area.Size().Y))

	width := write(&c.level, r.Level, figure.Paper) + 6
	c.tag.Hidden = r.Level == ""
	place(&c.tag, max(0, left-width), y-8, width, 16)
	c.level.Move(c.tag.Position().AddXY(3, 0))

	c.showCard(r, fyne.NewPos(x, y), chart)
	SetVisible(c.root, true)
}

func (c *crosshair) showCard(r figure.Reading, pointer fyne.Position, chart fyne.Size) {
	values := r.Values[:min(len(r.Values), max(0, int((chart.Height-2*cardPadding)/cardLine)-1))]
	for len(c.rows) < len(values) {
		row := &cardRow{}
		c.rows = append(c.rows, row)
		c.root.Objects = append(c.root.Objects, &row.label, &row.value)
	}
	width := write(&c.heading, r.Heading, figure.Text)
	for i, row := range c.rows {
		var v figure.Value
		if i < len(values) {
			v = values[i]
		}
		width = max(width, write(&row.label, v.Label, figure.Muted)+12+write(&row.value, v.Text, v.Ink))
	}

	size := fyne.NewSize(width+2*cardPadding, cardLine*float32(1+len(values))+2*cardPadding)
	at := pointer.AddXY(cardOffset, cardOffset)
	if at.X+size.Width > chart.Width {
		at.X = max(0, pointer.X-cardOffset-size.Width)
	}
	at.Y = max(0, min(at.Y, chart.Height-size.Height))
	c.card.FillColor, c.card.StrokeColor = theme.Color(theme.ColorNameMenuBackground), theme.Color(theme.ColorNameInputBorder)
	place(&c.card, at.X, at.Y, size.Width, size.Height)

	at = at.AddXY(cardPadding, cardPadding)
	c.heading.Move(at)
	for _, row := range c.rows {
		at.Y += cardLine
		row.label.Move(at)
		row.value.Move(at.AddXY(width-row.value.Size().Width, 0))
	}
}
