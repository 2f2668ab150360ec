package engine_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/warpdesk/warpdesk/assets"
	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/engine/backtest"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
)

func exampleSweep(t *testing.T, bars int) backtest.SweepJob {
	t.Helper()
	example := assets.Examples()[0]
	s, err := strategy.Parse(example.File, example.Text)
	if err != nil {
		t.Fatal(err)
	}
	return backtest.SweepJob{Strategy: s, Symbols: market.Demo(1, 1, bars).Symbols, Top: 5, By: backtest.Sharpe}
}

func TestValidate(t *testing.T) {
	for _, device := range []string{"", "auto", "CPU", "cuda", "cuda:3", "opencl", "opencl:1,0"} {
		if err := (engine.Options{Device: device}).Validate(); err != nil {
			t.Errorf("device %q: %v", device, err)
		}
	}
	for _, o := range []engine.Options{{Device: "gpu"}, {Device: "cuda:"}, {Device: "cuda:-1"}, {Device: "cpu:1"}, {Device: "cuda:0,0"}, {Precision: 16}, {Threads: -1}, {BatchSize: -1}} {
		if err := o.Validate(); err == nil || errors.Is(err, engine.ErrDevice) {
			t.Errorf("%+v gives %v, want an error of usage", o, err)
		}
	}
}

func TestUsageSaysWhereAndWhy(t *testing.T) {
	e := open(t, engine.Options{CPUOnly: true})
	_, usage, err := e.Sweep(t.Context(), exampleSweep(t, 300), nil)
	if err != nil {
		t.Fatal(err)
	}
	if usage.Device.ID != "cpu" || usage.Reason != "acceleration is off" || usage.Compute <= 0 || usage.PeakMemory <= 0 {
		t.Errorf("usage = %+v", usage)
	}
	if held := e.Status().Held; held < usage.PeakMemory {
		t.Errorf("the engine holds %d bytes after a job that needed %d", held, usage.PeakMemory)
	}
	e.Configure(engine.Options{Threads: 1})
	if s := e.Status(); s.Held != 0 || !strings.HasSuffix(s.Device.Name, "1 thread") {
		t.Errorf("after new options, status = %+v", s)
	}
}

func TestANamedDeviceThatIsMissingFails(t *testing.T) {
	_, _, err := open(t, engine.Options{Device: "cuda:99"}).Sweep(t.Context(), exampleSweep(t, 50), nil)
	if !errors.Is(err, engine.ErrDevice) {
		t.Errorf("got %v, want ErrDevice", err)
	}
}

func TestAStandInIsLabelled(t *testing.T) {
	cudatest.Use(t, cudatest.Options{})
	_, usage, err := open(t, engine.Options{Device: "cuda"}).Sweep(t.Context(), exampleSweep(t, 50), nil)
	if err != nil || !strings.Contains(usage.String(), "emulated") {
		t.Errorf("got %v, %v", usage, err)
	}
}

func TestCancellingKeepsWhatWasComputed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := exampleSweep(t, 3000)
	sweep, _, err := open(t, engine.Options{Device: "cpu", Threads: 1, BatchSize: 64}).Sweep(ctx, job, func(float64) { cancel() })
	sets, _ := backtest.CountSets(job.Strategy)
	if !errors.Is(err, context.Canceled) || errors.Is(err, engine.ErrDevice) || !sweep.Partial || len(sweep.Rows) == 0 || sweep.Tested >= sets {
		t.Errorf("got %d rows of %d tested of %d, partial %v, error %v", len(sweep.Rows), sweep.Tested, sets, sweep.Partial, err)
	}
}

func TestOptionsCanChangeUnderRunningJobs(t *testing.T) {
	e, job := open(t, engine.Options{}), exampleSweep(t, 100)
	sets, _ := backtest.CountSets(job.Strategy)
	var jobs sync.WaitGroup
	for i := range 8 {
		jobs.Go(func() {
			e.Configure(engine.Options{Device: "cpu", Threads: 1 + i%3})
			if sweep, _, err := e.Sweep(t.Context(), job, nil); err != nil || sweep.Tested != sets {
				t.Errorf("job %d: %v", i, err)
			}
			e.Status()
		})
	}
	jobs.Wait()
}
