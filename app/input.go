package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
)

// The bars that "demo" stands for: those that the window opens on.
const (
	demoName    = "demo"
	demoSeed    = 1
	demoSymbols = 5
	demoBars    = 2520
)

// rangeFlags are --from and --to.
type rangeFlags struct{ from, to string }

func (f *rangeFlags) register(set *pflag.FlagSet) {
	set.StringVar(&f.from, "from", "", "start at `DATE`, such as 2017, 2017-07-31 or 2017-07-31T14:30")
	set.StringVar(&f.to, "to", "", "end at `DATE`, which is included")
}

// dataset is the bars that a command works on.
type dataset struct {
	*market.Data
	span market.Range
}

// inRange returns the part of b between --from and --to.
func (d dataset) inRange(b *market.Bars) *market.Bars { return b.Slice(b.Locate(d.span)) }

// readData reads the DATA arguments and reports what was repaired.
func (p *program) readData(ctx context.Context, paths []string, f rangeFlags) (d dataset, err error) {
	if d.span, err = market.ParseRange(f.from, f.to); err != nil {
		return d, usagef("--from and --to: %w", err)
	}
	if slices.Contains(paths, demoName) && !exists(demoName) {
		if len(paths) > 1 {
			return d, errors.New("the made-up demo bars cannot be mixed with other data")
		}
		d.Data = market.Demo(demoSeed, demoSymbols, demoBars)
		p.say("note: the demo bars are made up; they are not real prices")
	} else {
		bar := p.progress("Reading")
		d.Data, err = market.Read(ctx, paths, bar.set)
		if bar.close(); err != nil {
			return d, err
		}
	}
	for _, line := range d.Report.Lines() {
		p.say("data: %s", line)
	}
	if !slices.ContainsFunc(d.Symbols, func(b *market.Bars) bool { return d.inRange(b).Len() > 0 }) {
		b := d.Symbols[0]
		return d, fmt.Errorf("no bars lie between --from and --to; %s runs from %s to %s", b.Symbol, b.FormatTime(0), b.FormatTime(b.Len()-1))
	}
	return d, nil
}

// readStrategy reads the STRATEGY argument, a file or else an example's name,
// and prints its warnings.
func (p *program) readStrategy(name string) (s *strategy.Strategy, err error) {
	if example, ok := findExample(name); ok && !exists(name) {
		s, err = strategy.Parse(example.File, example.Text)
	} else if isPriceFile(name) {
		err = usagef("%s is not a strategy file; give STRATEGY first, then DATA", name)
	} else {
		s, err = strategy.Load(name)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings() {
		p.say("warning: %s", warning)
	}
	if s.Name == "" {
		s.Name = filepath.Base(name)
	}
	return s, nil
}

func isPriceFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".csv") }
