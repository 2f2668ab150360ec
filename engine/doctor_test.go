package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda"
	"github.com/warpdesk/warpdesk/kernels/cuda/cudatest"
)

// firstFault returns the first check that failed or has a cure, and its list's title.
func firstFault(lists []Checklist) string {
	for _, list := range lists {
		for _, c := range list.Checks {
			if c.State == Failed || c.Cure != "" {
				return fmt.Sprintf("%s | %s %s | %s | %s", list.Title, c.Name, c.State, c.Detail, c.Cure)
			}
		}
	}
	return ""
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing from\n%s", part, text)
		}
	}
}

func setVisibleDevices(t *testing.T, value string) {
	if t.Setenv("CUDA_VISIBLE_DEVICES", value); value == "" {
		_ = os.Unsetenv("CUDA_VISIBLE_DEVICES") // Setenv has just shown the name to be good
	}
}

func TestEachCauseHasItsCure(t *testing.T) {
	for name, c := range map[string]struct {
		machine     cudatest.Options
		visible, id string
		want        []string
	}{
		"too old":  {cudatest.Options{Version: 11080}, "", "cuda", []string{"Driver failed", "too old", "11.8", "| update"}},
		"mismatch": {cudatest.Options{Fail: "cuInit", With: cudatest.Mismatch, Forever: true}, "", "cuda", []string{"Driver failed", "update", "| restart"}},
		"hidden":   {cudatest.Options{Hidden: 1}, "-1", "cuda", []string{"Cards failed", "CUDA_VISIBLE_DEVICES", "NVML sees CUDA stand-in 0", "| unset"}},
		"missing":  {cudatest.Options{}, "", "cuda:4", []string{"Chosen device failed", "no cuda:4", "| choose auto, or one of cuda:0"}},
		"context":  {cudatest.Options{Fail: "cuCtxCreate", With: cudatest.OutOfMemory}, "", "cuda", []string{"cuda:0", "Context failed", "memory", "close other"}},
		"kernels":  {cudatest.Options{Capability: 52}, "", "cuda", []string{"cuda:0", "Kernel load failed", "| use a card of compute capability 6.1"}},
		"corrupt":  {cudatest.Options{Corrupt: true}, "", "cuda", []string{"cuda:0", "Self-test of", "failed", "| do not trust"}},
		"lost":     {cudatest.Options{Fail: "cuLaunchKernel", With: cudatest.LostCard}, "", "cuda", []string{"Self-test of", "device lost", "| restart Warpdesk"}},
		"OpenCL":   {cudatest.Options{}, "", "opencl", []string{"OpenCL", "failed", "no OpenCL library", "| install one"}},
	} {
		t.Run(name, func(t *testing.T) {
			cudatest.Use(t, c.machine)
			setVisibleDevices(t, c.visible)
			lists, err := withoutOpenCL(t, Options{}).DiagnoseDevice(t.Context(), c.id, nil)
			if err != nil {
				t.Fatal(err)
			}
			wantInOrder(t, firstFault(lists), c.want...)
		})
	}
}

func TestHealthyCardPassesEveryCheck(t *testing.T) {
	driver := cudatest.Use(t, cudatest.Options{Cards: 2, Hidden: 1})
	setVisibleDevices(t, "1")
	lists, err := withoutOpenCL(t, Options{CPUOnly: true}).Diagnose(t.Context(), nil)
	if err != nil || len(lists) != 5 || slices.ContainsFunc(lists, Checklist.Failed) {
		t.Fatalf("got %+v and %v", lists, err)
	}
	wantInOrder(t, firstFault(lists), "Other cards skipped", `CUDA_VISIBLE_DEVICES="1" hides CUDA stand-in 0`)
	card := lists[2]
	if card.DeviceID != "cuda:0" || len(card.Checks) != 2+len(kernels.All())/2 {
		t.Fatalf("the card's checklist is %+v", card)
	}
	for _, c := range card.Checks[2:] {
		if c.State != Passed || !strings.HasSuffix(c.Detail, "in 64 bits and in 32") {
			t.Errorf("got %+v", c)
		}
	}
	if n := driver.Contexts(); n != 0 {
		t.Errorf("with acceleration off, %d cards stayed open", n)
	}
}

func TestAbsenceFailsOnlyWhereACardShouldBe(t *testing.T) {
	for stage, name := range map[cuda.Stage]string{cuda.StageBuild: "Build", cuda.StageLibrary: "Library", cuda.StageCards: "Cards"} {
		err := &cuda.Error{Stage: stage, Cause: errors.New("cause"), Cure: "cure", Absent: true}
		for want, list := range map[string]Checklist{
			" skipped | cause | cure":             cudaChecklist(nil, err, false, nil),
			" failed | cause | cure":              cudaChecklist(nil, err, true, nil),
			" failed | cause; NVML sees A | cure": cudaChecklist(nil, err, false, []string{"A"}),
		} {
			if got := firstFault([]Checklist{list}); got != "CUDA | "+name+want {
				t.Errorf("got %q, want %q", got, name+want)
			}
		}
	}
}

func TestDeviceOfTheOptionsMustBeThere(t *testing.T) {
	cudatest.Use(t, cudatest.Options{Hidden: 1, NoNVML: true})
	setVisibleDevices(t, "")
	for o, want := range map[Options]bool{{}: false, {Device: "cuda"}: true, {Device: "opencl:1"}: true, {Device: "cuda", CPUOnly: true}: false} {
		lists, err := withoutOpenCL(t, o).Diagnose(t.Context(), nil)
		if err != nil || slices.ContainsFunc(lists, Checklist.Failed) != want {
			t.Errorf("with %+v, got %+v and %v", o, lists, err)
		}
	}
}

func TestDiagnoseCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	lists, err := withoutOpenCL(t, Options{}).DiagnoseDevice(ctx, "cpu", func(float64) { cancel() })
	if lists != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", lists, err)
	}
}
