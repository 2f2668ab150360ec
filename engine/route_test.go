package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/warpdesk/warpdesk/engine/backtest"
	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
)

// pretend is a back end whose cards are the processor under other names.
func pretend(name string, cards ...kernels.Info) backend {
	for i := range cards {
		cards[i].ID, cards[i].Threads, cards[i].Streams = fmt.Sprintf("%s:%d", name, i), 1, 1
	}
	return backend{
		name, func() ([]kernels.Info, error) { return cards, nil },
		func(ordinal int) (kernels.Device, error) { return asGPU{cpu.New(1), cards[ordinal]}, nil },
	}
}

var gpu = kernels.Info{Name: "card", Class: kernels.GPU, UUID: "a", Driver: "1.0"}

// crossing has the card win from a million steps in 64 bits, and at every size in 32.
var crossing = Curve{
	{1e4, 1 * time.Millisecond, 10 * time.Millisecond, 500 * time.Microsecond},
	{1e8, 1000 * time.Millisecond, 100 * time.Millisecond, 20 * time.Millisecond},
}

func TestAutoFollowsTheMeasurement(t *testing.T) {
	with := func(change func(*kernels.Info)) kernels.Info { info := gpu; change(&info); return info }
	for _, c := range []struct {
		card          kernels.Info
		precision     int
		start         time.Duration
		steps         float64
		longest       int
		want, because string
	}{
		{gpu, 64, 0, 1e5, 100, "cpu idle", "faster than cuda:0"},
		{gpu, 32, 0, 1e5, 100, "cuda:0", "as fast as the CPU"},
		{gpu, 64, 0, 1e10, 100, "cuda:0", "10.0 times"},
		{gpu, 64, time.Second, 1e8, 100, "cpu idle", "longer to start"},
		{with(func(i *kernels.Info) { i.Class = kernels.Emulated }), 64, 0, 1e10, 100, "cpu", "no working GPU"},
		{with(func(i *kernels.Info) { i.Only32 = true }), 64, 0, 1e10, 100, "cpu", "no 64-bit"},
		{with(func(i *kernels.Info) { i.Only32 = true }), 32, 0, 1e10, 100, "cuda:0", "50.0 times"},
		{with(func(i *kernels.Info) { i.Watchdog = true }), 64, 0, 1e10, 1e6, "cpu idle", "watchdog"},
		{with(func(i *kernels.Info) { i.Driver = "2.0" }), 64, 0, 1e8, 100, "cpu idle", "worth measuring"},
	} {
		o := Options{Precision: c.precision}
		e := withBackends(t, o, pretend("cuda", c.card))
		e.listCards()
		_ = e.speeds.put(o, &Speeds{Card: describe(gpu), Threads: o.threads(), Sweep: crossing, Start: c.start})
		r, err := e.route(t.Context(), o, jobSize{isSweep: true, steps: c.steps, width: c.steps, longest: c.longest}, false)
		if err != nil {
			t.Fatal(err)
		}
		got := r.devices[0].Info().ID + strings.Replace(r.idleCard, "cuda:0", " idle", 1)
		if r.release(); got != c.want || !strings.Contains(r.reason, c.because) {
			t.Errorf("%+v goes to %s because %s", c, got, r.reason)
		}
	}
}

func TestBreakEven(t *testing.T) {
	if steps, ok := crossing.BreakEven(); !ok || math.Abs(steps-1e6) > 1e-3 {
		t.Errorf("break-even at %g, %v; want 1e6", steps, ok)
	}
	if _, ok := crossing[:1].BreakEven(); ok {
		t.Error("a card that never won has a break-even")
	}
	if s := (Speeds{Sweep: crossing}); s.Gain32() != 5 || !s.Prefers32() {
		t.Errorf("the gain from 32 bits is %v, want 5", s.Gain32())
	}
}

func TestSpeedsAreMeasuredOnceAndKept(t *testing.T) {
	o := Options{StateDir: filepath.Join(t.TempDir(), "new")}
	e := withBackends(t, o, pretend("cuda", gpu))
	for range 2 {
		r, err := e.route(t.Context(), o, jobSize{isSweep: true, steps: measureSteps, width: measureSteps}, false)
		if err != nil {
			t.Fatal(err)
		}
		r.release()
	}
	measured := e.KnownSpeeds("cuda:0")
	if len(e.Jobs()) != 1 || measured == nil || len(measured.Sweep) < 2 || measured.Upload <= 0 {
		t.Fatalf("%d measurements gave %+v", len(e.Jobs()), measured)
	}
	if kept := withBackends(t, o, pretend("cuda", gpu)).KnownSpeeds("cuda:0"); !reflect.DeepEqual(kept, measured) {
		t.Errorf("a later engine knows %+v, want %+v", kept, measured)
	}
}

func TestStoredSpeeds(t *testing.T) {
	fixture, err := os.ReadFile("testdata/speeds_v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	for edit, usable := range map[[2]string]bool{
		{"", ""}: true, {"version = 1", "version = 2"}: false, {"1e8", "1"}: false, {`"1ms"`, `"-1ms"`}: false, {"]]", "]"}: false,
	} {
		o := Options{StateDir: t.TempDir(), Threads: 8}
		if err := os.WriteFile(speedsPath(o.StateDir), []byte(strings.Replace(string(fixture), edit[0], edit[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		s := withBackends(t, o, pretend("cuda", gpu)).KnownSpeeds("cuda:0")
		if (s != nil) != usable || usable && (!reflect.DeepEqual(s.Sweep, crossing) || s.Start != time.Second/4) {
			t.Errorf("with %q, the speeds are %+v", edit, s)
		}
	}
}

func TestACardSeenTwiceIsListedOnce(t *testing.T) {
	other, unnamed := gpu, gpu
	other.UUID, unnamed.UUID = "b", ""
	var ids []string
	for _, d := range withBackends(t, Options{}, pretend("cuda", gpu, unnamed), pretend("opencl", other, gpu, unnamed)).Devices() {
		ids = append(ids, d.ID)
	}
	if got := strings.Join(ids, " "); got != "cpu cuda:0 cuda:1 opencl:0 opencl:2" {
		t.Errorf("the devices are %s", got)
	}
}

func TestACardWithout64Bits(t *testing.T) {
	narrow := gpu
	narrow.Only32 = true
	e, job := withBackends(t, Options{Device: "opencl"}, pretend("opencl", narrow)), smallSweep(t)
	if _, _, err := e.Sweep(t.Context(), job, nil); !errors.Is(err, ErrDevice) || !strings.Contains(err.Error(), "precision to 32") {
		t.Errorf("a 64-bit sweep gives %v", err)
	}
	e.Configure(Options{Device: "opencl", Precision: 32})
	if _, usage, err := e.Sweep(t.Context(), job, nil); err != nil || usage.Device.ID != "opencl:0" || usage.Precision != 32 {
		t.Errorf("a 32-bit sweep gives %v, %v", usage, err)
	}
	if _, usage, err := e.Backtest(t.Context(), backtest.Job{Strategy: job.Strategy, Symbols: job.Symbols}, nil); err != nil || usage.Device.ID != "cpu" {
		t.Errorf("a backtest gives %v, %v", usage, err)
	}
}

func TestSeveralCardsShareASweep(t *testing.T) {
	cards := pretend("cuda", gpu, gpu)
	run := trials(t)["sweep"]
	got, usage, err := run(t.Context(), withBackends(t, Options{Device: "cuda:1,0"}, cards))
	if err != nil || got != run.onCPU(t) || usage.Device.ID != "cuda:0,1" {
		t.Errorf("%v, error %v", usage, err)
	}
}

func TestJobsQueueForACard(t *testing.T) {
	e, run := withBackends(t, Options{Device: "cuda"}, pretend("cuda", gpu)), trials(t)["sweep"]
	err := e.withDevice(t.Context(), "cuda:0", func(kernels.Device) error {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, usage, err := run(ctx, e)
		if usage.Batches > 0 {
			t.Error("a job ran on a card that was taken")
		}
		return err
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the waiting job gave %v", err)
	}
	if _, _, err := run(t.Context(), e); err != nil {
		t.Errorf("once the card was free: %v", err)
	}
	if log := e.Jobs(); len(log) != 2 || log[0].Err == nil || log[1].Name != "Sweep" || log[1].Usage.Batches != 1 || log[1].End.Before(log[1].Start) {
		t.Errorf("the log is %+v", log)
	}
}
