// Package history keeps the latest readings of the machine, for the status bar
// and the Diagnostics page.
package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/warpdesk/warpdesk/engine"
)

// How often a sample is taken, and how long it is kept.
const (
	Every  = 500 * time.Millisecond
	Length = 30 * time.Minute
)

// A History is the state of an engine, and the samples that led up to it. Once
// made it never changes, so any goroutine may read it.
type History struct {
	Samples []engine.Sample // oldest first
	Device  engine.Device   // of the latest job
	Jobs    []engine.JobRecord
}

// Watch samples e until ctx ends, and gives show each new history.
func Watch(ctx context.Context, e *engine.Engine, show func(History)) {
	monitor := e.NewMonitor()
	defer monitor.Close()
	tick := time.NewTicker(Every)
	defer tick.Stop()
	var samples []engine.Sample
	for {
		samples = add(samples, monitor.Sample())
		show(History{Samples: samples, Device: e.Status().Device, Jobs: e.Jobs()})
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

// add drops the oldest sample if it must. It writes over none, since earlier
// histories share them.
func add(samples []engine.Sample, s engine.Sample) []engine.Sample {
	const most = int(Length/Every) + 1
	return append(samples[max(0, len(samples)+1-most):], s)
}

// Latest returns the newest sample, or an empty one.
func (h History) Latest() engine.Sample {
	if len(h.Samples) == 0 {
		return engine.Sample{}
	}
	return h.Samples[len(h.Samples)-1]
}

// Key tells a card from the others, whatever their order in a sample.
func Key(c engine.Card) string { return cmp.Or(c.Device.ID, c.Device.UUID, c.Name) }

// Card returns the card of s that has a key, or one with no known reading.
func Card(s engine.Sample, key string) engine.Card {
	if i := slices.IndexFunc(s.Cards, func(c engine.Card) bool { return Key(c) == key }); i >= 0 {
		return s.Cards[i]
	}
	return engine.Card{}
}

// IDs splits the ID of several cards: cuda:0,1 is cuda:0 and cuda:1. A back
// end's name alone means its first card.
func IDs(device string) (ids []string) {
	backend, ordinals, _ := strings.Cut(device, ":")
	if backend == "" || backend == "auto" || backend == "cpu" {
		return []string{cmp.Or(backend, "auto")}
	}
	for ordinal := range strings.SplitSeq(cmp.Or(ordinals, "0"), ",") {
		ids = append(ids, backend+":"+ordinal)
	}
	return ids
}

// InUse returns the cards of the latest job, or if it used none, the real ones.
func (h History) InUse() []engine.Card {
	ids := IDs(h.Device.ID)
	var used, gpus []engine.Card
	for _, c := range h.Latest().Cards {
		if slices.Contains(ids, c.Device.ID) {
			used = append(used, c)
		}
		if c.Device.GPU {
			gpus = append(gpus, c)
		}
	}
	if len(used) > 0 {
		return used
	}
	return gpus
}

// Held returns what Warpdesk held on some cards in each of the last n samples,
// or with no card, the engine's memory.
func (h History) Held(cards []engine.Card, n int) (bytes []float64) {
	for _, s := range h.Samples[max(0, len(h.Samples)-n):] {
		var sum float64
		for _, c := range cards {
			sum += Card(s, Key(c)).Own.Value
		}
		if len(cards) == 0 {
			sum = float64(s.EngineMemory)
		}
		bytes = append(bytes, sum)
	}
	return bytes
}
