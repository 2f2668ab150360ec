package opencl

import (
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

func TestNoLibrary(t *testing.T) {
	_, err := findCards([]string{"libNoSuchOpenCL.so"})
	wantMention(t, err, "found no OpenCL library (libNoSuchOpenCL.so)", installDriver)
	if runtime.GOOS == "linux" {
		_, err = findCards([]string{"libm.so.6"})
		wantMention(t, err, "libm.so.6 lacks clGetPlatformIDs", installDriver)
	}
}

func TestNoDriver(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's loader can be shown an empty list of drivers")
	}
	if !isChild() {
		firstCard(t)
		rerun(t, []string{"OCL_ICD_VENDORS=" + t.TempDir(), "OCL_ICD_FILENAMES="})
		return
	}
	_, err := Devices()
	wantMention(t, err, "found no driver", installDriver)
	_, err = Open(0)
	wantMention(t, err, "found no driver", installDriver)
}

// madeUpCard returns the properties of a fit GPU, after a change.
func madeUpCard(change func(*cl.Properties)) cl.Properties {
	p := cl.Properties{
		Name: "Card", Platform: "Maker", Driver: "1.5", Version: "OpenCL 3.0 Extra", Extensions: []string{"cl_khr_fp64"},
		GPU: true, Available: true, Compiler: true, LittleEndian: true, Units: 10, LargestGroup: 256, Memory: 1 << 30,
		ExactDivide32: true, IEEE32: true,
	}
	change(&p)
	return p
}

func TestDescribe(t *testing.T) {
	type (
		p    = cl.Properties
		info = kernels.Info
	)
	emulated := func(i *info) { i.Class, i.Watchdog, i.Threads = kernels.Emulated, false, 640 }
	for name, c := range map[string]struct {
		given func(*p)
		want  func(*info)
	}{
		"no fp64":          {func(p *p) { p.Extensions = []string{"cl_khr_fp16"} }, func(i *info) { i.Only32 = true }},
		"a rough quotient": {func(p *p) { p.ExactDivide32 = false }, func(i *info) { i.Inexact32 = true }},
		"no denormals":     {func(p *p) { p.IEEE32 = false }, func(i *info) { i.Inexact32 = true }},
		"no watchdog":      {func(p *p) { p.NoWatchdog = true }, func(i *info) { i.Watchdog = false }},
		"Intel":            {func(p *p) { p.Vendor = vendorIntel }, func(i *info) { i.Threads = 1280 }},
		"a processor":      {func(p *p) { p.GPU = false }, emulated},
		"a simulated GPU":  {func(p *p) { p.Name = "llvmpipe" }, func(i *info) { emulated(i); i.Name, i.Streams = "llvmpipe", 1 }},
		"a UUID": {
			func(p *p) { p.UUID = [16]byte{0: 0x0a, 4: 0xb1, 6: 2, 8: 3, 10: 4, 15: 0xff} },
			func(i *info) { i.UUID = "0a000000-b100-0200-0300-0400000000ff" },
		},
	} {
		want := info{
			Name: "Card", Class: kernels.GPU, Threads: 2560, Streams: 3, Driver: "Maker 1.5",
			Model: "OpenCL 3.0, 10 compute units", Memory: 1 << 30, Watchdog: true,
		}
		c.want(&want)
		if diff := cmp.Diff(want, describe(madeUpCard(c.given))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestUnfitDevices(t *testing.T) {
	must(t, checkFit(madeUpCard(func(p *cl.Properties) { p.Version = "OpenCL 1.2" })))
	for cause, change := range map[string]func(*cl.Properties){
		"1.2 is needed":      func(p *cl.Properties) { p.Version = "OpenCL 1.1 Mesa 22.3" },
		"not available":      func(p *cl.Properties) { p.Available = false },
		"no compiler":        func(p *cl.Properties) { p.Compiler = false },
		"no 64-bit integers": func(p *cl.Properties) { p.Embedded = true },
		"big-endian":         func(p *cl.Properties) { p.LittleEndian = false },
	} {
		wantMention(t, checkFit(madeUpCard(change)), cause)
	}
}

func TestGPUsComeFirst(t *testing.T) {
	cards := []card{
		{info: kernels.Info{Name: "processor", Class: kernels.Emulated}},
		{info: kernels.Info{Name: "b", Class: kernels.GPU}},
		{info: kernels.Info{Name: "a", Class: kernels.GPU}},
	}
	number(cards)
	for i, want := range []string{"opencl:0 b", "opencl:1 a", "opencl:2 processor"} {
		if got := cards[i].info.ID + " " + cards[i].info.Name; got != want {
			t.Errorf("card %d is %s, want %s", i, got, want)
		}
	}
}
