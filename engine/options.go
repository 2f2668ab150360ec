package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// Options say where and how jobs run. The zero value lets the engine choose.
type Options struct {
	// Device is "auto" or "", "cpu", or "cuda" with an optional ":N".
	Device string
	// CPUOnly makes "auto" mean the processor.
	CPUOnly bool
	// BatchSize is the most parameter sets in a batch, or 0 to choose.
	BatchSize int
	// Threads is the most processor threads to use, or 0 for all.
	Threads int
}

const maxThreads = 4096

// Validate reports the first option that makes no sense. It opens no device.
func (o Options) Validate() error {
	switch {
	case o.BatchSize < 0:
		return fmt.Errorf("the batch size is %d, and must be 0 for automatic or more", o.BatchSize)
	case o.Threads < 0 || o.Threads > maxThreads:
		return fmt.Errorf("the number of threads is %d, and must be from 0 for all to %d", o.Threads, maxThreads)
	}
	_, err := parseDevice(o.Device)
	return err
}

// A deviceKey identifies a device that can be opened.
type deviceKey struct {
	backend string // "" for auto
	number  int    // the card's ordinal, or the processor's threads
}

func parseDevice(text string) (deviceKey, error) {
	backend, ordinal, numbered := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	n, err := strconv.ParseUint(ordinal, 10, 16)
	switch {
	case (backend == "" || backend == "auto") && !numbered:
		return deviceKey{}, nil
	case backend == "cpu" && !numbered, backend == "cuda" && (!numbered || err == nil):
		return deviceKey{backend, int(n)}, nil
	}
	return deviceKey{}, fmt.Errorf("unknown device %q: choose auto, cpu, cuda or cuda:N", text)
}
