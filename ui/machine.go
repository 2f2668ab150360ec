package ui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/ui/internal/format"
	"github.com/warpdesk/warpdesk/ui/internal/history"
	"github.com/warpdesk/warpdesk/ui/internal/jobs"
)

// machine is what the window knows of the devices. Asking the engine may take
// time, so the pages read this.
type machine struct {
	devices []engine.Device           // nil until they are found
	speeds  map[string]*engine.Speeds // of those measured, by ID
	history history.History
}

// watch keeps the history up to date until ctx ends.
func (s *shell) watch(ctx context.Context, post func(func())) {
	var mail jobs.Mailbox
	history.Watch(ctx, s.engine, func(h history.History) {
		mail.Send(post, func() {
			h.Device = withPartners(h.Device, s.settings.current.Device)
			s.history = h
			s.status.showHistory(h)
			s.diagnostics.refresh()
		})
	})
}

// withPartners widens a card to all that the settings have share its sweeps.
func withPartners(d engine.Device, chosen string) engine.Device {
	if ids := history.IDs(chosen); len(ids) > 1 && slices.Contains(ids, d.ID) {
		d.ID, d.Name = chosen, format.Count(len(ids), "card")
	}
	return d
}

// survey looks up the devices and their speeds, which a job may have measured.
func (s *shell) survey() {
	s.jobs.Start(&s.machine, "", func(context.Context, *jobs.Job) func() {
		devices, speeds := s.engine.Devices(), map[string]*engine.Speeds{}
		for _, d := range devices {
			if known := s.engine.KnownSpeeds(d.ID); known != nil {
				speeds[d.ID] = known
			}
		}
		return func() {
			s.devices = devices
			maps.Copy(s.speeds, speeds)
			s.showMachine()
		}
	})
}

func (s *shell) learnSpeeds(id string, speeds *engine.Speeds) {
	s.speeds[id] = speeds
	s.showMachine()
}

func (s *shell) showMachine() {
	s.settings.devices.show()
	s.diagnostics.refresh()
}

// advise32 returns why to use 32 bits on some cards, or "" if none was measured
// to gain much.
func advise32(known func(id string) *engine.Speeds, ids ...string) string {
	for _, id := range ids {
		if speeds := known(id); speeds != nil && speeds.Prefers32() {
			return id + " was measured to be " + format.Fixed(speeds.Gain32(), 1) + " times as fast in 32 bits."
		}
	}
	return ""
}

// deviceProblems says why each device that cannot be used cannot.
func deviceProblems(devices []engine.Device) string {
	backends := map[string]string{"cuda": "CUDA", "opencl": "OpenCL"}
	var lines []string
	for _, d := range devices {
		if d.Err != nil {
			lines = append(lines, format.Sentence(cmp.Or(backends[d.ID], d.String())+" cannot be used: "+d.Err.Error()))
		}
	}
	return strings.Join(lines, "\n")
}
