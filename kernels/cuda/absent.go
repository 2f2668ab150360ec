//go:build !cuda

package cuda

import (
	"errors"

	"github.com/warpdesk/warpdesk/kernels"
)

var errNotBuilt = errors.New("this program was built without CUDA; install cuda.h and run `make build` again")

func devices() ([]kernels.Info, error) { return nil, errNotBuilt }

func open(int) (kernels.Device, error) { return nil, errNotBuilt }
