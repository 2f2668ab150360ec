package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/ui/internal/look"
)

// SparklineLength is how many samples a Sparkline shows.
const SparklineLength = 40

// A Sparkline draws the latest samples of an amount, from zero to their peak.
type Sparkline struct {
	widget.BaseWidget
	samples [SparklineLength]float64 // oldest first
}

// NewSparkline returns a flat sparkline.
func NewSparkline() *Sparkline {
	s := &Sparkline{}
	s.ExtendBaseWidget(s)
	return s
}

// Set shows at most SparklineLength samples, oldest first. An unchanged picture
// is not redrawn, so that an idle window stays idle.
func (s *Sparkline) Set(samples []float64) {
	old := s.samples
	clear(s.samples[:])
	copy(s.samples[len(old)-len(samples):], samples)
	if s.samples != old {
		s.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Sparkline) CreateRenderer() fyne.WidgetRenderer {
	const barWidth, height = 2, 14
	r := &renderer{minSize: fixed(barWidth*float32(len(s.samples)), height)}
	for range s.samples {
		r.objects = append(r.objects, &canvas.Rectangle{})
	}
	r.layout = func(size fyne.Size) {
		peak := max(1, slices.Max(s.samples[:]))
		for i, v := range s.samples {
			bar, h := r.objects[i].(*canvas.Rectangle), max(1, float32(v/peak)*height)
			bar.FillColor = theme.Color(theme.ColorNamePrimary)
			place(bar, barWidth*float32(i), (size.Height+height)/2-h, barWidth, h)
		}
	}
	r.refresh = func() {
		r.layout(s.Size())
		canvas.Refresh(s)
	}
	return r
}

// A Tile is a headline figure and its name.
type Tile struct {
	Label, Value string
	Color        fyne.ThemeColorName
}

// Tiles is a row of figures, spread over its width.
type Tiles struct {
	widget.BaseWidget
	Items []Tile
}

// NewTiles returns an empty row. Call Refresh after setting its Items.
func NewTiles() *Tiles {
	t := &Tiles{}
	t.ExtendBaseWidget(t)
	return t
}

// CreateRenderer implements fyne.Widget.
func (t *Tiles) CreateRenderer() fyne.WidgetRenderer {
	const gap, labelHeight, valueHeight = 8, 15, 20
	var widths []float32
	var total float32
	r := &renderer{minSize: func() fyne.Size { return fyne.NewSize(total, labelHeight+valueHeight) }}
	r.layout = func(size fyne.Size) {
		var x float32
		for i, width := range widths {
			place(r.objects[2*i], x, 0, width, labelHeight)
			place(r.objects[2*i+1], x, labelHeight, width, valueHeight)
			x += width + max(0, size.Width-total)/float32(len(widths))
		}
	}
	r.refresh = func() {
		r.objects, widths, total = nil, nil, 0
		for _, item := range t.Items {
			label := &canvas.Text{Text: item.Label, Color: theme.Color(look.Muted), TextSize: theme.CaptionTextSize()}
			value := &canvas.Text{Text: item.Value, Color: theme.Color(item.Color), TextSize: theme.TextSubHeadingSize()}
			value.TextStyle.Bold = true
			width := max(label.MinSize().Width, value.MinSize().Width) + gap
			r.objects, widths, total = append(r.objects, label, value), append(widths, width), total+width
		}
		r.layout(t.Size())
		canvas.Refresh(t)
	}
	r.refresh()
	return r
}
