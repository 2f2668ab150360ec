//go:build cuda

package cuda

import (
	"errors"
	"fmt"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
)

var errClosed = errors.New("used after Close")

// explain says what was being done when err came, and turns a bare result of
// the driver into a cause and a cure.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	if result, ok := driver.ResultOf(err); ok {
		switch {
		case result.Fatal():
			err = asLost(result)
		case result == driver.OutOfMemory:
			err = fmt.Errorf("%w; lower the batch size, or close other programs that use the card", kernels.ErrOutOfMemory)
		default:
			err = fmt.Errorf("%w; %s", result, result.Cure())
		}
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// asLost marks err as one after which the device cannot be trusted.
func asLost(err error) error {
	if err == nil || errors.Is(err, kernels.ErrLost) {
		return err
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
