package cl

// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"time"
	"unsafe"
)

const (
	queueProfiling = 1 << 1
	eventStatus    = 0x11D3
	eventStart     = 0x1282
	eventEnd       = 0x1283

	// maxStagedWrite is the largest write that goes by a copy, to spare its
	// caller the wait for earlier commands.
	maxStagedWrite = 1 << 20
	maxStaged      = 16 * maxStagedWrite
)

// A Queue runs commands in order. A command also waits for the events in
// after. No Go memory stays with the driver once a method returns. One
// goroutine at a time may use a Queue.
type Queue struct {
	id          C.handle
	staged      []unsafe.Pointer // copies that queued writes read
	stagedBytes int
}

// NewQueue returns a queue that times its commands.
func (c Context) NewQueue() (*Queue, error) {
	var code C.int32_t
	id := C.opencl_CreateCommandQueue(c.id, c.device, queueProfiling, &code)
	return &Queue{id: id}, check(code)
}

// Write queues a copy of src, which must not be empty, to dst.
func (q *Queue) Write(dst Buffer, offset int, src []byte, after []Event) (Event, error) {
	from, block := unsafe.Pointer(&src[0]), C.uint32_t(1)
	if len(src) <= maxStagedWrite && q.stagedBytes < maxStaged {
		from, block = C.CBytes(src), 0
		q.staged, q.stagedBytes = append(q.staged, from), q.stagedBytes+len(src)
	}
	var event C.handle
	code := C.opencl_EnqueueWriteBuffer(q.id, C.handle(dst), block, C.size_t(offset), C.size_t(len(src)), from, C.uint32_t(len(after)), handles(after), &event)
	return Event(event), check(code)
}

// Read waits for the earlier commands, and fills dst, which must not be empty.
func (q *Queue) Read(dst []byte, src Buffer, offset int, after []Event) (Event, error) {
	var event C.handle
	code := C.opencl_EnqueueReadBuffer(q.id, C.handle(src), 1, C.size_t(offset), C.size_t(len(dst)), unsafe.Pointer(&dst[0]), C.uint32_t(len(after)), handles(after), &event)
	return Event(event), check(code)
}

// Launch queues groups of so many work items.
func (q *Queue) Launch(k Kernel, groups, groupItems int, after []Event) (Event, error) {
	items, group := C.size_t(groups*groupItems), C.size_t(groupItems)
	var event C.handle
	code := C.opencl_EnqueueNDRangeKernel(q.id, k.id, 1, nil, &items, &group, C.uint32_t(len(after)), handles(after), &event)
	return Event(event), check(code)
}

// Flush starts the queued commands, which a driver may otherwise hold back.
func (q *Queue) Flush() error { return check(C.opencl_Flush(q.id)) }

// Finish waits for every command. If it fails, the driver may still read the
// copies of staged writes, so those are kept.
func (q *Queue) Finish() error {
	if err := check(C.opencl_Finish(q.id)); err != nil {
		return err
	}
	for _, copied := range q.staged {
		C.free(copied)
	}
	q.staged, q.stagedBytes = q.staged[:0], 0
	return nil
}

// Release frees q, after Finish.
func (q *Queue) Release() error { return check(C.opencl_ReleaseCommandQueue(q.id)) }

// An Event stands for a command, and must be released.
type Event C.handle

// handles gives nil for no events, as the driver demands.
func handles(events []Event) *C.handle {
	if len(events) == 0 {
		return nil
	}
	return (*C.handle)(&events[0])
}

// Wait blocks until the command has ended.
func (e Event) Wait() error { return check(C.opencl_WaitForEvents(1, (*C.handle)(&e))) }

// Outcome returns the time that an ended command took, or why it failed. The
// time is 0 if the driver does not tell it.
func (e Event) Outcome() (time.Duration, error) {
	state := &query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
		return C.opencl_GetEventInfo(C.handle(e), name, size, value, needed)
	}}
	if status := ask[Code](state, eventStatus); status < 0 {
		return 0, status
	}
	clock := &query{get: func(name C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.int32_t {
		return C.opencl_GetEventProfilingInfo(C.handle(e), name, size, value, needed)
	}}
	start, end := ask[uint64](clock, eventStart), ask[uint64](clock, eventEnd)
	if clock.err != nil || end < start {
		return 0, state.err
	}
	return time.Duration(end - start), state.err
}

// Retain adds a holder, who must release e too.
func (e Event) Retain() error { return check(C.opencl_RetainEvent(C.handle(e))) }

// Release frees e, unless it has other holders.
func (e Event) Release() error { return check(C.opencl_ReleaseEvent(C.handle(e))) }
