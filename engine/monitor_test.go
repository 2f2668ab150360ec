package engine

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
	"github.com/warpdesk/warpdesk/kernels/monitor"
)

// withoutOpenCL returns an engine that finds nothing through this machine's own OpenCL drivers.
func withoutOpenCL(t *testing.T, o Options) *Engine {
	e := New(o)
	none := errors.New("found no OpenCL library; install one")
	e.backends = []backend{backends[0], {
		"opencl", func() ([]kernels.Info, error) { return nil, none }, func(int) (kernels.Device, error) { return nil, none },
	}}
	t.Cleanup(func() { _ = e.Close() }) // the stand-in reports what is left
	return e
}

// sampleHolding samples while the engine holds so many bytes on a device.
func sampleHolding(t *testing.T, m *Monitor, id string, bytes int) (s Sample) {
	t.Helper()
	err := m.engine.withDevice(t.Context(), id, func(dev kernels.Device) error {
		b, err := dev.Alloc(bytes)
		if err == nil {
			s = m.Sample()
			b.Free()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCardsAreJoinedByUUID(t *testing.T) {
	known := func(v float64) Reading { return Reading{v, true} }
	b := Device{ID: "cuda:0", Name: "B", UUID: "b", GPU: true}
	a := Device{ID: "cuda:1", Name: "A", UUID: "a", GPU: true}
	other := Device{ID: "opencl:2", Name: "Radeon", Driver: "Mesa", Memory: 900, GPU: true}
	devices := []Device{{ID: "cpu"}, b, a, other, {ID: "opencl:3", Emulated: true}}
	got := joinCards(devices, []monitor.Card{
		{UUID: "a", Temperature: monitor.Of(1)},
		{Name: "lost", Err: monitor.ErrGone},
		{UUID: "b", Temperature: monitor.Of(2), Used: monitor.Of(30)},
	}, map[string]int64{"cuda:0": 10, "opencl:2": 20})
	want := []Card{
		{Device: b, Name: "B", Temperature: known(2), Own: known(10), Others: known(20)},
		{Device: a, Name: "A", Temperature: known(1), Own: known(0)},
		{Device: other, Name: "Radeon", Driver: "Mesa", Own: known(20), Total: known(900)},
		{Device: Device{Name: "lost"}, Name: "lost", Err: monitor.ErrGone},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateErrors(), cmpopts.EquateComparable(Device{})); diff != "" {
		t.Error(diff)
	}
}

// The stand-in's NVML lists the cards backwards, and is reached through the real go-nvml.
func TestReadingsFollowTheDriver(t *testing.T) {
	const total, bytes = 64 << 20, 4 << 20
	driver := cudatest.Use(t, cudatest.Options{Cards: 3, Hidden: 1, Memory: total})
	m := withoutOpenCL(t, Options{}).NewMonitor()
	defer m.Close()
	s := sampleHolding(t, m, "cuda:0", bytes)
	if len(s.Cards) != 3 || s.EngineMemory != bytes {
		t.Fatalf("got %+v", s)
	}
	for i, want := range []struct {
		id, name  string
		own       float64
		processes int
	}{{"cuda:0", "CUDA stand-in 1", bytes, 2}, {"cuda:1", "CUDA stand-in 2", 0, 1}, {"", "CUDA stand-in 0", 0, 1}} {
		c := s.Cards[i]
		if c.Device.ID != want.id || c.Name != want.name || c.Own != (Reading{want.own, true}) || len(c.Processes) != want.processes ||
			c.Others.Value != total/8 || c.Total.Value != total || c.Capability != "8.6" || c.MemoryClock.Known || !c.Clock.Known {
			t.Fatalf("card %d is %+v, want %+v", i, c, want)
		}
	}
	if p := s.Cards[0].Processes; p[0].Name != "stand-in-desktop" || p[0].Own || !p[1].Own || p[1].Memory.Value != bytes {
		t.Errorf("the processes are %+v", p)
	}

	driver.Set(cudatest.Options{Cards: 2, Hidden: 1, Memory: total})
	if cards := m.Sample().Cards; cards[0].Err != nil || !errors.Is(cards[1].Err, monitor.ErrGone) || cards[1].Own.Known {
		t.Errorf("after cuda:1 went, the cards are %+v", cards)
	}
}

func TestMonitorWithoutNVML(t *testing.T) {
	cudatest.Use(t, cudatest.Options{NoNVML: true})
	m := withoutOpenCL(t, Options{}).NewMonitor()
	first := m.Sample()
	m.Close()
	second := sampleHolding(t, m, "cpu", 1<<20)
	if first.CPUUse.Known || first.EngineMemory != 0 || len(first.Cards) != 0 {
		t.Errorf("the first sample is %+v", first)
	}
	if use := second.CPUUse; !use.Known || use.Value < 0 || use.Value > 1 || second.EngineMemory != 1<<20 {
		t.Errorf("the second sample is %+v", second)
	}
}

func TestUtilisationFollowsWork(t *testing.T) {
	cudatest.Use(t, cudatest.Options{})
	e := withoutOpenCL(t, Options{})
	m := e.NewMonitor()
	defer m.Close()
	// NVML tells of the last period that has ended, so it may take a few rounds.
	for range 100 {
		m.Sample()
		if _, err := e.DiagnoseDevice(t.Context(), "cuda:0", nil); err != nil {
			t.Fatal(err)
		}
		if use := m.Sample().Cards[0].Utilisation; use.Known && use.Value > 0 {
			return
		}
	}
	t.Error("the card never showed any work")
}
