//go:build !cuda

package cudatest

import "testing"

func use(t testing.TB, _ Options) {
	t.Helper()
	t.Skip("built without CUDA; `make test` includes it where it finds cuda.h")
}
