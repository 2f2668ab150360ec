//go:build cuda

package cudatest

import (
	"testing"

	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

func use(t testing.TB) controls {
	t.Helper()
	return standin.Use(t, "")
}

func symbols(t testing.TB) []string {
	t.Helper()
	return standin.Symbols(t)
}
