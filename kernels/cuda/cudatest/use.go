//go:build cuda

package cudatest

import (
	"fmt"
	"testing"

	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

func use(t testing.TB, o Options) {
	t.Helper()
	settings := fmt.Sprintf("cards=%d fail=%s after=%d", max(o.Cards, 1), o.Fail, o.After)
	if o.Memory > 0 {
		settings += fmt.Sprintf(" memory=%d", o.Memory)
	}
	if o.Lose {
		settings += " code=719 forever=1"
	}
	driver := standin.Use(t, settings)
	if o.Fail != "" {
		driver.AllowLeaks()
	}
}
