//go:build cuda

package cuda

import (
	"os"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
	"github.com/warpdesk/warpdesk/kernels/internal/backendtest"
)

func runSuite(t *testing.T, ordinal int) {
	dev, err := Open(ordinal)
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	t.Logf("%s is %s", dev.Info().ID, dev.Info().Name)
	backendtest.Run(t, dev)
}

func TestOnTheStandIn(t *testing.T) {
	cudatest.Use(t, cudatest.Options{})
	runSuite(t, 0)
}

func TestOnRealCards(t *testing.T) {
	if os.Getenv(roleVariable) != "cards" {
		out := rerun(t, "cards", nil, "-test.v", "-test.run=^"+t.Name()+"$")
		if strings.Contains(out, "--- SKIP: "+t.Name()+" ") {
			t.Skip(out)
		}
		t.Log(out)
		return
	}
	cards, err := Devices()
	if err != nil {
		t.Skip(err)
	}
	for ordinal := range cards {
		runSuite(t, ordinal)
	}
}
