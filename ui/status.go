package ui

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/format"
	"github.com/warpdesk/warpdesk/ui/internal/jobs"
	"github.com/warpdesk/warpdesk/ui/internal/look"
	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

const sampleEvery = 500 * time.Millisecond

// statusBar shows the device, its memory, and the running job or else the
// latest news.
type statusBar struct {
	content fyne.CanvasObject
	jobs    *jobs.Runner

	device, memory *widgets.Text
	sparkline      *widgets.Sparkline

	news     string
	activity *widgets.Text
	running  *fyne.Container
	progress *widget.ProgressBar
	timeLeft *widgets.Text
	cancel   *widget.Button
}

func newStatusBar(runner *jobs.Runner) *statusBar {
	b := &statusBar{
		jobs:      runner,
		device:    widgets.NewText("Looking for devices…", theme.ColorNameForeground),
		memory:    widgets.NewText("", look.Muted),
		sparkline: widgets.NewSparkline(),
		activity:  widgets.NewLine(look.Muted),
		progress:  widget.NewProgressBar(),
		timeLeft:  widgets.NewLine(look.Muted),
		cancel:    widget.NewButtonWithIcon("Cancel", theme.CancelIcon(), runner.Cancel),
	}
	b.running = container.NewHBox(widgets.Wide(170, b.progress), widgets.Wide(110, b.timeLeft), b.cancel)
	left := container.NewHBox(widget.NewIcon(theme.ComputerIcon()), b.device, widget.NewSeparator(), b.sparkline, b.memory, widget.NewSeparator())
	b.content = widgets.On(look.Rail, widgets.Inset(8, 2, container.NewBorder(nil, nil, left, b.running, b.activity)))
	runner.OnChange = b.showJob
	b.showJob()
	return b
}

// watch samples the engine until ctx ends.
func (b *statusBar) watch(ctx context.Context, e *engine.Engine, post func(func())) {
	tick := time.NewTicker(sampleEvery)
	defer tick.Stop()
	var mail jobs.Mailbox
	for {
		status := e.Status()
		mail.Send(post, func() { b.showStatus(status) })
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

func (b *statusBar) showStatus(s engine.Status) {
	b.device.Set(s.Device.String())
	text := "Engine memory " + format.Bytes(s.Held)
	if s.GPU {
		text = "GPU memory " + format.Bytes(s.Held)
	}
	if s.Total > 0 {
		text += " of " + format.Bytes(s.Total)
	}
	b.memory.Set(text)
	b.sparkline.Add(float64(s.Held))
}

// say shows a line of news until the next job starts.
func (b *statusBar) say(news string, args ...any) {
	b.news = fmt.Sprintf(news, args...)
	b.showJob()
}

func (b *statusBar) showJob() {
	job := b.jobs.Shown()
	widgets.SetVisible(b.running, job != nil)
	if job == nil {
		b.activity.SetColored(b.news, look.Muted)
		return
	}
	b.news = ""
	b.activity.SetColored(job.Title+"…", theme.ColorNameForeground)
	b.progress.SetValue(job.Fraction())
	if left, ok := job.TimeLeft(time.Now()); ok {
		b.timeLeft.Set(format.Rough(left) + " left")
	} else {
		b.timeLeft.Set("")
	}
}
