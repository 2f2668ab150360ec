package opencl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// A spy is a queue that asks a test before each call whether to fail it.
type spy struct {
	queue
	before func(call string, after []cl.Event) error
}

func (s spy) Write(dst cl.Buffer, offset int, src []byte, after []cl.Event) (cl.Event, error) {
	if err := s.before("Write", after); err != nil {
		return 0, err
	}
	return s.queue.Write(dst, offset, src, after)
}

func (s spy) Read(dst []byte, src cl.Buffer, offset int, after []cl.Event) (cl.Event, error) {
	if err := s.before("Read", after); err != nil {
		return 0, err
	}
	return s.queue.Read(dst, src, offset, after)
}

func (s spy) Launch(k cl.Kernel, groups, groupItems int, after []cl.Event) (cl.Event, error) {
	if err := s.before("Launch", after); err != nil {
		return 0, err
	}
	return s.queue.Launch(k, groups, groupItems, after)
}

func (s spy) Flush() error  { return cmp.Or(s.queue.Flush(), s.before("Flush", nil)) }
func (s spy) Finish() error { return cmp.Or(s.queue.Finish(), s.before("Finish", nil)) }

const testSliceItems = watchdogWaves * 5

// openCounter returns a device with tiny slices, whose kernels add their first argument to their item's int.
func openCounter(t *testing.T) *device {
	c := firstCard(t)
	c.info.Class, c.info.Watchdog, c.info.Threads = kernels.GPU, true, testSliceItems/watchdogWaves
	return openForTest(t, c, probe("ints[item] += args[0]"))
}

func TestEachItemRunsOnceWithItsOwnArguments(t *testing.T) {
	const ints = 2 * maxSteps * testSliceItems
	r := newRig(t, openCounter(t), ints)
	want := make([]byte, ints)
	rapid.Check(t, func(rt *rapid.T) {
		for range rapid.IntRange(1, 4).Draw(rt, "launches") {
			items := rapid.OneOf(rapid.IntRange(0, 200), rapid.IntRange(0, ints)).Draw(rt, "items")
			args := make([]byte, rapid.SampledFrom([]int{4, 100_000, 2 << 20}).Draw(rt, "bytes"))
			args[0] = rapid.Byte().Draw(rt, "addend")
			if err := r.launch(items, args...); err != nil {
				rt.Fatal(err)
			}
			for i := range items {
				want[i] += args[0]
			}
			args[0]++ // the stream may keep no hold on it
		}
		if !bytes.Equal(r.read(), want) {
			rt.Fatal("the sums differ")
		}
	})
}

func TestCancellingStopsBetweenSlices(t *testing.T) {
	r := newRig(t, openCounter(t), 10*testSliceItems)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.queue = spy{r.queue, func(call string, _ []cl.Event) error {
		if call == "Launch" {
			cancel()
		}
		return nil
	}}
	if err := r.Launch(ctx, anyKernel, 10*testSliceItems, []byte{1, 0, 0, 0}, r.ints, r.ints); !errors.Is(err, context.Canceled) {
		t.Errorf("the launch gave %v", err)
	}
	if done := bytes.Count(r.read(), []byte{1}); done != testSliceItems {
		t.Errorf("%d items ran, want one slice of %d", done, testSliceItems)
	}
}

func TestTimingCoversEachKindOfWork(t *testing.T) {
	r := newRig(t, openCounter(t), 1<<20)
	must(t, r.launch(1000, 1, 0, 0, 0))
	must(t, r.Download(make([]byte, r.ints.Size()), r.ints, 0))
	if timing, err := r.Wait(); err != nil || min(timing.Upload, timing.Compute, timing.Download) <= 0 {
		t.Errorf("Wait gave %+v, %v", timing, err)
	}
	if timing, err := r.Wait(); err != nil || timing != (kernels.Timing{}) {
		t.Errorf("with no work, Wait gave %+v, %v", timing, err)
	}
}

func TestAStreamWaitsOnTheEventOfAnothersWrite(t *testing.T) {
	d := openCounter(t)
	writer, reader := newRig(t, d, 3), newRig(t, d, 1)
	must(t, writer.launch(2, 7, 0, 0, 0))
	written := writer.steps[len(writer.steps)-1].event
	must(t, writer.Close())

	var waited []cl.Event
	reader.ints, reader.queue = writer.ints, spy{reader.queue, func(_ string, after []cl.Event) error {
		waited = append(waited, after...)
		return nil
	}}
	if got := reader.read(); !bytes.Equal(got, []byte{7, 7, 0}) || len(waited) != 1 || waited[0] != written {
		t.Errorf("read %v after the events %v, want 7, 7, 0 after %v", got, waited, written)
	}
}

func TestFailures(t *testing.T) {
	type codes = map[string]cl.Code
	for _, c := range []struct {
		fail codes
		want error
	}{
		{codes{"Write": cl.MemoryAllocationFailure}, kernels.ErrOutOfMemory},
		{codes{"Write": cl.OutOfHostMemory}, kernels.ErrOutOfMemory},
		{codes{"Launch": cl.MemoryAllocationFailure}, kernels.ErrOutOfMemory},
		{codes{"Launch": cl.OutOfResources}, kernels.ErrOutOfMemory},
		{codes{"Finish": cl.MemoryAllocationFailure}, kernels.ErrOutOfMemory},
		{codes{"Launch": cl.InvalidQueue}, kernels.ErrLost},
		{codes{"Flush": cl.OutOfResources}, kernels.ErrLost},
		{codes{"Finish": -9999}, kernels.ErrLost},
		{codes{"Read": cl.EarlierCommandFailed}, kernels.ErrLost},
		{codes{"Read": cl.OutOfResources, "Finish": cl.OutOfResources}, kernels.ErrLost}, // a kernel's fault
		{codes{"Launch": -54}, cl.Code(-54)},
	} {
		t.Run(fmt.Sprint(c.fail), func(t *testing.T) {
			d := openCounter(t)
			r := newRig(t, d, 1)
			must(t, r.launch(1, 0, 0, 0, 0))
			sound := r.queue
			r.queue = spy{sound, func(call string, _ []cl.Event) error {
				if code, ok := c.fail[call]; ok {
					return code
				}
				return nil
			}}
			err := cmp.Or(r.launch(1, 0, 0, 0, 0), r.Download(make([]byte, 4), r.ints, 0))
			_, waitErr := r.Wait()
			if err = cmp.Or(err, waitErr); !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			wantMention(t, err, "opencl:0: ", "OpenCL error", "; ")

			r.queue = sound
			err = r.launch(1, 5, 0, 0, 0)
			if errors.Is(c.want, kernels.ErrLost) {
				if _, allocErr := d.Alloc(1); !errors.Is(err, c.want) || !errors.Is(allocErr, c.want) {
					t.Errorf("later calls gave %v and %v", err, allocErr)
				}
			} else if got := r.read(); err != nil || got[0] != 5 {
				t.Errorf("the next launch gave %v, %v", got, err)
			}
		})
	}
}

func TestMemory(t *testing.T) {
	const size = 1 << 20
	d := openCounter(t)
	idle, err := d.Memory()
	if err != nil || idle.Held != 0 || idle.Free <= 0 || idle.Free >= idle.Total || idle.Largest < size {
		t.Fatalf("Memory gave %+v, %v", idle, err)
	}
	for range 2 { // the second reuses the first's block
		b, err := d.Alloc(size)
		must(t, err)
		b.Free()
		b.Free()
		if m, _ := d.Memory(); m.Held != size || m.Free != idle.Free-size {
			t.Errorf("with %d bytes pooled, Memory gave %+v", size, m)
		}
	}
	if _, err := d.Alloc(int(idle.Largest) + 1); !errors.Is(err, kernels.ErrOutOfMemory) || d.memory.Held() != 0 {
		t.Errorf("too large a buffer gave %v, and left %d bytes pooled", err, d.memory.Held())
	}
}

func TestMisuseIsAnError(t *testing.T) {
	d := openCounter(t)
	r := newRig(t, d, 1)
	freed, err := d.Alloc(4)
	must(t, err)
	freed.Free()
	_, err = d.Alloc(-1)
	wantMention(t, err, "the size is -1")
	wantMention(t, r.Upload(freed, 0, []byte{1}), "freed")
	wantMention(t, r.Upload(newRig(t, openCounter(t), 1).ints, 0, []byte{1}), "another device")
	wantMention(t, r.Launch(t.Context(), -1, 1, nil, r.ints, r.ints), "no kernel -1")
	must(t, r.Close())
	wantMention(t, r.launch(1), "after Close")
}
