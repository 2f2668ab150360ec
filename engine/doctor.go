package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/cuda"
	"github.com/warpdesk/warpdesk/kernels/selftest"
)

// A CheckState is how a check came out.
type CheckState int

// The states of a check.
const (
	Passed CheckState = iota
	Failed
	// Skipped is for a check that follows a failure, and for a thing that is
	// absent with no sign that it should be there, such as a driver with no card.
	Skipped
)

func (s CheckState) String() string { return [...]string{"passed", "failed", "skipped"}[s] }

// A Check is one step of a checklist.
type Check struct {
	Name  string // such as "Driver"
	State CheckState
	// Detail is what was found, or the cause. Cure is what a user can do,
	// which a skipped check may have too.
	Detail, Cure string
}

// A Checklist holds the checks of a back end or of a device, in order.
type Checklist struct {
	Title    string // such as "CUDA", or a Device as text
	DeviceID string // "" for a back end
	Checks   []Check
}

// Failed reports whether any check failed.
func (l Checklist) Failed() bool {
	return slices.ContainsFunc(l.Checks, func(c Check) bool { return c.State == Failed })
}

// Diagnose checks each back end from its library on, and runs every kernel on
// every device. What is wrong is in the checklists: the error is only ctx's. No
// check fails on a healthy machine with no card, unless the options name one.
func (e *Engine) Diagnose(ctx context.Context, progress Progress) ([]Checklist, error) {
	var named []deviceKey
	if o := e.currentOptions(); !o.CPUOnly {
		named, _ = parseDevices(o.Device) // a job reports a misspelt one
	}
	return e.diagnose(ctx, e.survey(named, false), progress)
}

// DiagnoseDevice is Diagnose for only the devices that id names, as Options.Device does.
func (e *Engine) DiagnoseDevice(ctx context.Context, id string, progress Progress) ([]Checklist, error) {
	named, err := parseDevices(id)
	if err != nil {
		return nil, err
	}
	return e.diagnose(ctx, e.survey(named, len(named) > 0), progress)
}

// diagnose fills in the checklists that have no checks yet, which are the devices'.
func (e *Engine) diagnose(ctx context.Context, lists []Checklist, progress Progress) ([]Checklist, error) {
	var devices []*Checklist
	for i := range lists {
		if lists[i].Checks == nil {
			devices = append(devices, &lists[i])
		}
	}
	progress = progress.paced()
	for i, list := range devices {
		list.Checks = e.checkDevice(ctx, list.DeviceID, progress.part(i, len(devices)))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return lists, nil
}

func (e *Engine) checkDevice(ctx context.Context, id string, progress Progress) []Check {
	var outcomes []selftest.Outcome
	err := e.withDevice(ctx, id, func(dev kernels.Device) (err error) {
		reference := cpu.New(1)
		defer reference.Close()
		outcomes, err = selftest.Run(ctx, dev, reference, progress)
		for _, o := range outcomes {
			err = errors.Join(err, o.Err) // so that a lost card is not kept open
		}
		return err
	})
	if outcomes != nil {
		err = nil
	}

	var checks []Check
	switch {
	case strings.HasPrefix(id, "cuda"):
		failed := 0
		if cause, ok := errors.AsType[*cuda.Error](err); ok && cause.Stage == cuda.StageKernels {
			failed = 1
		}
		checks = stopAt([]Check{{Name: "Context"}, {Name: "Kernel load"}}, failed, err)
	case id != cpuBackend:
		checks = stopAt([]Check{{Name: "Context and kernel load"}}, 0, err)
	}
	if err != nil {
		return append(checks, Check{Name: "Self-test", State: Skipped})
	}
	return append(checks, selfTestChecks(outcomes)...)
}

// selfTestChecks gives each kernel one check for all of its precisions.
func selfTestChecks(outcomes []selftest.Outcome) (checks []Check) {
	for _, o := range outcomes {
		bits := o.Kernel.Precision().Bits()
		name := "Self-test of " + strings.TrimSuffix(o.Kernel.String(), fmt.Sprint("_", bits))
		i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == name })
		switch {
		case i < 0:
			i, checks = len(checks), append(checks, Check{Name: name, Detail: fmt.Sprintf("agrees with one CPU thread in %d bits", bits)})
		case checks[i].State == Failed:
			continue
		default:
			checks[i].Detail += fmt.Sprintf(" and in %d", bits)
		}
		if o.Err != nil {
			checks[i] = failure(name, fmt.Errorf("in %d bits, %w", bits, o.Err))
		}
	}
	return checks
}

// stopAt marks the step that err ended, if it is not nil, and skips those after it.
func stopAt(steps []Check, failed int, err error) []Check {
	if err != nil {
		steps[failed] = failure(steps[failed].Name, err)
		for i := failed + 1; i < len(steps); i++ {
			steps[i] = Check{Name: steps[i].Name, State: Skipped}
		}
	}
	return steps
}

// failure splits an error of a back end, whose text ends with a semicolon and its cure.
func failure(name string, err error) Check {
	text := err.Error()
	if i := strings.LastIndex(text, "; "); i >= 0 {
		return Check{name, Failed, text[:i], text[i+2:]}
	}
	return Check{name, Failed, text,
		"do not trust this device: undo any overclocking and update its driver, and if it still fails, report it as a bug"}
}
