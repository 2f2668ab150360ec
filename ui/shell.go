package ui

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/jobs"
	"github.com/warpdesk/warpdesk/ui/internal/look"
	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

// shell is the window, and what its pages share.
type shell struct {
	app    fyne.App
	window fyne.Window
	engine *engine.Engine
	jobs   *jobs.Runner
	status *statusBar

	machine
	watcher sync.WaitGroup

	dialogs      []dialog.Dialog // those open, the top one last
	exportFolder string          // of the last export

	pages       []*page
	strategy    *strategyPage
	diagnostics *diagnosticsPage
	settings    *settingsPage
}

// A page is an entry of the rail. Listing one in newShell also gives it a menu
// item and a shortcut.
type page struct {
	title   string
	icon    fyne.Resource
	content fyne.CanvasObject
	onShown func() // may be nil
	tab     *widgets.Tab
}

// newShell builds the window. Post queues a call for the UI thread.
func newShell(ctx context.Context, app fyne.App, c Config, stateDir string, post func(func())) *shell {
	app.Settings().SetTheme(look.New(c.Settings.Theme))
	s := &shell{
		app:    app,
		window: app.NewWindow("Warpdesk"),
		engine: engine.New(engineOptions(c.Settings, stateDir)),
		jobs:   jobs.NewRunner(ctx, post),
	}
	s.speeds = map[string]*engine.Speeds{}
	s.status = newStatusBar(s.jobs)
	s.strategy = newStrategyPage(s)
	s.diagnostics = newDiagnosticsPage(s)
	s.settings = newSettingsPage(s, c, stateDir)
	s.pages = []*page{
		{title: "Strategy", icon: strategyIcon, content: s.strategy.content},
		{title: "Diagnostics", icon: diagnosticsIcon, content: s.diagnostics.content, onShown: func() {
			s.diagnostics.refresh()
			s.survey()
		}},
		{title: "Settings", icon: theme.SettingsIcon(), content: s.settings.content, onShown: s.survey},
	}

	rail, stack := widgets.Column(0), container.NewStack()
	for _, p := range s.pages {
		p.tab = widgets.NewTab(p.title, p.icon, func() { s.show(p.content) })
		rail.Add(p.tab)
		stack.Add(p.content)
	}
	s.show(s.strategy.content)
	if c.SettingsErr != nil {
		s.show(s.settings.content)
	}

	s.window.SetPadded(false)
	s.window.SetContent(container.NewBorder(nil, s.status.content, widgets.On(look.Rail, rail), nil, stack))
	s.window.SetMainMenu(s.menu())
	s.window.Canvas().SetOnTypedKey(s.onKey)
	s.window.SetOnDropped(s.onDropped)
	s.window.SetCloseIntercept(s.quit)
	s.window.SetMaster()
	s.window.Resize(fyne.NewSize(1280, 720))

	s.watcher.Go(func() { s.watch(ctx, post) })
	s.survey()
	s.strategy.start(c.Open)
	return s
}

// show turns to the page that has some content.
func (s *shell) show(content fyne.CanvasObject) {
	for _, p := range s.pages {
		p.tab.Set(p.title, p.content == content)
		widgets.SetVisible(p.content, p.content == content)
		if p.content == content && p.onShown != nil {
			p.onShown()
		}
	}
}

// onKey makes Escape step back: out of a dialog, or from a set to its sweep.
func (s *shell) onKey(key *fyne.KeyEvent) {
	switch {
	case key.Name != fyne.KeyEscape:
	case len(s.dialogs) > 0:
		s.dialogs[len(s.dialogs)-1].Hide()
	default:
		s.strategy.results.showSweep()
	}
}

func (s *shell) onDropped(_ fyne.Position, uris []fyne.URI) {
	paths := make([]string, len(uris))
	for i, uri := range uris {
		paths[i] = uri.Path()
	}
	s.show(s.strategy.content)
	s.strategy.open(paths)
}

func (s *shell) quit() { s.strategy.document.release(s.window.Close) }

// stop waits for the jobs, whose context must have ended, and frees the device.
func (s *shell) stop() error {
	s.jobs.Wait()
	s.watcher.Wait()
	return s.engine.Close()
}

var strategyIcon = fyne.NewStaticResource("strategy.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24">`+
	`<path d="M4 8h1.5v3H7v8H5.5v3H4v-3H2.5v-8H4zM11.25 6h1.5v2h1.5v6h-1.5v4h-1.5v-4h-1.5V8h1.5zM18.5 2H20v2h1.5v8H20v3h-1.5v-3H17V4h1.5z"/></svg>`))
