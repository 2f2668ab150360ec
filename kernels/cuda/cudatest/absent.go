//go:build !cuda

package cudatest

import "testing"

const notBuilt = "built without CUDA; `make test` includes it where it finds cuda.h"

func use(t testing.TB) controls {
	t.Helper()
	t.Skip(notBuilt)
	return nil
}

func symbols(t testing.TB) []string {
	t.Helper()
	t.Skip(notBuilt)
	return nil
}
