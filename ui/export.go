package ui

import (
	"context"
	"io"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/internal/atomicfile"
	"github.com/warpdesk/warpdesk/ui/internal/figure"
	"github.com/warpdesk/warpdesk/ui/internal/jobs"
	"github.com/warpdesk/warpdesk/ui/internal/look"
)

const noChart = "There is no chart to export."

func (s *shell) exportButton(export func(ext string)) *widget.Button {
	return s.menuButton("Export", theme.DownloadIcon(), func() *fyne.Menu {
		return fyne.NewMenu("",
			fyne.NewMenuItem("As PNG…", func() { export(".png") }),
			fyne.NewMenuItem("As SVG…", func() { export(".svg") }))
	})
}

// export saves a chart as it is now, in the theme's colours. It suggests a name
// for the file.
func (s *shell) export(f *figure.Figure, name string) {
	picture, palette := *f, look.Palette()
	write := func(path string) error {
		kind, err := figure.FormatOf(path)
		if err != nil {
			return err
		}
		return atomicfile.Write(path, func(w io.Writer) error { return picture.Write(w, kind, palette) })
	}
	s.choose(pick{
		title: "Export the chart", start: filepath.Join(s.exportFolder, name), ext: filepath.Ext(name), save: true,
		done: func(path string) {
			s.exportFolder = filepath.Dir(path)
			s.jobs.Start(&picture, "", func(context.Context, *jobs.Job) func() {
				if err := write(path); err != nil {
					return func() { s.complain("Cannot export the chart", err) }
				}
				return func() { s.status.say("Exported %s", path) }
			})
		},
	})
}
