package market

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"
)

// input is a file to read, and what came of it.
type input struct {
	path     string
	size     int64
	inFolder bool

	series []*series
	report Report
	err    error
}

// Read reads CSV files of bars, and the .csv, .tsv and .txt files directly in
// any folder among paths. Rows of one symbol are joined across files, in the
// order of paths. Bad input gives an *Error. If progress is not nil it is
// called with the fraction done, from any goroutine but one call at a time.
func Read(ctx context.Context, paths []string, progress func(fraction float64)) (*Data, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file or folder of bars was given")
	}
	data := &Data{}
	inputs, err := listInputs(paths, &data.Report)
	if err != nil {
		return nil, err
	}
	advance := meter(inputs, progress)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, in := range inputs {
		group.Go(func() error {
			// Faults wait their turn, so that the same one is always reported.
			in.err = in.read(ctx, int32(i), advance)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := data.join(ctx, inputs); err != nil {
		return nil, err
	}
	return data, nil
}

// join makes d's symbols from the inputs, once they are read.
func (d *Data) join(ctx context.Context, inputs []*input) error {
	pieces, err := gather(inputs, &d.Report)
	if err != nil {
		return err
	}
	spellings := map[string]bool{}
	for _, symbol := range slices.Sorted(maps.Keys(pieces)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		// They may be one symbol mistyped, or two: BCPC is a company, BCpC a preferred share.
		spelling := lettersAndDigits(strings.ToLower(norm.NFKC.String(symbol)))
		if spellings[spelling] {
			d.Report.note(lookAlike, pieces[symbol][0].place(0, inputs))
		}
		spellings[spelling] = true

		bars, err := assemble(pieces[symbol], inputs, &d.Report)
		if err != nil {
			return err
		}
		d.Symbols = append(d.Symbols, bars)
	}
	return nil
}

// noBarsError marks a file without bars, which need not spoil its folder.
type noBarsError struct{ cause *Error }

func (e noBarsError) Error() string { return e.cause.Error() }

// gather groups what the inputs hold by symbol.
func gather(inputs []*input, report *Report) (map[string][]*series, error) {
	pieces := map[string][]*series{}
	var skipped error
	for _, in := range inputs {
		if e, ok := errors.AsType[noBarsError](in.err); ok {
			if !in.inFolder {
				return nil, e.cause
			}
			if skipped == nil {
				skipped = e.cause
			}
			report.note(skippedFile, place{file: in.path})
			continue
		}
		if in.err != nil {
			return nil, in.err
		}
		report.merge(&in.report)
		for _, s := range in.series {
			pieces[s.Symbol] = append(pieces[s.Symbol], s)
		}
	}
	if len(pieces) == 0 {
		return nil, skipped
	}
	return pieces, nil
}

func listInputs(paths []string, report *Report) ([]*input, error) {
	var inputs []*input
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		if !info.IsDir() {
			inputs = append(inputs, &input{path: path, size: info.Size()})
			continue
		}
		found, err := listFolder(path, report)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, found...)
	}
	return inputs, nil
}

func listFolder(folder string, report *Report) ([]*input, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fileError(folder, err)
	}
	var inputs []*input
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$") {
			continue // hidden, or a spreadsheet's lock
		}
		path := filepath.Join(folder, entry.Name())
		if !hasExtension(path, ".csv", ".tsv", ".txt") {
			report.note(skippedFile, place{file: path})
			continue
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, fileError(path, err)
		case info.Mode().IsRegular():
			inputs = append(inputs, &input{path: path, size: info.Size(), inFolder: true})
		default:
			report.note(skippedFile, place{file: path})
		}
	}
	if len(inputs) == 0 {
		return nil, place{file: folder}.errorf("the folder has no .csv, .tsv or .txt file directly in it")
	}
	return inputs, nil
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func fileError(path string, err error) *Error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return place{file: path}.errorf("%v", err)
}

// meter returns a function that turns bytes read into calls of progress, one
// for each hundredth at most.
func meter(inputs []*input, progress func(float64)) (advance func(bytes int64)) {
	var (
		mu                 sync.Mutex
		total, done, shown int64
	)
	for _, in := range inputs {
		total += in.size
	}
	return func(bytes int64) {
		if progress == nil || total == 0 {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		done += bytes
		if percent := min(100*done/total, 100); percent > shown {
			shown = percent
			progress(float64(percent) / 100)
		}
	}
}
