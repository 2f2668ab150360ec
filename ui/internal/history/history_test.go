package history

import (
	"slices"
	"testing"

	"github.com/warpdesk/warpdesk/engine"
)

func TestHistoryIsBoundedAndEarlierOnesNeverChange(t *testing.T) {
	const most = int(Length/Every) + 1
	var samples, early []engine.Sample
	for i := range 5 * most {
		if samples = add(samples, engine.Sample{EngineMemory: int64(i)}); i == most+7 {
			early = samples
		}
	}
	if len(samples) != most || cap(samples) > 2*most || samples[0].EngineMemory != int64(4*most) {
		t.Errorf("%d samples in room for %d, from number %d", len(samples), cap(samples), samples[0].EngineMemory)
	}
	for i, s := range early {
		if s.EngineMemory != int64(i+8) {
			t.Fatalf("sample %d of an earlier history became number %d", i, s.EngineMemory)
		}
	}
}

func TestHeldFollowsTheCardsInUse(t *testing.T) {
	card := func(id string, gpu bool, own float64) engine.Card {
		return engine.Card{Device: engine.Device{ID: id, GPU: gpu}, Own: engine.Reading{Value: own, Known: true}}
	}
	real0, real1, emulated := card("cuda:0", true, 1), card("cuda:1", true, 10), card("opencl:0", false, 100)
	for _, c := range []struct {
		device string
		cards  []engine.Card
		want   float64
	}{
		{"cuda:1", []engine.Card{real0, real1, emulated}, 10},
		{"cuda:1,0", []engine.Card{real0, real1, emulated}, 11},
		{"opencl", []engine.Card{real0, emulated}, 100},
		{"cpu", []engine.Card{real0, emulated}, 1},
		{"cpu", []engine.Card{emulated}, 1000},
	} {
		h := History{Device: engine.Device{ID: c.device}, Samples: []engine.Sample{{}, {}, {Cards: c.cards, EngineMemory: 1000}}}
		if got := h.Held(h.InUse(), 2); !slices.Equal(got, []float64{0, c.want}) {
			t.Errorf("after a job on %s, held %v, want 0 and %v", c.device, got, c.want)
		}
	}
}
