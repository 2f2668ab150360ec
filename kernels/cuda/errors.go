//go:build cuda

package cuda

import (
	"errors"
	"fmt"
	"os"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/driver"
)

var errClosed = errors.New("used after Close")

// explain says what was being done when err came.
func explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	err = withCure(err)
	if e, ok := errors.AsType[*Error](err); ok {
		longer := *e
		longer.Cause = fmt.Errorf("%s: %w", doing, e.Cause)
		return &longer
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// during marks an explained error with the stage that it ended.
func during(stage Stage, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	staged := *e
	staged.Stage = stage
	return &staged
}

// startError explains why the driver did not start, or found no card.
func startError(err error) error {
	result, _ := driver.ResultOf(err)
	visible, limited := os.LookupEnv("CUDA_VISIBLE_DEVICES")
	switch {
	case errors.Is(err, driver.ErrNotInstalled):
		return &Error{Stage: StageLibrary, Cause: err, Cure: "install one to use an NVIDIA card", Absent: true}
	case errors.Is(err, driver.ErrDamaged):
		return &Error{Stage: StageLibrary, Cause: err, Cure: driver.Reinstall}
	case errors.Is(err, driver.ErrLacksCall):
		return &Error{Stage: StageDriver, Cause: err, Cure: driver.Update}
	case result == driver.Mismatch:
		cause := fmt.Errorf("the NVIDIA driver's library and kernel module differ in version, as after an update: %w", result)
		return &Error{Stage: StageDriver, Cause: cause, Cure: result.Cure()}
	case result == driver.NoDevice && limited:
		cause := fmt.Errorf("CUDA_VISIBLE_DEVICES=%q hides every card: %w", visible, result)
		return &Error{Stage: StageCards, Cause: cause, Cure: "unset CUDA_VISIBLE_DEVICES, or name a card in it"}
	case result == driver.NoDevice:
		cause := fmt.Errorf("the NVIDIA driver finds no card: %w", result)
		return &Error{Stage: StageCards, Cause: cause, Cure: result.Cure(), Absent: true}
	}
	return during(StageDriver, explain("start CUDA", err))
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
		return &Error{Cause: kernels.ErrOutOfMemory, Cure: "lower the batch size, or close other programs that use the card"}
	}
	return &Error{Cause: result, Cure: result.Cure()}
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
	return &Error{Cause: fmt.Errorf("%w: %w", kernels.ErrLost, err), Cure: cure}
}
