package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

// A choice is a button of a question. Its action may be nil.
type choice struct {
	label  string
	action func()
}

// ask shows a message with a button for each choice. The last is the one to
// recommend.
func (s *shell) ask(title, message string, choices ...choice) {
	const width = 480
	text := widget.NewLabel(message)
	text.Wrapping = fyne.TextWrapWord
	text.Resize(fyne.NewSize(width, 1)) // so that it knows its wrapped height
	d := dialog.NewCustomWithoutButtons(title, widgets.Wide(width, text), s.window)
	buttons := make([]fyne.CanvasObject, len(choices))
	for i, c := range choices {
		button := widget.NewButton(c.label, func() {
			d.Hide()
			if c.action != nil {
				c.action()
			}
		})
		if i == len(choices)-1 {
			button.Importance = widget.HighImportance
		}
		buttons[i] = widgets.Wide(100, button)
	}
	d.SetButtons(buttons)
	s.present(d)
}

// present shows a dialog, which Escape closes.
func (s *shell) present(d dialog.Dialog) {
	s.dialogs = append(s.dialogs, d)
	d.SetOnClosed(func() { s.dialogs = slices.DeleteFunc(s.dialogs, func(open dialog.Dialog) bool { return open == d }) })
	d.Show()
}

func (s *shell) complain(title string, err error) { s.ask(title, err.Error(), choice{label: "OK"}) }

// menuButton returns a flat button that drops down a menu.
func (s *shell) menuButton(label string, icon fyne.Resource, menu func() *fyne.Menu) *widget.Button {
	button := widgets.IconButton(label, icon, nil)
	button.OnTapped = func() {
		widget.ShowPopUpMenuAtRelativePosition(menu(), s.window.Canvas(), fyne.NewPos(0, button.Size().Height), button)
	}
	return button
}
