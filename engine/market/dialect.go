package market

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dialect holds the choices that are made once for a whole file, because one
// row alone can be read in two ways.
type dialect struct {
	mark byte // the decimal mark

	orderKnown, dayFirst bool
	orderLine            int // the line that settled it

	numbersKnown bool
	unixUnit     time.Duration // 0 if times that are numbers are dates, as in 20170731
}

// findMark settles the decimal mark, usually on the first row.
func (p *parser) findMark(ctx context.Context) error {
	var doubt *Error
	var ungrouped bool // some number shows that the file has no thousands marks
	seen := map[byte]bool{}
	for row, err := range p.rows(ctx) {
		if err != nil {
			return err
		}
		for r := openColumn; r <= volumeColumn; r++ {
			cell := p.cell(row.cells, r)
			switch mark, sure := decimalMark(cell); {
			case sure:
				p.mark = mark
				return nil
			case mark == 0:
				v, plain := parsePlain(cell, '.')
				ungrouped = ungrouped || plain && v >= 1000
			case doubt == nil && (mark == ',' || p.separator == ';'):
				doubt = row.errorf("%q may have a decimal mark or a thousands mark, and no other row shows which; save the file with decimal points and no thousands marks", cell)
				fallthrough
			default:
				seen[mark] = true
			}
		}
	}
	if doubt != nil && (!ungrouped || len(seen) > 1) {
		return doubt
	}
	if p.mark = '.'; seen[','] {
		p.mark = ','
	}
	return nil
}

// findVolume turns to the count of ticks where the volume beside it is always
// 0, as it is for currencies.
func (p *parser) findVolume(ctx context.Context) {
	ticks := slices.IndexFunc(p.names, func(name string) bool { return strings.HasPrefix(plainName(name), "tickvol") })
	if ticks < 0 {
		return
	}
	for row, err := range p.rows(ctx) {
		// Reading the rows reports the same error.
		if v, _ := parseNumber(p.cell(row.cells, volumeColumn), p.mark); err != nil || v > 0 {
			return
		}
	}
	p.columns[volumeColumn] = ticks
}

// findOrder settles whether dates such as 04/09/2020 have the day first.
func (p *parser) findOrder(ctx context.Context) error {
	var doubt, shortYear *Error
	var previous stamp
	var firstChanges, lastChanges int
	for row, err := range p.rows(ctx) {
		if err != nil {
			return err
		}
		cell := p.cell(row.cells, dateColumn)
		s, ok := parseStamp(cell)
		if !ok || !s.unordered {
			continue
		}
		if p.orderLine == 0 && (s.month > 12) != (s.day > 12) {
			p.dayFirst, p.orderLine = s.month > 12, row.line
		}
		if p.orderLine > 0 && !s.shortYear {
			break
		}
		if doubt == nil && s.month != s.day {
			doubt = row.errorf("%q may have the day or the month first, and no other row shows which; write the dates as 2017-07-31", cell)
		}
		if shortYear == nil && s.shortYear {
			shortYear = row.errorf("%q may have the year first or last; write the dates as 2017-07-31", cell)
		}
		if s.month != previous.month {
			firstChanges++
		}
		if s.year != previous.year {
			lastChanges++
		}
		previous = s
	}
	p.orderKnown = true
	switch {
	case shortYear != nil && lastChanges > firstChanges: // a year is what changes least
		return shortYear
	case p.orderLine == 0 && doubt != nil:
		return doubt
	}
	return nil
}

// readStamp takes a time cell apart. A fault that lies elsewhere in the file is an *Error.
func (p *parser) readStamp(ctx context.Context, cell string) (stamp, error) {
	if c := cursor(strings.TrimPrefix(cell, "-")); c != "" && isDigit(c[0]) {
		c.number()
		if fraction := c.fraction(); c == "" {
			return p.numericStamp(cell, fraction)
		}
	}
	s, ok := parseStamp(cell)
	if !ok {
		return s, errNotTime
	}
	if !s.unordered {
		return s, nil
	}
	if !p.orderKnown {
		if err := p.findOrder(ctx); err != nil {
			return s, err
		}
	}
	if p.dayFirst {
		s.month, s.day = s.day, s.month
	}
	if s.month > 12 && s.day <= 12 {
		return s, fmt.Errorf("has its day and month the other way round from line %d; write all dates one way", p.orderLine)
	}
	return s, nil
}

// numericStamp reads a Unix time, or a date without marks: 20170731 or
// 201707311430. The file's first such cell decides between them.
func (d *dialect) numericStamp(cell string, fraction int64) (stamp, error) {
	whole := cell
	if i := strings.IndexAny(cell, ".,"); i >= 0 {
		whole = cell[:i]
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return stamp{}, errNotTime
	}
	if !d.numbersKnown {
		if len(whole) < 8 {
			return stamp{}, errors.New("may be a row number or a spreadsheet's day number; save the column as dates, such as 2017-07-31")
		}
		d.numbersKnown = true
		if s, ok := compactStamp(whole); !ok || len(whole) > 8 && s.year < 1900 {
			d.unixUnit = unixUnit(n)
		}
	}
	if d.unixUnit == 0 {
		if s, ok := compactStamp(whole); ok && fraction == 0 {
			return s, nil
		}
		return stamp{}, errNotTime
	}
	if unixUnit(n) != d.unixUnit {
		return stamp{}, errors.New("is not in the unit of the file's first Unix time")
	}
	perSecond := int64(time.Second / d.unixUnit)
	if fraction /= perSecond; cell[0] == '-' {
		fraction = -fraction
	}
	t := time.Unix(n/perSecond, n%perSecond*int64(d.unixUnit)+fraction).UTC()
	year, month, day := t.Date()
	return stamp{year: year, month: int(month), day: day, clock: int64(t.Sub(t.Truncate(24 * time.Hour)))}, nil
}

// compactStamp reads 20170731, 201707311430 or 20170731143000. Any eight
// digits count, so that 31072017 is refused rather than taken for 1970.
func compactStamp(digits string) (stamp, bool) {
	switch len(digits) {
	case 8:
		return parseStamp(digits)
	case 12, 14:
		s, ok := parseStamp(digits[:8] + " " + digits[8:])
		_, err := s.instant()
		return s, ok && err == nil
	}
	return stamp{}, false
}

// unixUnit returns the unit that puts n between 1973 and the year 5000, or
// seconds for anything nearer to 1970.
func unixUnit(n int64) time.Duration {
	unit := time.Second
	for size := n / 1e11; size != 0; size /= 1000 {
		unit /= 1000
	}
	return unit
}
