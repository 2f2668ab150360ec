package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/ui/internal/format"
	"github.com/warpdesk/warpdesk/ui/internal/jobs"
	"github.com/warpdesk/warpdesk/ui/internal/look"
	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

// The demo is about ten years of daily bars.
const demoSeed, demoSymbols, demoBars = 1, 5, 2520

// pricesPanel opens price files, and picks the symbols and dates to use.
type pricesPanel struct {
	content fyne.CanvasObject
	shell   *shell
	events  pricesEvents
	data    *market.Data // nil until the first has loaded
	folder  string       // where to browse next

	path             *widgets.Field
	summary, repairs *widgets.Text
	foldRepairs      *widget.Button
	problem          *widgets.Text
	symbol           *widget.Select
	from, to         *widgets.Field
	rangeProblem     *widgets.Text
}

type pricesEvents struct {
	typed  func(paths []string) // the user entered a path
	loaded func()               // there is new data
	edited func()               // the dates are being changed
	chosen func()               // the symbol or the dates are settled
}

func newPricesPanel(s *shell, events pricesEvents) *pricesPanel {
	p := &pricesPanel{
		shell: s, events: events,
		summary:      widgets.NewNote("", look.Muted),
		repairs:      widgets.NewNote("", theme.ColorNameWarning),
		problem:      widgets.NewNote("", theme.ColorNameError),
		rangeProblem: widgets.NewNote("", theme.ColorNameError),
		symbol:       &widget.Select{PlaceHolder: "Symbol"},
	}
	p.path = widgets.NewField("Type a path, or drop a file or folder", nil, func() {
		if path := typedPath(p.path.Text()); path != "" {
			events.typed([]string{path})
		}
	})
	onDates := func() {
		p.dates()
		events.edited()
	}
	p.from = widgets.NewField("From", onDates, events.chosen)
	p.to = widgets.NewField("To", onDates, events.chosen)
	p.foldRepairs = widgets.IconButton("", theme.WarningIcon(), func() { p.showRepairs(!p.repairs.Visible()) })
	p.foldRepairs.Hide()
	p.content = widgets.Column(2,
		widgets.Heading("Prices", p.foldRepairs, widgets.IconButton("Open…", theme.FolderOpenIcon(), p.browse)),
		p.path, p.problem, p.summary, p.repairs,
		container.NewBorder(nil, nil, nil, container.NewHBox(widgets.Wide(90, p.from), widgets.Wide(90, p.to)), p.symbol),
		p.rangeProblem)
	return p
}

func (p *pricesPanel) browse() {
	p.shell.choose(pick{title: "Open a price file or a folder of them", start: p.folder, folders: true,
		done: func(path string) { p.events.typed([]string{path}) }})
}

func (p *pricesPanel) useDemo() {
	p.shell.jobs.Start(p, "", func(context.Context, *jobs.Job) func() {
		data := market.Demo(demoSeed, demoSymbols, demoBars)
		return func() {
			p.path.SetText("")
			p.showProblem(nil)
			p.use(data)
		}
	})
}

// open reads files and folders. If that fails, the data in use stays, or the
// demo stands in.
func (p *pricesPanel) open(paths []string) {
	name := filepath.Base(paths[0])
	if len(paths) > 1 {
		name = format.Count(len(paths), "file")
	}
	p.shell.jobs.Start(p, "Reading "+name, func(ctx context.Context, job *jobs.Job) func() {
		data, err := market.Read(ctx, paths, job.Progress)
		if err != nil {
			data = market.Demo(demoSeed, demoSymbols, demoBars)
		}
		return func() {
			p.showProblem(err)
			if err == nil {
				p.folder = filepath.Dir(paths[0])
				p.path.SetText(strings.Join(paths, ", "))
			}
			if err == nil || p.data == nil {
				p.use(data)
			}
		}
	})
}

func (p *pricesPanel) showProblem(err error) {
	p.path.Unmark()
	p.problem.Set("")
	if errors.Is(err, context.Canceled) {
		p.shell.status.say("Reading was cancelled.")
	} else if err != nil {
		p.path.Mark(0, 0)
		p.problem.Set(err.Error())
	}
}

func (p *pricesPanel) use(data *market.Data) {
	p.data = data
	if data.MadeUp {
		p.summary.SetColored("Made-up demo data, not real prices.\n"+describeData(data), theme.ColorNameWarning)
	} else {
		p.summary.SetColored(describeData(data), look.Muted)
	}
	p.showRepairs(true)

	var options []string
	if n := len(data.Symbols); n > 1 {
		options = append(options, "All "+format.Count(n, "symbol"))
	}
	for _, b := range data.Symbols {
		options = append(options, b.Symbol)
	}
	first := 0
	if data.MadeUp {
		first = len(options) - len(data.Symbols)
	}
	p.symbol.OnChanged, p.symbol.Options = nil, options
	p.symbol.SetSelectedIndex(first)
	p.symbol.OnChanged = func(string) {
		p.events.edited()
		p.events.chosen()
	}
	p.events.loaded()
}

// showRepairs unfolds or folds the report, if there is one.
func (p *pricesPanel) showRepairs(unfolded bool) {
	report, action := strings.Join(p.data.Report.Lines(), "\n"), "Hide repairs"
	widgets.SetVisible(p.foldRepairs, report != "")
	if !unfolded {
		report, action = "", "Show repairs"
	}
	p.foldRepairs.SetText(action)
	// The path is in the field above, so a file's name is enough.
	for _, folder := range []string{p.path.Text(), p.folder} {
		if folder = filepath.Clean(folder); len(folder) > 1 {
			report = strings.ReplaceAll(report, " "+folder+string(filepath.Separator), " ")
		}
	}
	p.repairs.Set(report)
}

// describeData gives the size and the range of data that has some bars.
func describeData(data *market.Data) string {
	bars := 0
	for _, b := range data.Symbols {
		bars += b.Len()
	}
	first := slices.MinFunc(data.Symbols, func(a, b *market.Bars) int { return cmp.Compare(a.Time[0], b.Time[0]) })
	last := slices.MaxFunc(data.Symbols, func(a, b *market.Bars) int { return cmp.Compare(a.Time[a.Len()-1], b.Time[b.Len()-1]) })
	return fmt.Sprintf("%s, %s, %s to %s", format.Count(len(data.Symbols), "symbol"), format.Count(bars, "bar"),
		format.Time(first, 0), format.Time(last, last.Len()-1))
}

// symbols returns the one symbol that is picked, or all of them.
func (p *pricesPanel) symbols() []*market.Bars {
	if i := p.symbol.SelectedIndex(); i > 0 {
		return p.data.Symbols[i-1 : i]
	}
	return p.data.Symbols
}

// dates returns the typed range, or marks its fault.
func (p *pricesPanel) dates() (market.Range, bool) {
	p.from.Unmark()
	p.to.Unmark()
	r, err := market.ParseRange(p.from.Text(), p.to.Text())
	if err == nil {
		p.rangeProblem.Set("")
		return r, true
	}
	if _, fromErr := market.ParseRange(p.from.Text(), ""); fromErr != nil {
		p.from.Mark(0, 0)
	} else {
		p.to.Mark(0, 0)
	}
	p.rangeProblem.Set(err.Error())
	return r, false
}
