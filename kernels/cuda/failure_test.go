//go:build cuda

package cuda

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

var errWrongResult = errors.New("wrong result with no error")

// addOnce takes a buffer and a stream through their whole lives.
func addOnce(ctx context.Context, d *device, add kernels.Kernel, items int) (err error) {
	b, err := d.Alloc(8 * items)
	if err != nil {
		return err
	}
	defer b.Free()
	s, err := d.NewStream()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	in, out := series(items), make([]int64, items)
	if err := s.Upload(b, 0, bytesOf(in...)); err != nil {
		return err
	}
	if err := s.Launch(ctx, add, items, bytesOf(3), b, b); err != nil {
		return err
	}
	if err := s.Download(bytesOf(out...), b, 0); err != nil {
		return err
	}
	if _, err := s.Wait(); err != nil {
		return err
	}
	for i := range in {
		if out[i] != in[i]+3 {
			return errWrongResult
		}
	}
	return nil
}

// wholeLife makes every call that the back end has.
func wholeLife(ctx context.Context) (err error) {
	if _, err := Devices(); err != nil {
		return err
	}
	dev, err := Open(0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	if _, err := dev.Memory(); err != nil {
		return err
	}
	d := dev.(*device)
	add, err := probe(d, "add", false)
	if err != nil {
		return err
	}
	d.info.Threads = 8 // so that a few items take several slices
	return addOnce(ctx, d, add, (slicesAhead+1)*sliceWaves*d.info.Threads)
}

func TestEachDriverCallFailingInTurn(t *testing.T) {
	for _, c := range []struct {
		name, settings string
		want           error
	}{
		{"once", "code=999", nil},
		{"out of memory", "code=2", nil},
		{"for good", "code=700 forever=1", kernels.ErrLost},
	} {
		hit := map[string]bool{}
		for n, more := 0, true; more; n++ {
			more = false
			t.Run(fmt.Sprint(c.name, "/", n), func(t *testing.T) {
				driver := standin.Use(t, fmt.Sprintf("fail=* after=%d %s", n, c.settings))
				err := wholeLife(t.Context())
				call := driver.FailedCall()
				if more = call != ""; !more {
					must(t, err)
					return
				}
				hit[call] = true
				// A failure to tell the version carries no code.
				coded := call != "cuDriverGetVersion"
				if err == nil || errors.Is(err, errWrongResult) || coded && c.want != nil && !errors.Is(err, c.want) {
					t.Fatalf("when %s failed, the error was: %v", call, err)
				}
				if !strings.Contains(err.Error(), "; ") {
					t.Errorf("when %s failed, the error gave no cure: %v", call, err)
				}
				if errors.Is(err, kernels.ErrLost) || call == "cuModuleUnload" {
					driver.AllowLeaks() // but the context must still go, and takes them with it
				}
			})
		}
		for _, call := range standin.Symbols(t) {
			if name, _, _ := strings.Cut(call, "_"); !hit[name] && name != "cuGetErrorString" {
				t.Errorf("%s: %s was never made to fail", c.name, name)
			}
		}
	}
}

func TestFailedWaitForAPageLosesTheDevice(t *testing.T) {
	standin.Use(t, "fail=cuEventSynchronize").AllowLeaks()
	r := newRig(t)
	if err := r.stream.Upload(r.alloc(stagingBytes+1), 0, make([]byte, stagingBytes+1)); !errors.Is(err, kernels.ErrLost) {
		t.Errorf("Upload() = %v, want ErrLost", err)
	}
}
