package monitor

import (
	"cmp"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// A query is one pass over a card's readings.
type query struct {
	*session
	err error // set once the card has gone
}

// ask makes a call if the library has it, and returns the zero value unless it succeeds.
func ask[T any](q *query, symbol string, call func() (T, nvml.Return)) (zero T, ok bool) {
	if q.err != nil || !q.has(symbol) {
		return zero, false
	}
	value, result := call()
	if gone(result) {
		q.err = explain(result)
	}
	if result != nvml.SUCCESS {
		return zero, false
	}
	return value, true
}

// reading divides a number by unit. NVML_VALUE_NOT_AVAILABLE has every bit set.
func reading[T uint32 | uint64](value T, ok bool, unit float64) Reading {
	if !ok || value == ^T(0) {
		return Reading{}
	}
	return Of(float64(value) / unit)
}

func (q *query) number(symbol string, unit float64, call func() (uint32, nvml.Return)) Reading {
	value, ok := ask(q, symbol, call)
	return reading(value, ok, unit)
}

func (q *query) read(d nvml.Device, c *Card) {
	c.Used, c.Total = q.memory(d)
	rates, ok := ask(q, "nvmlDeviceGetUtilizationRates", d.GetUtilizationRates)
	c.Utilisation = reading(rates.Gpu, ok, 100)
	c.Temperature = q.number("nvmlDeviceGetTemperature", 1, func() (uint32, nvml.Return) {
		return d.GetTemperature(nvml.TEMPERATURE_GPU)
	})
	c.Power = q.number("nvmlDeviceGetPowerUsage", 1000, d.GetPowerUsage)
	c.PowerLimit = q.number("nvmlDeviceGetEnforcedPowerLimit", 1000, d.GetEnforcedPowerLimit)
	clock := func(which nvml.ClockType) Reading {
		return q.number("nvmlDeviceGetClockInfo", 1, func() (uint32, nvml.Return) { return d.GetClockInfo(which) })
	}
	c.Clock, c.MemoryClock = clock(nvml.CLOCK_SM), clock(nvml.CLOCK_MEM)
	c.Throttling = q.throttling(d)
	c.Processes = q.processes(d)
}

// memory prefers the second version of the call: the first counts what the driver reserves as used.
func (q *query) memory(d nvml.Device) (used, total Reading) {
	if m, ok := ask(q, "nvmlDeviceGetMemoryInfo_v2", d.GetMemoryInfo_v2); ok {
		return reading(m.Used, ok, 1), reading(m.Total, ok, 1)
	}
	m, ok := ask(q, "nvmlDeviceGetMemoryInfo", d.GetMemoryInfo)
	return reading(m.Used, ok, 1), reading(m.Total, ok, 1)
}

var throttles = []struct {
	bits  uint64
	words string
}{
	{nvml.ClocksEventReasonSwThermalSlowdown | nvml.ClocksThrottleReasonHwThermalSlowdown, "too hot"},
	{nvml.ClocksEventReasonSwPowerCap, "at its power limit"},
	{nvml.ClocksThrottleReasonHwPowerBrakeSlowdown, "braked by the power supply"},
	{nvml.ClocksThrottleReasonHwSlowdown, "slowed by its own protection against heat or power draw"},
	{nvml.ClocksEventReasonApplicationsClocksSetting, "held to clocks that were set by hand"},
	{nvml.ClocksEventReasonSyncBoost, "kept in step with a slower card"},
	{nvml.ClocksEventReasonDisplayClockSetting, "limited by the display's clock"},
	{nvml.ClocksEventReasonBoardLimit, "at the board's limit"},
	{nvml.ClocksEventReasonReliability, "limited for reliability"},
}

func (q *query) throttling(d nvml.Device) (reasons []string) {
	bits, ok := ask(q, "nvmlDeviceGetCurrentClocksEventReasons", d.GetCurrentClocksEventReasons)
	if !ok { // older drivers have only its first name
		bits, _ = ask(q, "nvmlDeviceGetCurrentClocksThrottleReasons", d.GetCurrentClocksThrottleReasons)
	}
	if bits == math.MaxUint64 {
		return nil
	}
	for _, t := range throttles {
		if bits&t.bits != 0 {
			reasons = append(reasons, t.words)
		}
	}
	return reasons
}

// processes lists each once. One that both computes and draws is in both of
// NVML's lists, each time with all of its memory.
func (q *query) processes(d nvml.Device) []Process {
	compute, _ := ask(q, "nvmlDeviceGetComputeRunningProcesses_v3", d.GetComputeRunningProcesses)
	graphics, _ := ask(q, "nvmlDeviceGetGraphicsRunningProcesses_v3", d.GetGraphicsRunningProcesses)
	byPID := make(map[int]Process)
	for _, info := range slices.Concat(compute, graphics) {
		pid := int(info.Pid)
		p, seen := byPID[pid]
		if !seen {
			command, _ := ask(q, "nvmlSystemGetProcessName", func() (string, nvml.Return) { return q.lib.SystemGetProcessName(pid) })
			p = Process{PID: pid, Name: programName(command), Own: pid == os.Getpid()}
		}
		if memory := reading(info.UsedGpuMemory, true, 1); memory.Known {
			p.Memory = Of(max(p.Memory.Value, memory.Value))
		}
		byPID[pid] = p
	}
	return slices.SortedFunc(maps.Values(byPID), func(a, b Process) int {
		return cmp.Or(cmp.Compare(b.Memory.Value, a.Memory.Value), cmp.Compare(a.PID, b.PID))
	})
}

// programName cuts down a path, which for some programs runs on into their arguments.
func programName(command string) string {
	path, _, _ := strings.Cut(command, " -")
	return strings.TrimSpace(path[strings.LastIndexAny(path, `/\`)+1:])
}
