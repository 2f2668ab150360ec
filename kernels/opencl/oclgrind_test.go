package opencl

import (
	"cmp"
	"context"
	"encoding/binary"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/internal/trial"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// grind runs the current test under Oclgrind, and returns its reports.
func grind(t *testing.T) string {
	t.Helper()
	_, err := exec.LookPath("oclgrind")
	need(t, err)
	// It cannot run all the intrinsics that optimising and inlining leave.
	out := rerun(t, nil, "oclgrind", "--data-races", "--uniform-writes", "--uninitialized", "--check-api", "--max-errors", "20",
		"--build-options", "-cl-opt-disable -Dalways_inline=")
	reports, _, _ := strings.Cut(out, "PASS\n")
	return reports
}

// A ground device works round the way that Oclgrind tracks which bytes are
// initialised. A write from the host makes it forget the rest of the buffer, so
// uploads go through a kernel. A new buffer inherits what it knew of the freed
// one whose place it takes, so a filler takes that place at once.
type ground struct{ *device }

const uploadKernel kernels.Kernel = -1

func openOclgrind(t *testing.T, source func(kernels.Precision) string) ground {
	t.Helper()
	runtime.LockOSThread() // Oclgrind keeps a context's state in the thread that made it
	c := firstCard(t)
	if !strings.Contains(c.info.Name, "Oclgrind") || c.info.Class != kernels.Emulated {
		t.Fatalf("the device is %+v", c.info)
	}
	d := openForTest(t, c, source)

	program, err := d.context.Build(probeKernel("upload", "for (int i = 0; i < args[1]; i++) ints[args[0] + i] = args[2 + i]"), "")
	must(t, err)
	upload, err := program.Kernel("upload")
	must(t, cmp.Or(err, program.Release()))
	d.entries[uploadKernel] = &entry{kernel: upload, groupItems: 1}

	d.memory.MaxIdle = 0
	d.memory.Free = func(b cl.Buffer) {
		must(t, b.Release())
		filler, err := d.context.NewBuffer(1)
		must(t, err)
		t.Cleanup(func() { must(t, filler.Release()) })
	}
	return ground{d}
}

func (d ground) NewStream() (kernels.Stream, error) {
	s, err := d.device.NewStream()
	return groundStream{s}, err
}

type groundStream struct{ kernels.Stream }

func (s groundStream) Upload(dst kernels.Buffer, offset int, src []byte) error {
	args, err := binary.Append(nil, binary.LittleEndian, []int32{int32(offset / 4), int32(len(src) / 4)})
	return cmp.Or(err, s.Launch(context.Background(), uploadKernel, 1, append(args, src...), dst, dst))
}

func TestKernelsUnderOclgrind(t *testing.T) {
	if !isChild() {
		if reports := grind(t); reports != "" {
			t.Error(reports)
		}
		return
	}
	dev, data := trial.Watch(openOclgrind(t, source)), trial.NewData(1, 70, 3)
	for _, p := range trial.Precisions(dev) {
		for _, c := range trial.Cases() {
			got, err := c.Run(t.Context(), dev, p, data)
			must(t, err)
			want, err := c.Run(t.Context(), cpu.New(1), p, data)
			must(t, err)
			if err := trial.Agree(got, want, dev, p); err != nil {
				t.Errorf("%s in %d bits: %v", c.Name, p.Bits(), err)
			}
		}
	}
	for _, k := range kernels.All() {
		if !slices.Contains(dev.Launched, k) {
			t.Errorf("no case launches the kernel %s", k)
		}
	}
}

func TestOclgrindCatchesPlantedFaults(t *testing.T) {
	// The first 2 ints of 200 are initialised.
	for name, c := range map[string]struct{ statement, report string }{
		"none":          {"if (ints[item]) ints[item + 100] = 1", ""},
		"race":          {"ints[0] = item", "data race"},
		"address":       {"ints[item + 5000] = 1", "Invalid write"},
		"uninitialised": {"if (ints[item + 100]) ints[item] = 1", "ninitialized"},
	} {
		t.Run(name, func(t *testing.T) {
			if isChild() {
				d := openOclgrind(t, probe(c.statement))
				ints, allocErr := d.Alloc(4 * 200)
				s, err := d.NewStream()
				must(t, cmp.Or(allocErr, err))
				defer ints.Free()
				must(t, cmp.Or(s.Upload(ints, 0, make([]byte, 4*2)), s.Launch(t.Context(), anyKernel, 2, nil, ints, ints), s.Close()))
			} else if reports := grind(t); !strings.Contains(reports, c.report) || (reports == "") != (c.report == "") {
				t.Errorf("want a report of %q, got:\n%s", c.report, reports)
			}
		})
	}
}
