package opencl

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
)

const (
	// A process keeps the first drivers that it finds, so tests of any others
	// run this program again, with this variable set.
	childVariable = "WARPDESK_TEST_CHILD"
	// requireVariable makes a missing runtime a failure, as CI wants.
	requireVariable = "WARPDESK_REQUIRE_OPENCL"
)

func isChild() bool { return os.Getenv(childVariable) != "" }

// rerun runs the current test in a new process, under a tool if one is given, and returns all that it prints.
func rerun(t *testing.T, env []string, tool ...string) string {
	t.Helper()
	args := slices.Concat(tool, []string{os.Args[0], "-test.run=^" + t.Name() + "$"})
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = append(append(os.Environ(), childVariable+"=1", requireVariable+"=1"), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// need skips the test if err tells of a missing runtime.
func need(t *testing.T, err error) {
	t.Helper()
	if err != nil && os.Getenv(requireVariable) == "" {
		t.Skip(err)
	}
	must(t, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMention(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, and should mention %q", err, part)
		}
	}
}

func firstCard(t *testing.T) card {
	t.Helper()
	cards, err := installed()
	need(t, err)
	return cards[0]
}

// openForTest opens c until the test ends, by when all its memory must be given back.
func openForTest(t *testing.T, c card, source func(kernels.Precision) string) *device {
	t.Helper()
	d, err := open(c, source)
	must(t, err)
	t.Cleanup(func() {
		lost := d.err() != nil
		if err := d.Close(); err != nil && !lost {
			t.Error(err)
		}
		if held := d.memory.Held(); held != 0 {
			t.Errorf("%d bytes are still held after Close", held)
		}
	})
	return d
}

// probe returns a source in which every kernel runs a statement for its item, with the scratch buffer as ints.
func probe(statement string) func(kernels.Precision) string {
	return func(kernels.Precision) (text string) {
		for _, k := range kernels.All() {
			text += probeKernel(k.String(), statement)
		}
		return text
	}
}

func probeKernel(name, statement string) string {
	return fmt.Sprintf(`__kernel void %s(long first, long end, __global int *args, __global int *shared, __global int *ints) {
		long item = first + get_global_id(0);
		if (item < end) { %s; }
	}
	`, name, statement)
}

// A rig is a stream with a cleared buffer of ints, on a device that runs a probe.
type rig struct {
	*stream
	t    *testing.T
	ints kernels.Buffer
}

func newRig(t *testing.T, d *device, ints int) rig {
	t.Helper()
	buffer, allocErr := d.Alloc(4 * ints)
	s, err := d.NewStream()
	must(t, cmp.Or(allocErr, err))
	t.Cleanup(func() {
		_ = s.Close() // tests of failures have seen its error
		buffer.Free()
	})
	must(t, s.Upload(buffer, 0, make([]byte, 4*ints)))
	return rig{s.(*stream), t, buffer}
}

// anyKernel is one that every device has.
var anyKernel = kernels.All()[len(kernels.All())-1]

func (r rig) launch(items int, args ...byte) error {
	return r.Launch(r.t.Context(), anyKernel, items, args, r.ints, r.ints)
}

// read returns the low byte of each int.
func (r rig) read() []byte {
	r.t.Helper()
	all := make([]byte, r.ints.Size())
	must(r.t, r.Download(all, r.ints, 0))
	_, err := r.Wait()
	must(r.t, err)
	low := make([]byte, len(all)/4)
	for i := range low {
		low[i] = all[4*i]
	}
	return low
}
