//go:build !cuda

package cuda

import (
	"strings"
	"testing"
)

func TestBuildWithoutCUDASaysSo(t *testing.T) {
	_, listErr := Devices()
	_, openErr := Open(0)
	for _, err := range []error{listErr, openErr} {
		if err == nil || !strings.Contains(err.Error(), "built without CUDA") {
			t.Errorf("got %v, want an error that says CUDA was left out", err)
		}
	}
}
