package pool

import (
	"errors"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
)

// limited returns a pool over a device of so many bytes, and its use.
func limited(total, maxIdle int) (p *Pool[int], used, allocations *int) {
	used, allocations = new(int), new(int)
	return &Pool[int]{
		Alloc: func(size int) (int, error) {
			if *used+size > total {
				return 0, kernels.ErrOutOfMemory
			}
			*used += size
			*allocations++
			return size, nil
		},
		Free:    func(size int) { *used -= size },
		MaxIdle: maxIdle,
	}, used, allocations
}

func get(t *testing.T, p *Pool[int], size int) Block[int] {
	t.Helper()
	b, err := p.Get(size)
	if err != nil || b.Size < size {
		t.Fatalf("Get(%d) = %v, %v", size, b, err)
	}
	return b
}

func TestReusesOnlyABlockOfAboutTheSize(t *testing.T) {
	p, used, allocations := limited(100*granule, 100*granule)
	p.Put(get(t, p, 10*granule))
	p.Put(get(t, p, 9*granule-1))
	if *allocations != 1 {
		t.Errorf("%d allocations for two like requests, want 1", *allocations)
	}
	small := get(t, p, granule)
	if p.Drain(); *used != small.Size || small.Size != granule || p.Held() != granule {
		t.Errorf("after Drain: %d used, %d held, want only the small block of %d", *used, p.Held(), granule)
	}
}

func TestGivesUpIdleBlocksBeforeFailing(t *testing.T) {
	p, _, _ := limited(10*granule, 10*granule)
	p.Put(get(t, p, 4*granule))
	get(t, p, 8*granule)
	if _, err := p.Get(3 * granule); !errors.Is(err, kernels.ErrOutOfMemory) {
		t.Errorf("Get past the device's size gave %v", err)
	}
}

func TestKeepsNoMoreThanMaxIdle(t *testing.T) {
	p, used, _ := limited(100*granule, 5*granule)
	a, b := get(t, p, 4*granule), get(t, p, 3*granule)
	p.Put(a)
	p.Put(b)
	if *used != b.Size {
		t.Errorf("%d bytes kept, want the latest block's %d", *used, b.Size)
	}
}
