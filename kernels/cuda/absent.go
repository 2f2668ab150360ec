//go:build !cuda

package cuda

import (
	"errors"

	"github.com/warpdesk/warpdesk/kernels"
)

var errNotBuilt = &Error{
	Stage:  StageBuild,
	Cause:  errors.New("this program was built without CUDA"),
	Cure:   "install cuda.h and run `make build` again",
	Absent: true,
}

func devices() ([]kernels.Info, error) { return nil, errNotBuilt }

func open(int) (kernels.Device, error) { return nil, errNotBuilt }
