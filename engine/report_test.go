package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
)

func TestReportIsWholeAndImpersonal(t *testing.T) {
	cudatest.Use(t, cudatest.Options{})
	t.Setenv("HOME", "/data/secret: home")
	t.Setenv("USER", "secret")
	e := withoutOpenCL(t, Options{})
	card := e.Devices()[1]
	curve := Curve{{1e3, time.Millisecond, 4 * time.Millisecond, time.Millisecond}, {1e5, 4 * time.Second, time.Second, time.Second / 4}}
	err := e.speeds.put(Options{}, &Speeds{Card: card, Threads: Options{}.threads(), Sweep: curve, Factors: curve[:1], Upload: 2e9})
	if err != nil {
		t.Fatal(err)
	}
	e.log.start("Sweep").end(Usage{Device: card, Warnings: []string{"open /data/secret: home/x: denied"}}, deviceError{errors.New("lost")})
	e.log.start("Backtest").end(Usage{}, errors.New("winning.toml:3: unknown name"))
	e.log.start("Factors")
	m := e.NewMonitor()
	defer m.Close()

	got := e.Report(m.Sample(), []Checklist{{Title: "CUDA", Checks: []Check{
		{"Library", Failed, "does not load (lib/private/libcuda.so.1: too short)", "add secret to the group"},
	}}})
	wantInOrder(t, got, "Warpdesk", "Card cuda:0", "Memory: 2048 MiB", "Memory clock: n/a", "Processes: 1",
		"Library: failed, does not load (<path>: too short)", "cure: add <user> to the group",
		"Speeds of cuda:0", "emulated", "Sweep, 1000 steps, CPU: 1.0 ms", "faster from 10000 steps", "Factors break-even: none",
		"Upload: 2.0 GB/s", "Download: n/a", "4.0 times the speed of 64, so a precision of 32",
		"Sweep: ", "warning: open <path>: denied", "failed: lost", "Backtest: not started", "Factors: not finished")
	for _, word := range []string{"secret", "home", "private", "winning", "desktop", card.UUID} {
		if strings.Contains(got, word) {
			t.Errorf("the report holds %q:\n%s", word, got)
		}
	}
}

func TestNoPathSurvivesScrubbing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{"/", `\`}).Draw(t, "separator")
		path := rapid.SampledFrom([]string{"", "~", ".", "C:", "zz"}).Draw(t, "root")
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`z[z ()'.é=-]{0,6}z`), 1, 4).Draw(t, "names") {
			path += separator + name
		}
		around := rapid.SampledFrom([]string{"open %s: gone", "fails (%s): gone", `X="%s" is gone`, "in %s; gone"}).Draw(t, "sentence")
		got := private{user: "Åsa"}.scrub("Åsa Åsa: " + fmt.Sprintf(around, path))
		if strings.ContainsAny(got, `z/\Å`) || !strings.HasSuffix(got, " gone") {
			t.Fatalf("%q became %q", path, got)
		}
	})
}
