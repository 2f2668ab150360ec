package engine

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/warpdesk/warpdesk/kernels/monitor"
	"github.com/warpdesk/warpdesk/kernels/opencl"
)

// A Reading is a number that a device may not be able to give. Show "n/a" unless it is Known.
type Reading struct {
	Value float64
	Known bool
}

// A Card is the state of a graphics card at one time.
type Card struct {
	// Device has the ID "" for a card that only NVML sees.
	Device       Device
	Name, Driver string
	Capability   string // such as "8.6"; "" unless the card is NVIDIA's

	Own, Others, Total Reading // bytes of memory
	Utilisation        Reading // a fraction
	Temperature        Reading // °C
	Power, PowerLimit  Reading // W
	Clock, MemoryClock Reading // MHz
	// Throttling says what holds the clocks down, such as "too hot".
	Throttling []string
	// Processes are those that hold memory, largest first.
	Processes []Process
	// Err, if not nil, is why the card gives no readings.
	Err error
}

// A Process is a program that uses a card.
type Process struct {
	PID    int
	Name   string // with no folder or arguments; "" if unknown
	Memory Reading
	Own    bool
}

// A Sample is the state of the machine at one time.
type Sample struct {
	Time time.Time
	// Cards are in the order of Devices, and then come those that only NVML sees.
	Cards []Card
	// EngineMemory is the bytes that the engine holds, on all devices and the processor.
	EngineMemory int64
	// CPUUse is this process's fraction of all cores since the last sample.
	CPUUse Reading
}

// A Monitor takes samples. Its methods may be called from any goroutine.
type Monitor struct {
	engine *Engine

	mu      sync.Mutex
	started bool
	devices []Device
	uuids   map[string]string // of OpenCL devices, by ID
	nvml    monitor.Monitor   // nil if there is none
	last    time.Time
	spent   time.Duration // by the processor, up to last
}

// NewMonitor returns a monitor, which the caller must close. It opens no
// device, and looks for cards at its first sample.
func (e *Engine) NewMonitor() *Monitor { return &Monitor{engine: e} }

// Sample reads the machine. It takes milliseconds, and the first time up to a second.
func (m *Monitor) Sample() Sample {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.started {
		m.start()
	}
	var seen []monitor.Card
	if m.nvml != nil {
		seen = m.nvml.Read()
	}
	s := Sample{Time: time.Now()}
	s.CPUUse = m.cpuUse(s.Time)
	held := m.engine.held()
	for _, bytes := range held {
		s.EngineMemory += bytes
	}
	// A card is listed under CUDA, but a job may have opened it through OpenCL.
	for _, d := range m.devices {
		for id, uuid := range m.uuids {
			if id != d.ID && uuid == d.UUID {
				held[d.ID] += held[id]
			}
		}
	}
	s.Cards = joinCards(m.devices, seen, held)
	return s
}

func (m *Monitor) start() {
	m.started = true
	m.devices = m.engine.Devices()
	m.nvml, _ = monitor.Open() // Diagnose says why not
	infos, _ := opencl.Devices()
	m.uuids = make(map[string]string)
	for _, info := range infos {
		if info.UUID != "" {
			m.uuids[info.ID] = info.UUID
		}
	}
}

func (m *Monitor) cpuUse(now time.Time) (use Reading) {
	spent, err := monitor.ProcessorTime()
	if err != nil {
		return Reading{}
	}
	if passed := now.Sub(m.last); !m.last.IsZero() && passed > 0 {
		use = Reading{min((spent-m.spent).Seconds()/passed.Seconds()/float64(runtime.NumCPU()), 1), true}
	}
	m.last, m.spent = now, spent
	return use
}

// Close releases NVML. Later samples have only what the engine itself knows.
func (m *Monitor) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.started = true; m.nvml != nil {
		m.nvml.Close()
		m.nvml = nil
	}
}

// joinCards matches by UUID, since NVML and the back ends each number cards their own way.
func joinCards(devices []Device, seen []monitor.Card, held map[string]int64) (cards []Card) {
	seen = slices.Clone(seen)
	for _, d := range devices {
		i := slices.IndexFunc(seen, func(c monitor.Card) bool { return sameCard(d, c) })
		if i >= 0 {
			cards = append(cards, newCard(d, seen[i], held[d.ID]))
			seen = slices.Delete(seen, i, i+1)
		} else if d.GPU {
			cards = append(cards, newCard(d, monitor.Card{}, held[d.ID]))
		}
	}
	for _, c := range seen {
		cards = append(cards, newCard(Device{Name: c.Name, UUID: c.UUID}, c, 0))
	}
	return cards
}

func sameCard(d Device, c monitor.Card) bool {
	return d.UUID != "" && strings.EqualFold(d.UUID, c.UUID)
}

func newCard(d Device, c monitor.Card, held int64) Card {
	card := Card{
		Device: d, Name: cmp.Or(d.Name, c.Name), Driver: cmp.Or(c.Driver, d.Driver), Capability: c.Capability,
		Total: Reading(c.Total), Utilisation: Reading(c.Utilisation), Temperature: Reading(c.Temperature),
		Power: Reading(c.Power), PowerLimit: Reading(c.PowerLimit), Clock: Reading(c.Clock), MemoryClock: Reading(c.MemoryClock),
		Throttling: c.Throttling, Err: c.Err,
	}
	if capability, ok := strings.CutPrefix(d.Model, "compute capability "); ok {
		card.Capability = capability
	}
	if c.Err != nil {
		return card
	}
	own, others := c.Shares(held)
	card.Own, card.Others = Reading(own), Reading(others)
	if !card.Total.Known && d.Memory > 0 {
		card.Total = Reading{float64(d.Memory), true}
	}
	for _, p := range c.Processes {
		card.Processes = append(card.Processes, Process{p.PID, p.Name, Reading(p.Memory), p.Own})
	}
	return card
}
