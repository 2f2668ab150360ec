//go:build cuda

package cuda

import (
	"unsafe"

	"gorgonia.org/cu"

	"github.com/warpdesk/warpdesk/kernels/internal/pool"
)

const (
	pageCount    = 4
	pageBytes    = 2 << 20
	stagingBytes = pageCount * pageBytes
	chunkAlign   = 256
)

// A staging area is the pinned memory that a stream's copies go through, since
// the card may read or write it long after the call that asked for the copy.
// It is a ring of pages: the host fills or empties one while the card works on
// the others.
type staging struct {
	block   pool.Block[unsafe.Pointer]
	pages   [pageCount]page
	current int
}

type page struct {
	used       int
	done       cu.Event // follows the last copy that uses the page
	deliveries []delivery
}

// A delivery is the host's half of a download.
type delivery struct{ dst, chunk []byte }

// take returns between 1 and size bytes for a copy that the event done will
// follow. If every page is in use, it waits for the oldest.
func (s *staging) take(size int, done cu.Event) ([]byte, error) {
	if s.pages[s.current].used == pageBytes {
		s.current = (s.current + 1) % pageCount
		if oldest := &s.pages[s.current]; oldest.used > 0 {
			if err := oldest.done.Synchronize(); err != nil {
				return nil, asLost(err)
			}
			oldest.empty()
		}
	}
	p := &s.pages[s.current]
	size = min(size, pageBytes-p.used)
	chunk := unsafe.Slice((*byte)(s.block.Memory), stagingBytes)[s.current*pageBytes+p.used:][:size]
	p.used += (size + chunkAlign - 1) / chunkAlign * chunkAlign
	p.done = done
	return chunk, nil
}

// deliverLater has the chunk last taken copied to dst, once the card has filled it.
func (s *staging) deliverLater(dst, chunk []byte) {
	p := &s.pages[s.current]
	p.deliveries = append(p.deliveries, delivery{dst, chunk})
}

// empty makes every delivery, oldest first. The stream must be idle.
func (s *staging) empty() {
	for i := range pageCount {
		s.pages[(s.current+1+i)%pageCount].empty()
	}
}

func (p *page) empty() {
	for _, d := range p.deliveries {
		copy(d.dst, d.chunk)
	}
	*p = page{}
}
