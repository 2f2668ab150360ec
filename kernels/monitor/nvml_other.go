//go:build !linux

package monitor

import "fmt"

func open() (Monitor, error) {
	return nil, fmt.Errorf("%w: Warpdesk reads NVML on Linux only; use the system's own monitor", ErrAbsent)
}
