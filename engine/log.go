package engine

import (
	"slices"
	"sync"
	"time"
)

// A JobRecord is an entry of the job log.
type JobRecord struct {
	Name       string    // such as "Sweep"
	Start, End time.Time // End is zero while the job runs, or waits for a card
	Usage      Usage
	Err        error
}

// Jobs returns the latest 200 jobs, oldest first.
func (e *Engine) Jobs() []JobRecord {
	e.log.mu.Lock()
	defer e.log.mu.Unlock()
	records := make([]JobRecord, len(e.log.records))
	for i, r := range e.log.records {
		records[i] = *r
	}
	return records
}

const loggedJobs = 200

type jobLog struct {
	mu      sync.Mutex
	records []*JobRecord
}

// An entry is one job's place in the log. The nil entry records nothing.
type entry struct {
	log    *jobLog
	record *JobRecord
}

func (l *jobLog) start(name string) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := &JobRecord{Name: name, Start: time.Now()}
	l.records = append(slices.Delete(l.records, 0, max(0, len(l.records)+1-loggedJobs)), r)
	return &entry{l, r}
}

// routed records where a running job went.
func (e *entry) routed(u Usage) {
	if e != nil {
		e.log.mu.Lock()
		defer e.log.mu.Unlock()
		e.record.Usage = u
	}
}

func (e *entry) end(u Usage, err error) {
	e.log.mu.Lock()
	defer e.log.mu.Unlock()
	e.record.End, e.record.Usage, e.record.Err = time.Now(), u, err
}
