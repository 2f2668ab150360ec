package market

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Period is the size of a bar. Periods follow the UTC calendar: those shorter
// than a day restart at midnight, and weeks run from Monday to Sunday. The
// zero value is not a period.
type Period struct {
	length int64 // nanoseconds, unless months is set
	months int64
}

const (
	week        = 7 * day
	firstMonday = 4 * day // 1970-01-05
)

// Day returns the period of daily bars.
func Day() Period { return Period{length: day} }

// Week returns the period of weekly bars.
func Week() Period { return Period{length: week} }

// Month returns the period of monthly bars.
func Month() Period { return Period{months: 1} }

// ParsePeriod reads a bar size: seconds, minutes or hours up to a day (30s,
// 5m, 4h), 1d, 1w, or months up to a year (1mo, 3mo).
func ParsePeriod(s string) (Period, error) {
	unit := strings.TrimLeft(s, "0123456789")
	n, err := strconv.ParseInt(s[:len(s)-len(unit)], 10, 20)
	// Some tools write 1M for a minute and others for a month.
	if err == nil && n > 0 && unit != "M" {
		switch unit = strings.ToLower(unit); unit {
		case "s", "m", "h":
			if length, _ := time.ParseDuration("1" + unit); n*int64(length) <= day {
				return Period{length: n * int64(length)}, nil
			}
		case "d":
			if n == 1 {
				return Day(), nil
			}
		case "w":
			if n == 1 {
				return Week(), nil
			}
		case "mo":
			if n <= 12 {
				return Period{months: n}, nil
			}
		}
	}
	return Period{}, fmt.Errorf("%q is not a bar size; use one like 30s, 5m, 1h, 1d, 1w or 1mo", s)
}

// bounds returns the start of the period that holds t, and that of the next.
func (p Period) bounds(t int64) (start, end int64) {
	switch {
	case p.months > 0:
		year, month, _ := utc(t).Date()
		n := (int64(year)*12 + int64(month) - 1) / p.months * p.months
		first := time.Date(int(n/12), time.Month(n%12+1), 1, 0, 0, 0, 0, time.UTC)
		return first.UnixNano(), first.AddDate(0, int(p.months), 0).UnixNano()
	case p.length == week:
		start = floorDiv(t-firstMonday, week)*week + firstMonday
		return start, start + week
	default:
		today := midnight(t)
		start = t - (t-today)%p.length
		return start, min(start+p.length, today+day)
	}
}

// Resample merges the bars of each period into one, stamped with the period's
// calendar start, and returns for each of b's bars the coarse bar that holds
// it. A period without bars is left out. Volume is the total of the bars that
// have one.
func (b *Bars) Resample(p Period) (coarse *Bars, own []int32) {
	coarse = &Bars{Symbol: b.Symbol, Daily: b.Daily || p.months > 0 || p.length >= day}
	own = make([]int32, b.Len())
	last, end := int32(-1), int64(math.MinInt64)
	for i, t := range b.Time {
		if t >= end {
			var start int64
			start, end = p.bounds(t)
			coarse.add(start, b.Open[i], b.High[i], b.Low[i], b.Close[i], math.NaN())
			last++
		}
		own[i] = last
		coarse.High[last] = max(coarse.High[last], b.High[i])
		coarse.Low[last] = min(coarse.Low[last], b.Low[i])
		coarse.Close[last] = b.Close[i]
		if math.IsNaN(coarse.Volume[last]) {
			coarse.Volume[last] = b.Volume[i]
		} else if !math.IsNaN(b.Volume[i]) {
			coarse.Volume[last] += b.Volume[i]
		}
	}
	return coarse, own
}
