package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/ui/internal/look"
)

// Tight is the gap of a Column of texts that read as lines of one list. It
// takes back most of their padding.
const Tight = -8

// A Fact is a value and its name.
type Fact struct {
	Label, Value string
	Color        fyne.ThemeColorName // "" for the usual one
}

// Facts is a list of names beside their values, which wrap.
type Facts struct {
	widget.BaseWidget
	rows           *fyne.Container
	labels, values []*Text
}

// NewFacts returns an empty list.
func NewFacts() *Facts {
	f := &Facts{rows: Column(Tight)}
	f.ExtendBaseWidget(f)
	return f
}

// Set replaces the list, and redraws only the rows that differ.
func (f *Facts) Set(facts []Fact) {
	const labelWidth = 128
	for len(f.labels) < len(facts) {
		label, value := NewLine(look.Muted), NewText("", theme.ColorNameForeground)
		value.Wrapping = fyne.TextWrapWord
		f.labels, f.values = append(f.labels, label), append(f.values, value)
		f.rows.Add(container.NewBorder(nil, nil, Wide(labelWidth, container.NewVBox(label)), nil, value))
	}
	for i, row := range f.rows.Objects {
		if SetVisible(row, i < len(facts)); i < len(facts) {
			color := facts[i].Color
			if color == "" {
				color = theme.ColorNameForeground
			}
			f.labels[i].Set(facts[i].Label)
			f.values[i].SetColored(facts[i].Value, color)
		}
	}
}

// Value returns the text beside a label, or "".
func (f *Facts) Value(label string) string {
	for i, row := range f.rows.Objects {
		if row.Visible() && f.labels[i].String() == label {
			return f.values[i].String()
		}
	}
	return ""
}

// CreateRenderer implements fyne.Widget.
func (f *Facts) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(f.rows) }

// Marked puts an icon in a colour on the left of content's first line.
func Marked(icon fyne.Resource, color fyne.ThemeColorName, content fyne.CanvasObject) *fyne.Container {
	mark := container.NewVBox(Inset(0, 5, widget.NewIcon(theme.NewColoredResource(icon, color))))
	return container.NewBorder(nil, nil, Wide(theme.IconInlineSize(), mark), nil, content)
}
