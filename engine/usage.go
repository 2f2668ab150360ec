package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/warpdesk/warpdesk/engine/internal/plan"
)

// Usage says where a job ran and what it took.
type Usage struct {
	// Device is the one that finished the job. For several cards its ID is as in "cuda:0,1".
	Device    Device
	Reason    string // why that device
	Precision int    // in bits
	Batches   int
	// Elapsed is by the clock. The others add up the device's streams, which
	// work at the same time, so they can exceed it.
	Elapsed, Upload, Compute, Download time.Duration
	PeakMemory                         int64 // bytes of device memory
	// Rechecked counts the card's results that the processor computed again.
	Rechecked int
	// Warnings tell of a fallback, a lack of memory or a wrong result. They must be shown.
	Warnings []string
	// IdleCard is the ID of a GPU that auto left unused, or "".
	IdleCard string

	compare func(context.Context, Progress) (Comparison, error)
}

// String gives all but the warnings, on one line.
func (u Usage) String() string {
	var bits, rechecked string
	if u.Precision == 32 {
		bits = " in 32 bits"
	}
	if u.Rechecked > 0 {
		rechecked = fmt.Sprintf("; %d results rechecked on the CPU", u.Rechecked)
	}
	return fmt.Sprintf("%s on %s%s: %s; upload %s, compute %s, download %s; peak memory %.1f MiB%s",
		rounded(u.Elapsed), u.Device, bits, u.Reason, rounded(u.Upload), rounded(u.Compute), rounded(u.Download), float64(u.PeakMemory)/(1<<20), rechecked)
}

func (u *Usage) add(other Usage) {
	u.Upload, u.Compute, u.Download = u.Upload+other.Upload, u.Compute+other.Compute, u.Download+other.Download
	u.Batches, u.Rechecked, u.PeakMemory = u.Batches+other.Batches, u.Rechecked+other.Rechecked, max(u.PeakMemory, other.PeakMemory)
}

func rounded(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func (m *meter) usage(on *plan.Target, r *route, elapsed time.Duration) Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	u := Usage{
		Device: describe(on.Devices[0].Info()), Reason: r.reason, Precision: on.Precision.Bits(), Batches: on.Batches,
		Elapsed: elapsed, Upload: m.timing.Upload, Compute: m.timing.Compute, Download: m.timing.Download, PeakMemory: m.peak,
		Rechecked: on.Rechecked, Warnings: on.Warnings, IdleCard: r.idleCard,
	}
	for _, dev := range on.Devices[1:] {
		other := describe(dev.Info())
		_, ordinal, _ := strings.Cut(other.ID, ":")
		u.Device.ID, u.Device.Name, u.Device.Emulated = u.Device.ID+","+ordinal, u.Device.Name+" and "+other.Name, u.Device.Emulated || other.Emulated
	}
	if r.mayFallBack && u.Device.ID == cpuBackend {
		u.Reason = r.devices[0].Info().ID + " failed"
	}
	return u
}
