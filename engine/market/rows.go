package market

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"math"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	maxSymbolSize = 200  // bytes
	rowsPerCheck  = 4096 // between looks at the context and reports of progress
)

// parser reads one file's rows into series.
type parser struct {
	header
	dialect
	in    *input
	index int32  // of in, among the inputs
	body  []byte // the text after the header

	symbols map[string]*series // by the symbol's cell
	last    *series
	width   int // the cells in the last row that was a bar
}

// row is a record of the file. Its cells last until the next is read.
type row struct {
	place
	cells []string
	end   int64 // bytes of the body read so far
}

func (in *input) read(ctx context.Context, index int32, advance func(bytes int64)) error {
	text, err := loadText(ctx, in.path, in.size)
	if err != nil {
		return err
	}
	return in.parse(ctx, text, index, advance)
}

func (in *input) parse(ctx context.Context, text []byte, index int32, advance func(bytes int64)) error {
	var count, done int64
	defer func() {
		if ctx.Err() == nil {
			advance(in.size - done)
		}
	}()
	h, body, err := findHeader(in.path, text)
	if e, ok := errors.AsType[*Error](err); ok && (hasExtension(in.path, ".txt") || e.Line == 0) {
		return noBarsError{e} // a folder's README.txt, or an empty file
	} else if err != nil {
		return err
	}
	p := &parser{header: h, in: in, index: index, body: body, symbols: map[string]*series{}}
	if err := p.findMark(ctx); err != nil {
		return err
	}
	p.findVolume(ctx)
	for row, err := range p.rows(ctx) {
		if err != nil {
			return err
		}
		if err := p.readRow(ctx, row); err != nil {
			return err
		}
		if count++; count%rowsPerCheck == 0 {
			advance(row.end - done)
			done = row.end
		}
	}
	if len(in.series) == 0 {
		return noBarsError{place{in.path, h.line}.errorf("no row under the header has a time and a usable close")}
	}
	if p.closeOnly() {
		in.report.note(closeOnly, place{file: in.path})
	}
	if !p.has(volumeColumn) {
		in.report.note(noVolume, place{file: in.path})
	}
	return nil
}

// rows yields the records of the body, and ends at the first error.
func (p *parser) rows(ctx context.Context) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		r := newCSVReader(p.body, p.separator)
		for n := 0; ; n++ {
			cells, err := r.Read()
			if err == nil && n%rowsPerCheck == 0 {
				err = ctx.Err()
			}
			if err != nil {
				if e, ok := errors.AsType[*csv.ParseError](err); ok {
					err = place{p.in.path, p.line + e.StartLine}.errorf("a quotation mark is out of place or never closed")
				}
				if !errors.Is(err, io.EOF) {
					yield(row{}, err)
				}
				return
			}
			line, _ := r.FieldPos(0)
			if !yield(row{place{p.in.path, p.line + line}, cells, r.InputOffset()}, nil) {
				return
			}
		}
	}
}

func (p *parser) closeOnly() bool {
	return !p.has(openColumn) && !p.has(highColumn) && !p.has(lowColumn)
}

func (p *parser) readRow(ctx context.Context, row row) error {
	if len(row.cells) < p.width && row.end == int64(len(p.body)) && !bytes.HasSuffix(p.body, []byte("\n")) && filled(row.cells) > 0 {
		p.in.report.note(cutOff, row.place)
		return nil
	}
	at, zone, err := p.readTime(ctx, row)
	if err != nil {
		return p.skipOrRefuse(row, err)
	}
	if p.width = len(row.cells); p.width < len(p.names) && filled(p.names[p.width:]) > 0 {
		p.in.report.note(shortRow, row.place)
	} else if p.width > len(p.names) && filled(row.cells[len(p.names):]) > 0 {
		return row.errorf("the row has %d cells and the header %d; a value that holds %q needs quotes", p.width, len(p.names), string(p.separator))
	}

	var v [roles]float64
	for r := openColumn; r <= volumeColumn; r++ {
		if v[r] = math.NaN(); !p.has(r) {
			continue
		}
		cell := p.cell(row.cells, r)
		if v[r], err = parseNumber(cell, p.mark); err != nil {
			return row.errorf("%s %.40q %v", p.name(r), cell, err)
		}
	}
	if !p.repair(&v, row.place) {
		return nil
	}
	s, err := p.seriesOf(row)
	if err != nil {
		return err
	}
	s.add(at, v[openColumn], v[highColumn], v[lowColumn], v[closeColumn], v[volumeColumn])
	s.origins = append(s.origins, origin{p.index, int32(row.line), zone})
	return nil
}

func (p *parser) readTime(ctx context.Context, row row) (at int64, zone int32, err error) {
	s, err := p.readStamp(ctx, p.cell(row.cells, dateColumn))
	if err != nil {
		return 0, 0, err
	}
	if cell := p.cell(row.cells, clockColumn); cell != "" {
		if c := cursor(cell); !s.readClock(&c) {
			// Beside a date, Time may also be the whole of the time.
			whole, ok := parseStamp(cell)
			if !ok || whole.unordered {
				return 0, 0, row.errorf("%s %.40q is not a time of day such as 14:30", p.name(clockColumn), cell)
			}
			s = whole
		}
	}
	at, err = s.instant()
	return at, s.zone, err
}

// skipOrRefuse deals with a row whose time cannot be read. Text is skipped, but
// what may be a misspelt bar is an error.
func (p *parser) skipOrRefuse(row row, cause error) error {
	if filled(row.cells) == 0 {
		return nil
	}
	cell := p.cell(row.cells, dateColumn)
	if !errors.Is(cause, errNotTime) {
		if _, ok := errors.AsType[*Error](cause); ok || errors.Is(cause, context.Canceled) {
			return cause
		}
		return row.errorf("%.40q %v", cell, cause)
	}
	if again := newHeader(row.cells); again.known() > 2 && again.columns != p.columns {
		return row.errorf("a second header has other columns than the first; put its table in a file of its own")
	}
	isNote := filled(row.cells) == 1 && strings.ContainsFunc(cell, unicode.IsLetter) || strings.HasPrefix(row.cells[0], "#")
	if !isNote && strings.ContainsFunc(cell+p.cell(row.cells, clockColumn), unicode.IsDigit) {
		return row.errorf("%.40q %v", cell, cause)
	}
	p.in.report.note(notABar, row.place)
	return nil
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// repair makes v a valid bar, or returns false if it has no usable close.
func (p *parser) repair(v *[roles]float64, at place) bool {
	open, high, low, last := &v[openColumn], &v[highColumn], &v[lowColumn], v[closeColumn]
	report := &p.in.report
	if math.IsNaN(last) || last == 0 {
		report.note(noClose, at)
		return false
	}
	if v[volumeColumn] < 0 {
		v[volumeColumn] = math.NaN()
		report.note(badVolume, at)
	}
	if p.closeOnly() {
		*open, *high, *low = last, last, last
		return true
	}
	if math.IsNaN(*open) || *open == 0 {
		*open = last
		report.note(noOpen, at)
	}
	top, bottom := max(*open, last), min(*open, last)
	// Beside negative prices a zero is real; otherwise it marks a gap in the data.
	noHigh := math.IsNaN(*high) || *high == 0 && bottom > 0
	noLow := math.IsNaN(*low) || *low == 0 && bottom > 0
	if noHigh {
		*high = top
	}
	if noLow {
		*low = bottom
	}
	if noHigh || noLow {
		report.note(noRange, at)
	}
	if *high < top || *low > bottom {
		*high, *low = max(*high, top), min(*low, bottom)
		report.note(widened, at)
	}
	return true
}

func (p *parser) seriesOf(row row) (*series, error) {
	// A spreadsheet's leading apostrophe means "this is text".
	symbol := strings.TrimPrefix(p.cell(row.cells, symbolColumn), "'")
	if p.last != nil && symbol == p.last.Symbol {
		return p.last, nil
	}
	if p.last = p.symbols[symbol]; p.last != nil {
		return p.last, nil
	}
	switch {
	case len(symbol) > maxSymbolSize:
		return nil, row.errorf("the symbol %.40q... is longer than %d bytes", symbol, maxSymbolSize)
	case p.symbols[""] != nil || symbol == "" && len(p.symbols) > 0:
		return nil, row.errorf("some rows have a %s and others do not; fill it in on every row", p.name(symbolColumn))
	}
	symbol = strings.Clone(symbol)
	p.last = &series{Bars: Bars{Symbol: symbol}}
	if symbol == "" {
		name := filepath.Base(p.in.path)
		if p.last.Symbol = name; hasExtension(name, ".csv", ".tsv", ".txt") && name != filepath.Ext(name) {
			p.last.Symbol = strings.TrimSuffix(name, filepath.Ext(name))
		}
	}
	if len(p.symbols) == 0 { // most files have one symbol, whose rows can be counted ahead
		p.last.reserve(p.mostRows(symbol))
	}
	p.symbols[symbol] = p.last
	p.in.series = append(p.in.series, p.last)
	return p.last, nil
}

// mostRows returns a close upper bound on the rows that a symbol has.
func (p *parser) mostRows(symbol string) int {
	const shortestRow = len("20200101,1\n")
	rows := min(bytes.Count(p.body, []byte("\n"))+1, len(p.body)/shortestRow)
	if symbol != "" {
		rows = min(rows, bytes.Count(p.body, []byte(symbol)))
	}
	return rows
}
