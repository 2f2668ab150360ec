// Package opencl runs kernels on any vendor's card, through OpenCL 1.2.
package opencl

import (
	"errors"

	"github.com/warpdesk/warpdesk/kernels"
)

var errNoLibrary = errors.New("no OpenCL library is loaded; this build does not look for one")

// Devices describes each device, in the order of the ordinals that Open takes.
// If there is none, the error says why and what to do about it.
func Devices() ([]kernels.Info, error) { return nil, errNoLibrary }

// Open prepares a device for work.
func Open(int) (kernels.Device, error) { return nil, errNoLibrary }
