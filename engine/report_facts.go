package engine

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A Fact is one line about a card or its speeds.
type Fact struct {
	Name  string
	Value Reading // unknown for a fact that is no number
	Unit  string  // of Value
	Text  string  // for people; "n/a" if unknown
}

const notAvailable = "n/a"

func textFact(name, text string) Fact { return Fact{Name: name, Text: cmp.Or(text, notAvailable)} }

// fact shows r times scale by format.
func (r Reading) fact(name, unit, format string, scale float64) Fact {
	if !r.Known {
		return Fact{Name: name, Unit: unit, Text: notAvailable}
	}
	return Fact{name, r, unit, fmt.Sprintf(format, r.Value*scale)}
}

func (r Reading) bytesFact(name string) Fact { return r.fact(name, "bytes", "%.0f MiB", 1.0/(1<<20)) }

// Fact gives the process's name, number and memory.
func (p Process) Fact() Fact {
	f := p.Memory.bytesFact("Process")
	f.Text = fmt.Sprintf("%s (%d): %s", cmp.Or(p.Name, "unknown"), p.PID, f.Text)
	return f
}

// Facts lists what the card is and its readings, without its processes.
func (c Card) Facts() []Fact {
	facts := []Fact{textFact("Name", c.Name), textFact("Driver", c.Driver), textFact("Compute capability", c.Capability)}
	if c.Err != nil {
		return append(facts, textFact("Readings", c.Err.Error()))
	}
	facts = append(facts,
		c.Total.bytesFact("Memory"),
		c.Own.bytesFact("Memory of Warpdesk"),
		c.Others.bytesFact("Memory of others"),
		c.Utilisation.fact("Utilisation", "fraction", "%.0f%%", 100),
		c.Temperature.fact("Temperature", "°C", "%.0f °C", 1),
		c.Power.fact("Power", "W", "%.0f W", 1),
		c.PowerLimit.fact("Power limit", "W", "%.0f W", 1),
		c.Clock.fact("Clock", "MHz", "%.0f MHz", 1),
		c.MemoryClock.fact("Memory clock", "MHz", "%.0f MHz", 1))
	if len(c.Throttling) > 0 {
		facts = append(facts, textFact("Throttling", strings.Join(c.Throttling, ", ")))
	}
	return facts
}

// Facts lists the times by size of job, and for a card, its break-even points,
// its bandwidth and the advice on 32 bits.
func (s *Speeds) Facts() []Fact {
	var facts []Fact
	if s.Card.Emulated {
		facts = append(facts, textFact("Benchmark", "this device is emulated, so its times say nothing about any GPU"))
	}
	facts = append(facts, s.curveFacts("Sweep", "steps", s.Sweep)...)
	facts = append(facts, s.curveFacts("Factors", "bars", s.Factors)...)
	if s.Card.ID == cpuBackend {
		return facts
	}
	gain := Reading{s.Gain32(), s.Gain32() > 0}.fact("32 bits", "times", "%.1f times the speed of 64", 1)
	switch {
	case s.Card.Only32:
		gain.Text = "the card has no 64 bits, so it needs a precision of 32"
	case s.Prefers32():
		gain.Text += ", so a precision of 32 is worth using for large sweeps"
	case gain.Value.Known:
		gain.Text += ", so keep a precision of 64"
	}
	return append(facts,
		Reading{s.Upload, s.Upload > 0}.fact("Upload", "bytes/s", "%.1f GB/s", 1e-9),
		Reading{s.Download, s.Download > 0}.fact("Download", "bytes/s", "%.1f GB/s", 1e-9),
		timeFact("Time to open", s.Start), gain)
}

func timeFact(name string, d time.Duration) Fact {
	return Fact{name, Reading{d.Seconds(), true}, "s", rounded(d)}
}

func (s *Speeds) curveFacts(job, unit string, c Curve) (facts []Fact) {
	for _, p := range c {
		for i, d := range []time.Duration{p.CPU, p.Card, p.Card32} {
			if where := []string{"CPU", "card", "card in 32 bits"}[i]; d > 0 {
				facts = append(facts, timeFact(fmt.Sprintf("%s, %.0f %s, %s", job, p.Steps, unit, where), d))
			}
		}
	}
	if s.Card.ID == cpuBackend {
		return facts
	}
	steps, wins := c.BreakEven()
	even := Reading{steps, wins}.fact(job+" break-even", unit, "the card is faster from %.0f "+unit, 1)
	if !wins {
		even.Text = "none, as the CPU was faster at the largest size"
	}
	return append(facts, even)
}
