//go:build cuda

package cuda

import (
	"errors"
	"fmt"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
)

var errClosed = errors.New("used after Close")

// explain says what was being done when err came.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, withCure(err))
}

// withCure turns a bare result of the driver into a cause and a cure.
func withCure(err error) error {
	result, ok := driver.ResultOf(err)
	switch {
	case !ok:
		return err
	case result.Fatal():
		return asLost(result)
	case result == driver.OutOfMemory:
		return fmt.Errorf("%w; lower the batch size, or close other programs that use the card", kernels.ErrOutOfMemory)
	}
	return fmt.Errorf("%w; %s", result, result.Cure())
}

// asLost marks err as one after which the device cannot be trusted.
func asLost(err error) error {
	if err == nil {
		return nil
	}
	cure := "restart Warpdesk to use the card again"
	if result, ok := driver.ResultOf(err); ok {
		err = result
		if result == driver.LaunchTimeout {
			cure += ", with a lower batch size"
		}
	}
	return fmt.Errorf("%w: %w; %s", kernels.ErrLost, err, cure)
}
