package ui

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

// zoomStep is the factor of one press of Zoom in.
const zoomStep = 1.5

// menu holds every shortcut, since only a menu's work while an entry has the
// focus.
func (s *shell) menu() *fyne.MainMenu {
	const ctrl, ctrlShift = fyne.KeyModifierShortcutDefault, fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift
	item := func(label string, modifier fyne.KeyModifier, key fyne.KeyName, action func()) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Action: action, Shortcut: &desktop.CustomShortcut{KeyName: key, Modifier: modifier}}
	}
	p := s.strategy
	// on turns to the Strategy page first, and does nothing behind a dialog.
	on := func(action func()) func() {
		return func() {
			if len(s.dialogs) == 0 {
				s.show(p.content)
				action()
			}
		}
	}
	// onChart acts on the chart of the Diagnostics page if that shows, or else on
	// the Strategy page's.
	onChart := func(action func(chart *widgets.Chart, export func(ext string))) func() {
		return func() {
			if d := s.diagnostics; d.content.Visible() && len(s.dialogs) == 0 {
				action(d.chart, d.export)
			} else {
				on(func() { action(p.results.chart, p.results.export) })()
			}
		}
	}
	exportAs := func(ext string) func() { return onChart(func(_ *widgets.Chart, export func(string)) { export(ext) }) }
	zoom := func(factor float64) func() { return onChart(func(c *widgets.Chart, _ func(string)) { c.Zoom(factor) }) }
	line := fyne.NewMenuItemSeparator

	examples := &fyne.MenuItem{Label: "Examples", ChildMenu: p.document.examples()}
	quit := item("Quit", ctrl, fyne.KeyQ, s.quit)
	quit.IsQuit = true

	var view []*fyne.MenuItem
	for i, page := range s.pages {
		view = append(view, item(page.title, ctrl, fyne.KeyName(strconv.Itoa(i+1)), func() { s.show(page.content) }))
	}
	return fyne.NewMainMenu(
		fyne.NewMenu("File",
			item("Open prices…", ctrl, fyne.KeyO, on(p.prices.browse)),
			fyne.NewMenuItem("Use demo prices", on(p.prices.useDemo)),
			line(),
			item("New strategy", ctrl, fyne.KeyN, on(p.document.startNew)),
			item("Open strategy…", ctrlShift, fyne.KeyO, on(p.document.browse)),
			examples,
			item("Save strategy", ctrl, fyne.KeyS, on(func() { p.document.save(nil) })),
			item("Save strategy as…", ctrlShift, fyne.KeyS, on(func() { p.document.saveAs(nil) })),
			line(),
			item("Export chart as PNG…", ctrl, fyne.KeyE, exportAs(".png")),
			item("Export chart as SVG…", ctrlShift, fyne.KeyE, exportAs(".svg")),
			line(),
			quit),
		fyne.NewMenu("Run",
			item("Backtest", ctrl, fyne.KeyB, on(p.backtest)),
			item("Sweep", ctrl, fyne.KeyR, on(p.sweep)),
			item("Cancel", ctrl, fyne.KeyPeriod, s.jobs.Cancel)),
		fyne.NewMenu("View", append(view,
			line(),
			item("Zoom in", ctrl, fyne.KeyEqual, zoom(zoomStep)),
			item("Zoom out", ctrl, fyne.KeyMinus, zoom(1/zoomStep)),
			item("Reset zoom", ctrl, fyne.Key0, onChart(func(c *widgets.Chart, _ func(string)) { c.Reset() })),
			fyne.NewMenuItem("Back to sweep (Esc)", on(p.results.showSweep)))...),
		fyne.NewMenu("Help",
			item("Function reference", ctrl, fyne.KeyF, on(s.showReference))),
	)
}
