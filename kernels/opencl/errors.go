package opencl

import (
	"errors"
	"fmt"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

const installDriver = "install the OpenCL driver of your card's maker"

var errClosed = errors.New("used after Close")

// explain says what was being done when err came, and what to do about it.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, withCure(err))
}

// withCure adds the cure to an error of the driver, unless it has one.
func withCure(err error) error {
	code, ok := errors.AsType[cl.Code](err)
	if !ok || errors.Is(err, kernels.ErrLost) || errors.Is(err, kernels.ErrOutOfMemory) {
		return err
	}
	switch code {
	case cl.MemoryAllocationFailure, cl.OutOfResources, cl.OutOfHostMemory, cl.InvalidBufferSize:
		return outOfMemory(err)
	case cl.InvalidContext, cl.InvalidQueue, cl.EarlierCommandFailed:
		return asLost(err)
	case cl.DeviceNotAvailable:
		return fmt.Errorf("%w; close the program that holds the card", err)
	}
	return fmt.Errorf("%w; update the card's driver, and if that does not help, report it with the output of `warpdesk doctor`", err)
}

func outOfMemory(cause error) error {
	return fmt.Errorf("%w: %w; lower the batch size, or close other programs that use the card", kernels.ErrOutOfMemory, cause)
}

// asLost marks err as one after which the device cannot be trusted.
func asLost(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w; restart Warpdesk to use the card again, with a lower batch size if it drives a display", kernels.ErrLost, err)
}

// afterWait judges the error of work that had been accepted. Drivers find room
// for a buffer only when it is used, and report a kernel's fault as a lack of
// resources, so only the plain lack of memory leaves the device sound.
func afterWait(err error) error {
	if errors.Is(err, cl.MemoryAllocationFailure) {
		return outOfMemory(err)
	}
	return asLost(err)
}
