// Package monitor reads the state of NVIDIA cards through NVML, and this
// process's use of the processor. NVML is loaded at run time, on Linux only.
package monitor

import (
	"errors"
	"math"
	"time"
)

// Errors that Open and Card.Err wrap. Each error's text ends with a semicolon and a cure.
var (
	// ErrAbsent is what a healthy machine with no NVIDIA card gives.
	ErrAbsent = errors.New("there are no readings from NVIDIA cards")
	// ErrMismatch means that the driver was updated, and the old one still runs.
	ErrMismatch = errors.New("the NVIDIA driver's library and kernel module differ in version, as after an update")
	// ErrGone means that a card has stopped answering.
	ErrGone = errors.New("the card has stopped answering")
)

// A Reading is a number that a card may not be able to give.
type Reading struct {
	Value float64
	Known bool
}

// Of returns a reading that is known.
func Of(value float64) Reading { return Reading{value, true} }

// A Card is the state of one card at one time.
type Card struct {
	// UUID has the form of kernels.Info's. It is "" if unknown.
	UUID, Name, Driver string
	Capability         string // such as "8.6"

	Used, Total        Reading // bytes
	Utilisation        Reading // the fraction of the time in which a kernel ran
	Temperature        Reading // °C
	Power, PowerLimit  Reading // W
	Clock, MemoryClock Reading // MHz
	// Throttling says what holds the clocks down. Idleness does not count.
	Throttling []string
	// Processes are those that hold memory, largest first.
	Processes []Process
	// Err, if not nil, is why there are no readings.
	Err error
}

// A Process is a program that uses a card.
type Process struct {
	PID    int
	Name   string // with no folder or arguments; "" if unknown
	Memory Reading
	Own    bool
}

// Shares splits the memory in use between this process and the others. held is
// what the caller knows itself to hold. It stands in where NVML cannot tell, as
// under WSL, or in a container, where NVML gives the host's process numbers.
func (c Card) Shares(held int64) (own, others Reading) {
	own = Of(float64(held))
	for _, p := range c.Processes {
		switch {
		case !p.Memory.Known:
		case p.Own:
			own.Value = math.Max(own.Value, p.Memory.Value)
		default:
			others = Of(others.Value + p.Memory.Value)
		}
	}
	if c.Used.Known { // it also counts processes that are not listed
		others = Of(math.Max(c.Used.Value-own.Value, 0))
	}
	return own, others
}

// A Monitor reads the cards that were there when it was opened. Its methods
// may be called from any goroutine.
type Monitor interface {
	// Read returns each card, in no useful order. After Close it returns none.
	Read() []Card
	Close()
}

// Open loads and starts NVML.
func Open() (Monitor, error) { return open() }

// ProcessorTime returns the time that all cores have spent on this process.
func ProcessorTime() (time.Duration, error) { return processorTime() }
