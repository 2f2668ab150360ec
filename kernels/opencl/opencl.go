// Package opencl runs kernels on any vendor's card, through OpenCL 1.2.
//
// The OpenCL library is loaded on first use, so the program needs no SDK to
// build and no library to start.
package opencl

import (
	"fmt"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// installed looks once, since the library too reads its list of drivers only once.
var installed = sync.OnceValues(func() ([]card, error) { return findCards(cl.Libraries()) })

// Devices describes each device, in the order of the ordinals that Open takes.
// GPUs come first, and the others have the class Emulated. If there is none,
// the error says why and what to do about it.
func Devices() ([]kernels.Info, error) {
	cards, err := installed()
	var infos []kernels.Info
	for _, c := range cards {
		infos = append(infos, c.info)
	}
	return infos, err
}

// Open prepares a device for work. The driver compiles the kernels for it,
// which takes seconds unless it has kept them from an earlier run.
func Open(ordinal int) (kernels.Device, error) {
	cards, err := installed()
	if err != nil {
		return nil, err
	}
	if ordinal < 0 || ordinal >= len(cards) {
		return nil, fmt.Errorf("there is no opencl:%d; the last device is opencl:%d", ordinal, len(cards)-1)
	}
	d, err := open(cards[ordinal], source)
	if err != nil {
		return nil, err
	}
	return d, nil
}
