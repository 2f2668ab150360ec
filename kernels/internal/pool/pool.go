// Package pool keeps freed blocks of memory for reuse, since a fresh block
// costs a driver call or a page fault for each page.
package pool

import (
	"errors"
	"slices"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
)

// A Block is memory of some kind with its size in bytes.
type Block[T any] struct {
	Memory T
	Size   int
}

// A Pool hands out blocks. It is safe for concurrent use, and must not be
// copied after first use.
type Pool[T any] struct {
	Alloc func(size int) (T, error)
	Free  func(T)
	// MaxIdle is the most bytes to keep for reuse.
	MaxIdle int

	mu         sync.Mutex
	idle       []Block[T] // oldest first
	idleBytes  int
	totalBytes int
}

const granule = 4096

// Get returns a block of at least size bytes.
func (p *Pool[T]) Get(size int) (Block[T], error) {
	size = (max(size, 1) + granule - 1) / granule * granule
	p.mu.Lock()
	defer p.mu.Unlock()

	best := -1
	for i, b := range p.idle {
		if size <= b.Size && b.Size <= 2*size && (best < 0 || b.Size < p.idle[best].Size) {
			best = i
		}
	}
	if best >= 0 {
		b := p.idle[best]
		p.idle = slices.Delete(p.idle, best, best+1)
		p.idleBytes -= b.Size
		return b, nil
	}

	memory, err := p.Alloc(size)
	if errors.Is(err, kernels.ErrOutOfMemory) && p.idleBytes > 0 {
		p.trim(0)
		memory, err = p.Alloc(size)
	}
	if err != nil {
		return Block[T]{}, err
	}
	p.totalBytes += size
	return Block[T]{memory, size}, nil
}

// Put takes back a block that Get returned.
func (p *Pool[T]) Put(b Block[T]) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, b)
	p.idleBytes += b.Size
	p.trim(p.MaxIdle)
}

// Drain frees every idle block.
func (p *Pool[T]) Drain() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trim(0)
}

// Held returns the bytes that are handed out or idle.
func (p *Pool[T]) Held() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.totalBytes
}

func (p *Pool[T]) trim(keep int) {
	for p.idleBytes > keep {
		b := p.idle[0]
		p.idle = slices.Delete(p.idle, 0, 1)
		p.idleBytes -= b.Size
		p.totalBytes -= b.Size
		p.Free(b.Memory)
	}
}
