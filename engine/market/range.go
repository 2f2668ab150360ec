package market

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Bar times are int64 nanoseconds, which reach only a little past these years.
const minYear, maxYear = 1700, 2200

// Range is a span of time. The zero value holds every bar.
type Range struct {
	from, end       int64 // Unix nanoseconds; end is excluded
	hasFrom, hasEnd bool
}

// ParseRange returns the range from one time to another, both included. Each
// is a year, a month (2017-07), a date, or a date and time, which is UTC
// unless it names its zone. A year, month or date as the end includes all of
// it. An empty string leaves that end open.
func ParseRange(from, to string) (Range, error) {
	var r Range
	var err error
	if from = strings.TrimSpace(from); from != "" {
		r.hasFrom = true
		if r.from, _, err = parseSpan(from); err != nil {
			return Range{}, err
		}
	}
	if to = strings.TrimSpace(to); to != "" {
		r.hasEnd = true
		if _, r.end, err = parseSpan(to); err != nil {
			return Range{}, err
		}
	}
	if r.hasFrom && r.hasEnd && r.from >= r.end {
		return Range{}, fmt.Errorf("the range starts at %s, after its end at %s", from, to)
	}
	return r, nil
}

// spans lists how an end of a range is written, and how long such a span is.
var spans = []struct {
	layout              string
	years, months, days int
}{
	{layout: "2006", years: 1},
	{layout: "2006-1", months: 1},
	{layout: "2006-1-2", days: 1},
	{layout: "2006-1-2T15:04"},
	{layout: "2006-1-2T15:04:05"},
	{layout: "2006-1-2T15:04Z07:00"},
	{layout: "2006-1-2T15:04:05Z07:00"},
}

// parseSpan returns the first instant that text names and the first after it.
func parseSpan(text string) (start, end int64, err error) {
	for _, s := range spans {
		t, err := time.Parse(s.layout, strings.Replace(text, " ", "T", 1))
		if err != nil {
			continue
		}
		if t.Year() < minYear || t.Year() > maxYear {
			return 0, 0, fmt.Errorf("%q is outside the years %d to %d", text, minYear, maxYear)
		}
		return t.UnixNano(), max(t.AddDate(s.years, s.months, s.days).UnixNano(), t.UnixNano()+1), nil
	}
	return 0, 0, fmt.Errorf("%q is not a date; write it as 2017-07-31 or 2017-07-31T14:30", text)
}

// Locate returns the bars [first, end) that lie in r.
func (b *Bars) Locate(r Range) (first, end int) {
	end = b.Len()
	if r.hasFrom {
		first, _ = slices.BinarySearch(b.Time, r.from)
	}
	if r.hasEnd {
		end, _ = slices.BinarySearch(b.Time, r.end)
	}
	return first, end
}
