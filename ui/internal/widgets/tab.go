package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/ui/internal/look"
)

// A Tab is one of several choices, marked with a bar while it is the chosen
// one. With an icon it suits the rail, and without one a row above a table.
type Tab struct {
	widget.BaseWidget
	title    string
	icon     fyne.Resource
	chosen   bool
	onTapped func()
}

// NewTab returns a tab. The icon may be nil.
func NewTab(title string, icon fyne.Resource, onTapped func()) *Tab {
	t := &Tab{title: title, icon: icon, onTapped: onTapped}
	t.ExtendBaseWidget(t)
	return t
}

// Set changes the title and the mark.
func (t *Tab) Set(title string, chosen bool) {
	if t.title != title || t.chosen != chosen {
		t.title, t.chosen = title, chosen
		t.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (t *Tab) Tapped(*fyne.PointEvent) { t.onTapped() }

// Cursor implements desktop.Cursorable.
func (t *Tab) Cursor() desktop.Cursor { return desktop.PointerCursor }

// CreateRenderer implements fyne.Widget.
func (t *Tab) CreateRenderer() fyne.WidgetRenderer {
	const iconSide, railWidth, railHeight = 22, 82, 56
	text, bar, icon := &canvas.Text{Alignment: fyne.TextAlignCenter}, &canvas.Rectangle{}, widget.NewIcon(nil)
	r := &renderer{objects: []fyne.CanvasObject{text, bar}}
	if t.icon == nil {
		r.minSize = func() fyne.Size { return fyne.NewSize(text.MinSize().Width+18, 26) }
		r.layout = func(size fyne.Size) {
			text.Resize(size)
			place(bar, 4, size.Height-2, size.Width-8, 2)
		}
	} else {
		r.objects, r.minSize = append(r.objects, icon), fixed(railWidth, railHeight)
		r.layout = func(size fyne.Size) {
			place(icon, (size.Width-iconSide)/2, 8, iconSide, iconSide)
			place(text, 0, 8+iconSide, size.Width, 20)
			place(bar, 0, 6, 3, size.Height-12)
		}
	}
	r.refresh = func() {
		ink := look.Muted
		if t.chosen {
			ink = theme.ColorNameForeground
		}
		text.Text, text.Color, text.TextSize = t.title, theme.Color(ink), theme.TextSize()
		bar.FillColor, bar.Hidden = theme.Color(theme.ColorNamePrimary), !t.chosen
		if t.icon != nil {
			icon.SetResource(theme.NewColoredResource(t.icon, ink))
		}
		text.Refresh()
		bar.Refresh()
	}
	r.refresh()
	return r
}
