package ui

import (
	"path/filepath"
	"testing"

	"github.com/warpdesk/warpdesk/settings"
	"github.com/warpdesk/warpdesk/ui/internal/figure"
	"github.com/warpdesk/warpdesk/ui/internal/look"
)

func TestSettingsApplyAndAreSavedWithoutOverrides(t *testing.T) {
	u := launch(t)
	p := u.settings
	u.tap(p.acceleration)
	u.fill(p.batch, "512")
	u.fill(p.threads, "1")
	u.fill(p.threads, "x")
	p.theme.SetSelected("Light")
	u.settle()

	want := settings.Settings{Device: "auto", BatchSize: 512, Threads: 1, Precision: 64, Theme: settings.Light}
	if got, err := settings.Load(p.file.path); got != want || err != nil {
		t.Errorf("saved %+v, %v; want %+v", got, err, want)
	}
	if _, marked := p.threads.Marked(); !marked || look.Palette() != figure.Light {
		t.Errorf("bad threads marked %v, light theme %v", marked, look.Palette() == figure.Light)
	}
}

func TestMissingDeviceFailsTheNextJob(t *testing.T) {
	u := launch(t)
	u.settings.change(func(s *settings.Settings) { s.Device = "cuda:99" })
	u.settle()
	u.tap(u.page.backtestButton)
	u.expect(u.shown.problem, "backtest failed")

	u.settings.devices.device.SetSelected("Automatic")
	u.settle()
	if u.tap(u.page.backtestButton); u.shown.problem.Visible() {
		t.Error(u.shown.problem)
	}
}

func TestDamagedSettingsAreReportedAndKept(t *testing.T) {
	const damaged = "threads = 2\ntheme = dark\n"
	folder := t.TempDir()
	path := writeFile(t, filepath.Join(folder, "settings.toml"), damaged)
	u := launchWith(t, path)
	p := u.settings
	if u.expect(p.problem, "settings.toml:2"); !p.content.Visible() {
		t.Error("the window does not open on the report")
	}
	if u.fill(p.batch, "64"); readFile(t, path) != damaged {
		t.Fatal("a change overwrote the damaged file")
	}

	u.tap(p.replace)
	if got, err := settings.Load(path); got.BatchSize != 64 || err != nil {
		t.Errorf("saved %+v, %v", got, err)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, file := range files {
		if readFile(t, file) == damaged {
			u.expect(p.saved, file)
			return
		}
	}
	t.Errorf("the damaged file is not among %v", files)
}
