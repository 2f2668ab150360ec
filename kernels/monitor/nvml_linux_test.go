package monitor

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock/dgxa100"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock/gpus"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock/server"
	"github.com/google/go-cmp/cmp"
)

// A fakeCard is NVIDIA's mock of a card, with readings that all return one result.
type fakeCard struct {
	*server.Device
	result            nvml.Return
	celsius           uint32
	reasons           uint64
	compute, graphics []nvml.ProcessInfo
}

func newMachine(cards int) (*server.Server, []*fakeCard) {
	machine := dgxa100.NewWithGPUs(gpus.Multiple(cards, gpus.A100_SXM4_40GB)...)
	machine.SystemGetProcessNameFunc = func(pid int) (string, nvml.Return) {
		if pid == 7 {
			return "/home/ann lee/bin/game --save=/home/ann lee/x", nvml.SUCCESS
		}
		return "", nvml.ERROR_NOT_FOUND
	}
	var fakes []*fakeCard
	for i, device := range machine.Devices {
		c := &fakeCard{Device: device.(*server.Device), celsius: uint32(50 + i)}
		number := func(n uint32) func() (uint32, nvml.Return) {
			return func() (uint32, nvml.Return) { return n, c.result }
		}
		c.GetMemoryInfoFunc = func() (nvml.Memory, nvml.Return) { return nvml.Memory{Total: 8000, Used: 1300}, c.result }
		c.GetMemoryInfo_v2Func = func() (nvml.Memory_v2, nvml.Return) {
			return nvml.Memory_v2{Total: 8000, Used: 1000, Reserved: 300}, c.result
		}
		c.GetUtilizationRatesFunc = func() (nvml.Utilization, nvml.Return) { return nvml.Utilization{Gpu: 75}, c.result }
		c.GetTemperatureFunc = func(nvml.TemperatureSensors) (uint32, nvml.Return) { return c.celsius, c.result }
		c.GetPowerUsageFunc, c.GetEnforcedPowerLimitFunc = number(120_500), number(400_000)
		c.GetClockInfoFunc = func(which nvml.ClockType) (uint32, nvml.Return) {
			return map[nvml.ClockType]uint32{nvml.CLOCK_SM: 1410, nvml.CLOCK_MEM: 1215}[which], c.result
		}
		c.GetCurrentClocksEventReasonsFunc = func() (uint64, nvml.Return) { return c.reasons, c.result }
		c.GetCurrentClocksThrottleReasonsFunc = c.GetCurrentClocksEventReasonsFunc
		c.GetComputeRunningProcessesFunc = func() ([]nvml.ProcessInfo, nvml.Return) { return c.compute, c.result }
		c.GetGraphicsRunningProcessesFunc = func() ([]nvml.ProcessInfo, nvml.Return) { return c.graphics, c.result }
		fakes = append(fakes, c)
	}
	return machine, fakes
}

func (c *fakeCard) uuid() string { return strings.TrimPrefix(c.UUID, "GPU-") }

func mustStart(t *testing.T, lib nvml.Interface) Monitor {
	t.Helper()
	m, err := start(lib)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func TestReadings(t *testing.T) {
	machine, fakes := newMachine(1)
	c, own := fakes[0], os.Getpid()
	c.reasons = nvml.ClocksEventReasonGpuIdle | nvml.ClocksEventReasonSwPowerCap |
		nvml.ClocksEventReasonSwThermalSlowdown | nvml.ClocksThrottleReasonHwThermalSlowdown
	c.compute = []nvml.ProcessInfo{{Pid: uint32(own), UsedGpuMemory: 200}, {Pid: 7, UsedGpuMemory: 500}}
	c.graphics = []nvml.ProcessInfo{{Pid: 7, UsedGpuMemory: 500}, {Pid: 1 << 22, UsedGpuMemory: math.MaxUint64}}
	want := []Card{{
		UUID: c.uuid(), Name: c.Config.Name, Driver: machine.DriverVersion, Capability: "8.0",
		Used: Of(1000), Total: Of(8000), Utilisation: Of(0.75), Temperature: Of(50),
		Power: Of(120.5), PowerLimit: Of(400), Clock: Of(1410), MemoryClock: Of(1215),
		Throttling: []string{"too hot", "at its power limit"},
		Processes:  []Process{{7, "game", Of(500), false}, {own, "", Of(200), true}, {PID: 1 << 22}},
	}}
	if diff := cmp.Diff(want, mustStart(t, machine).Read()); diff != "" {
		t.Error(diff)
	}
}

func TestCardsInSwappedOrderKeepTheirReadings(t *testing.T) {
	machine, fakes := newMachine(2)
	slices.Reverse(machine.Devices)
	cards := mustStart(t, machine).Read()
	for i, fake := range fakes {
		if got := cards[1-i]; got.UUID != fake.uuid() || got.Temperature != Of(float64(fake.celsius)) {
			t.Errorf("card %s at %d °C was read as %+v", fake.uuid(), fake.celsius, got)
		}
	}
}

func TestUnsupportedReadingsAreUnknown(t *testing.T) {
	machine, fakes := newMachine(2)
	fakes[0].result, fakes[0].reasons = nvml.ERROR_NOT_SUPPORTED, nvml.ClocksEventReasonSwPowerCap
	fakes[1].celsius, fakes[1].reasons = math.MaxUint32, math.MaxUint64
	cards := mustStart(t, machine).Read()
	want := Card{UUID: fakes[0].uuid(), Name: fakes[0].Config.Name, Driver: machine.DriverVersion, Capability: "8.0"}
	if diff := cmp.Diff(want, cards[0]); diff != "" {
		t.Error(diff)
	}
	if c := cards[1]; c.Temperature.Known || c.Throttling != nil || !c.Power.Known {
		t.Errorf("values that are not available were read as %+v", c)
	}
}

func TestOlderDriverIsAskedOnlyWhatItHas(t *testing.T) {
	machine, fakes := newMachine(1)
	machine.LookupSymbolFunc = func(name string) error {
		if name == "nvmlDeviceGetMemoryInfo_v2" || name == "nvmlDeviceGetCurrentClocksEventReasons" {
			return errors.New("undefined symbol")
		}
		return nil
	}
	fakes[0].reasons = nvml.ClocksEventReasonSwPowerCap
	fakes[0].GetMemoryInfo_v2Func, fakes[0].GetCurrentClocksEventReasonsFunc = nil, nil // a call would panic
	if c := mustStart(t, machine).Read()[0]; c.Used != Of(1300) || len(c.Throttling) != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestCardThatVanishes(t *testing.T) {
	machine, fakes := newMachine(2)
	m := mustStart(t, machine)
	// It goes in the middle of a pass, and the earlier readings must go with it.
	fakes[0].GetPowerUsageFunc = func() (uint32, nvml.Return) { return 0, nvml.ERROR_GPU_IS_LOST }
	cards := m.Read()
	if c := cards[0]; !errors.Is(c.Err, ErrGone) || c.UUID != fakes[0].uuid() || c.Name == "" || c.Used.Known {
		t.Errorf("the card that went was read as %+v", c)
	}
	if c := cards[1]; c.Err != nil || c.Temperature != Of(51) {
		t.Errorf("the other card was read as %+v", c)
	}
}

func TestCardsWithoutAHandle(t *testing.T) {
	machine, _ := newMachine(2)
	machine.DeviceGetHandleByIndexFunc = func(i int) (nvml.Device, nvml.Return) {
		return nil, []nvml.Return{nvml.ERROR_NO_PERMISSION, nvml.ERROR_GPU_IS_LOST}[i]
	}
	if cards := mustStart(t, machine).Read(); len(cards) != 1 || !errors.Is(cards[0].Err, ErrGone) {
		t.Errorf("got %+v, want only the lost card", cards)
	}
}

func TestNoCallFollowsAFailedInit(t *testing.T) {
	for result, want := range map[nvml.Return]error{
		nvml.ERROR_LIBRARY_NOT_FOUND:       ErrAbsent,
		nvml.ERROR_DRIVER_NOT_LOADED:       ErrAbsent,
		nvml.ERROR_LIB_RM_VERSION_MISMATCH: ErrMismatch,
	} {
		// The mock panics at any other call.
		m, err := start(&mock.Interface{InitFunc: func() nvml.Return { return result }})
		if m != nil || !errors.Is(err, want) || !strings.Contains(err.Error(), "; ") {
			t.Errorf("result %d gave %v and %v, want %v and a cure", int(result), m, err, want)
		}
	}
}

func TestNoCallFollowsClose(t *testing.T) {
	machine, _ := newMachine(1)
	m := mustStart(t, machine)
	m.Close()
	m.Close()
	if cards, n := m.Read(), len(machine.ShutdownCalls()); cards != nil || n != 1 {
		t.Errorf("read %v after %d shutdowns", cards, n)
	}
}

func TestProgramName(t *testing.T) {
	for command, want := range map[string]string{
		"":                       "",
		"/usr/lib/xorg/Xorg":     "Xorg",
		`Z:\home\ann\My App.exe`: "My App.exe",
		"/opt/chrome --dir=/a/b": "chrome",
	} {
		if got := programName(command); got != want {
			t.Errorf("programName(%q) = %q, want %q", command, got, want)
		}
	}
}
