//go:build cuda

package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/src"
)

// A process keeps the first driver that it loads, so tests of any other driver
// run this program again, with a role in this variable.
const roleVariable = "WARPDESK_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "open":
		dev, err := Open(0)
		if err == nil {
			fmt.Println("opened", dev.Info().Name)
			err = dev.Close()
		}
		if err != nil {
			fmt.Println(err)
		}
		return
	case "":
		for _, name := range []string{"add", "vote", "poke", "leave"} {
			src.PTX += entry("probe_"+name, 5)
		}
	}
	m.Run()
}

// rerun returns all that this program prints in a role.
func rerun(t *testing.T, role string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(append(os.Environ(), roleVariable+"="+role), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// entry declares a kernel in PTX, well enough for the stand-in.
func entry(name string, params int) string {
	return ".visible .entry " + name + "(\n" + strings.Repeat(".param .u64 p\n", params) + ")\n"
}

// probe puts one of the stand-in's own kernels in the place of a real one.
func probe(d *device, name string, wide bool) (k kernels.Kernel, err error) {
	k = kernels.Kernel(slices.IndexFunc(kernels.All(), func(k kernels.Kernel) bool { return k.Wide() == wide }))
	err = d.do("find a probe", func() (err error) {
		d.functions[k], err = d.module.Function("probe_" + name)
		return err
	})
	return k, err
}

// A rig is an open device with a stream, which fails its test on any error.
type rig struct {
	*device
	t      *testing.T
	stream *stream
}

func newRig(t *testing.T) rig {
	t.Helper()
	dev, err := Open(0)
	must(t, err)
	closeLater(t, dev)
	r := rig{device: dev.(*device), t: t}
	r.stream = r.newStream()
	return r
}

// closeLater leaves a failure to close for the stand-in to report, as a leak.
func closeLater(t *testing.T, c interface{ Close() error }) { t.Cleanup(func() { _ = c.Close() }) }

func (r rig) newStream() *stream {
	r.t.Helper()
	s, err := r.NewStream()
	must(r.t, err)
	closeLater(r.t, s)
	return s.(*stream)
}

func (r rig) alloc(size int) kernels.Buffer {
	r.t.Helper()
	b, err := r.Alloc(size)
	must(r.t, err)
	r.t.Cleanup(b.Free)
	return b
}

func (r rig) probe(name string, wide bool) kernels.Kernel {
	r.t.Helper()
	k, err := probe(r.device, name, wide)
	must(r.t, err)
	return k
}

func (r rig) wait() kernels.Timing {
	r.t.Helper()
	timing, err := r.stream.Wait()
	must(r.t, err)
	return timing
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("got %q, want it to say %q", fmt.Sprint(got), part)
		}
	}
}

func bytesOf(words ...int64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// series returns n words that all differ, in their low 32 bits too.
func series(n int) []int64 {
	words := make([]int64, n)
	for i := range words {
		words[i] = int64(i+1) * 0x1e3779b97f4a7c15
	}
	return words
}
