//go:build cuda

package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
)

const (
	// minVersion is CUDA 12.0, whose compiler writes the PTX.
	minVersion = 12000
	// busyStreams lets an upload, a kernel and a download run at once.
	busyStreams = 3
)

func devices() ([]kernels.Info, error) {
	count, err := countCards()
	if err != nil {
		return nil, err
	}
	infos := make([]kernels.Info, count)
	for i := range infos {
		if _, infos[i], err = findCard(i); err != nil {
			return nil, explain(fmt.Sprintf("describe cuda:%d", i), err)
		}
	}
	return infos, nil
}

// countCards loads the driver, so it must come before any call of package cu.
func countCards() (int, error) {
	if err := driver.Load(); err != nil {
		return 0, explain("start CUDA", err)
	}
	if v := cu.Version(); v < 0 {
		return 0, errors.New("the NVIDIA driver does not tell its version; " + driver.Reinstall)
	} else if v < minVersion {
		return 0, fmt.Errorf("the NVIDIA driver supports only CUDA %d.%d; %s", v/1000, v%1000/10, driver.Update)
	}
	count, err := cu.NumDevices()
	if err == nil && count == 0 {
		err = cu.NoDevice
	}
	return count, explain("count NVIDIA cards", err)
}

func findCard(ordinal int) (cu.Device, kernels.Info, error) {
	card, err := cu.GetDevice(ordinal)
	if err != nil {
		return card, kernels.Info{}, err
	}
	name, nameErr := card.Name()
	processors, processorsErr := card.Attribute(cu.MultiprocessorCount)
	resident, residentErr := card.Attribute(cu.MaxThreadsPerMultiprocessor)
	info := kernels.Info{
		ID:      fmt.Sprintf("cuda:%d", ordinal),
		Name:    name,
		Class:   kernels.GPU,
		Threads: processors * resident,
		Streams: busyStreams,
	}
	if strings.Contains(name, "stand-in") {
		info.Class = kernels.Emulated
	}
	return card, info, cmp.Or(nameErr, processorsErr, residentErr)
}
