// Package selftest checks a device on the user's machine, by running every
// operation of every kernel on it and on the processor.
package selftest

import (
	"context"
	"fmt"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/trial"
)

// An Outcome is how one kernel did.
type Outcome struct {
	Kernel kernels.Kernel
	Cases  int   // that launched it
	Err    error // of the first case that failed
}

// Run compares dev with reference, and returns an outcome for each kernel in
// a precision that dev has. Its own error is ctx's. progress may be nil.
func Run(ctx context.Context, dev, reference kernels.Device, progress func(float64)) ([]Outcome, error) {
	data, cases, precisions := trial.NewData(1, 200, 1, 65, 1100), trial.Cases(), trial.Precisions(dev)
	outcomes := make([]Outcome, len(kernels.All()))
	for i, p := range precisions {
		for k, c := range cases {
			watched := trial.Watch(dev)
			err := check(ctx, c, watched, reference, p, data)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			launched := watched.Launched
			if len(launched) == 0 { // it failed before any launch, so no kernel is proven
				launched = kernelsAt(p)
			}
			for _, kernel := range launched {
				o := &outcomes[kernel]
				if o.Cases++; o.Err == nil && err != nil {
					o.Err = fmt.Errorf("%s: %w", c.Name, err)
				}
			}
			if progress != nil {
				progress(float64(i*len(cases)+k+1) / float64(len(precisions)*len(cases)))
			}
		}
	}
	var tested []Outcome
	for _, p := range precisions {
		for _, kernel := range kernelsAt(p) {
			o := outcomes[kernel]
			if o.Kernel = kernel; o.Cases == 0 {
				o.Err = fmt.Errorf("no case got as far as %s", kernel)
			}
			tested = append(tested, o)
		}
	}
	return tested, nil
}

func check(ctx context.Context, c trial.Case, dev, reference kernels.Device, p kernels.Precision, data *trial.Data) error {
	got, err := c.Run(ctx, dev, p, data)
	if err != nil {
		return err
	}
	want, err := c.Run(ctx, reference, p, data)
	if err != nil {
		return err
	}
	return trial.Agree(got, want, dev, p)
}

func kernelsAt(p kernels.Precision) (list []kernels.Kernel) {
	for _, k := range kernels.All() {
		if k.Precision() == p {
			list = append(list, k)
		}
	}
	return list
}
