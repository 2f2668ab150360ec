//go:build cuda

package cuda

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
)

func TestFailuresNameTheirStage(t *testing.T) {
	for name, c := range map[string]struct {
		machine     cudatest.Options
		visible     string
		stage       Stage
		absent      bool
		cause, cure string
	}{
		"old":      {cudatest.Options{Version: 11080}, "", StageDriver, false, "too old", "525"},
		"mismatch": {cudatest.Options{Fail: "cuInit", With: cudatest.Mismatch}, "", StageDriver, false, "after an update", "restart"},
		"no card":  {cudatest.Options{Hidden: 1}, "", StageCards, true, "finds no card", "nvidia-smi"},
		"hidden":   {cudatest.Options{Hidden: 1}, "-1", StageCards, false, `CUDA_VISIBLE_DEVICES="-1"`, "unset"},
		"context":  {cudatest.Options{Fail: "cuCtxCreate", With: cudatest.OutOfMemory}, "", StageContext, false, "memory", "close other"},
		"kernels":  {cudatest.Options{Capability: 52}, "", StageKernels, false, "load the kernels", "6.1"},
	} {
		t.Run(name, func(t *testing.T) {
			cudatest.Use(t, c.machine)
			if t.Setenv("CUDA_VISIBLE_DEVICES", c.visible); c.visible == "" {
				must(t, os.Unsetenv("CUDA_VISIBLE_DEVICES"))
			}
			_, err := Open(0)
			e, ok := errors.AsType[*Error](err)
			if !ok || e.Stage != c.stage || e.Absent != c.absent {
				t.Fatalf("got %#v, want stage %d and Absent %v", err, c.stage, c.absent)
			}
			wantText(t, e.Cause, c.cause)
			wantText(t, e.Cure, c.cure)
		})
	}
}

func TestOneCallFailingForGood(t *testing.T) {
	driver := cudatest.Use(t, cudatest.Options{Fail: "cuMemAlloc", After: 1, With: cudatest.OutOfMemory, Forever: true})
	r := newRig(t)
	r.alloc(1 << 20)
	for range 3 {
		if _, err := r.Alloc(8); !errors.Is(err, kernels.ErrOutOfMemory) {
			t.Errorf("Alloc() = %v, want ErrOutOfMemory", err)
		}
	}
	r.wait() // other calls still work
	if call := driver.FailedCall(); call != "cuMemAlloc" || !slices.Contains(cudatest.Calls(t), call) || driver.Count(call) < 4 {
		t.Errorf("%q failed, and was made %d times", call, driver.Count(call))
	}
	if driver.Allocated() != 1<<20 || driver.Contexts() != 1 {
		t.Errorf("%d bytes in %d contexts, want 1 MiB in 1", driver.Allocated(), driver.Contexts())
	}
}

func TestCorruptionIsSilent(t *testing.T) {
	driver := cudatest.Use(t, cudatest.Options{})
	r := newRig(t)
	add := r.probe("add", false)
	must(t, addOnce(t.Context(), r.device, add, 5))
	driver.Set(cudatest.Options{Corrupt: true})
	if err := addOnce(t.Context(), r.device, add, 5); !errors.Is(err, errWrongResult) {
		t.Errorf("got %v, want a wrong result and no other error", err)
	}
}
