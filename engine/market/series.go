package market

import (
	"cmp"
	"slices"
	"time"
)

// series is a symbol's rows as they were read: in any order, and with repeats.
type series struct {
	Bars
	origins []origin
}

// origin is where a row came from.
type origin struct {
	input, line int32
	zone        int32 // the seconds east of UTC that its time was written in
}

func (s *series) columns() []*[]float64 {
	return []*[]float64{&s.Open, &s.High, &s.Low, &s.Close, &s.Volume}
}

func (s *series) reserve(rows int) {
	s.Time, s.origins = slices.Grow(s.Time, rows), slices.Grow(s.origins, rows)
	for _, column := range s.columns() {
		*column = slices.Grow(*column, rows)
	}
}

// keep leaves only the given rows, in their order.
func (s *series) keep(rows []int) {
	s.Time, s.origins = pick(s.Time, rows), pick(s.origins, rows)
	for _, column := range s.columns() {
		*column = pick(*column, rows)
	}
}

func pick[T any](values []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

func (s *series) place(row int, inputs []*input) place {
	return place{inputs[s.origins[row].input].path, int(s.origins[row].line)}
}

// written returns a row's time on the clock that it was written in.
func (s *series) written(row int) int64 {
	return s.Time[row] + int64(s.origins[row].zone)*int64(time.Second)
}

// assemble joins one symbol's pieces into bars, using up the pieces.
func assemble(pieces []*series, inputs []*input, report *Report) (*Bars, error) {
	var dated *place // a piece that is plainly daily
	s := pieces[0]
	for _, piece := range pieces {
		if piece.Len() > 1 && piece.allAtMidnight() {
			dated = &place{file: piece.place(0, inputs).file}
		}
		if piece == s {
			continue
		}
		s.Time, s.origins = append(s.Time, piece.Time...), append(s.origins, piece.origins...)
		for i, column := range s.columns() {
			*column = append(*column, *piece.columns()[i]...)
		}
		*piece = series{}
	}

	order := s.order()
	if s.Daily = s.allAtMidnight() || s.daysApart(order); s.Daily {
		for row := range s.Time {
			s.Time[row] = midnight(s.written(row))
		}
		order = s.order()
	} else if dated != nil {
		return nil, dated.errorf("this file has daily bars of %s and another has intraday ones; read them one at a time", s.Symbol)
	}
	rows, err := s.dropRepeats(order, inputs, report)
	if err != nil {
		return nil, err
	}
	if len(rows) < s.Len() || !slices.IsSorted(rows) {
		s.keep(rows)
	}
	for row := range s.Time {
		if s.isBadTick(row) {
			report.note(badTick, s.place(row, inputs))
		}
	}
	bars := s.Bars // a copy, so that the origins can be freed
	return &bars, nil
}

// order returns the rows sorted by time, and equal times in the order read.
func (s *series) order() []int {
	rows := make([]int, s.Len())
	for i := range rows {
		rows[i] = i
	}
	if !slices.IsSorted(s.Time) {
		slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(s.Time[a], s.Time[b]), a-b) })
	}
	return rows
}

func (s *series) allAtMidnight() bool {
	for row := range s.Time {
		if s.written(row)%day != 0 {
			return false
		}
	}
	return true
}

// daysApart reports whether the rows are daily bars with a time of day, such as
// the close's: no two share a date, and all are over half a day apart.
func (s *series) daysApart(order []int) bool {
	several := false
	for i, row := range order[1:] {
		before := order[i]
		if s.Time[row] == s.Time[before] {
			continue
		}
		if s.Time[row] <= s.Time[before]+day/2 || midnight(s.written(row)) == midnight(s.written(before)) {
			return false
		}
		several = true
	}
	return several
}

// dropRepeats returns the last row read for each time. If a file gives many
// times twice over with other values, they are not corrections, and it fails.
func (s *series) dropRepeats(order []int, inputs []*input, report *Report) ([]int, error) {
	var clashes tally
	rows := order[:1]
	for _, row := range order[1:] {
		last := &rows[len(rows)-1]
		switch {
		case s.Time[row] != s.Time[*last]:
			rows = append(rows, row)
		case s.same(row, *last):
			report.note(repeated, s.place(row, inputs))
		default:
			report.note(conflicting, s.place(row, inputs))
			if s.origins[row].input == s.origins[*last].input {
				clashes.add(tally{1, s.place(row, inputs)})
			}
			*last = row
		}
	}
	if clashes.count >= 3 && clashes.count > len(rows)/4 {
		return nil, clashes.first.errorf("%d rows, starting here, have an earlier row's time but other values; "+
			"several symbols need a Symbol column, bars within a day need their times, and this version does not read trades", clashes.count)
	}
	return rows, nil
}

func (s *series) same(a, b int) bool {
	return !slices.ContainsFunc(s.columns(), func(column *[]float64) bool {
		return cmp.Compare((*column)[a], (*column)[b]) != 0 // NaN equals NaN here
	})
}

// isBadTick reports whether a bar's high or low is far beyond those of the bars
// on both sides. A lasting move or a split is far from only one of them.
func (s *series) isBadTick(row int) bool {
	const far = 1.5
	if row == 0 || row == s.Len()-1 || s.Low[row] <= 0 {
		return false
	}
	return s.High[row] > far*max(s.High[row-1], s.High[row+1]) ||
		s.Low[row] < min(s.Low[row-1], s.Low[row+1])/far
}
