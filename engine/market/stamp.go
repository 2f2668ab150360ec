package market

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

var errNotTime = errors.New("is not a date or time that this version reads; write it as 2017-07-31 or 2017-07-31 14:30")

// stamp is a time cell, taken apart.
type stamp struct {
	year, month, day int
	// unordered is set for a date such as 04/09/2020, whose day and month may
	// be the other way round. The first number is in month.
	unordered bool
	shortYear bool
	clock     int64 // nanoseconds after midnight, as written
	zone      int32 // seconds east of UTC
}

// instant returns the stamp as Unix nanoseconds.
func (s stamp) instant() (int64, error) {
	if s.year < minYear || s.year > maxYear {
		return 0, fmt.Errorf("is outside the years %d to %d", minYear, maxYear)
	}
	date := time.Date(s.year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC)
	if s.month < 1 || s.month > 12 || s.day < 1 || s.day > 28 && date.Day() != s.day {
		return 0, errors.New("is not a day of the calendar")
	}
	return date.UnixNano() + s.clock - int64(s.zone)*int64(time.Second), nil
}

// cursor reads a cell from left to right.
type cursor string

// number reads a run of digits, and returns its length too. Beyond 18 digits
// the value means nothing.
func (c *cursor) number() (value, digits int) {
	for digits < len(*c) && isDigit((*c)[digits]) {
		value = 10*value + int((*c)[digits]-'0')
		digits++
	}
	*c = (*c)[digits:]
	return value, digits
}

// skip reads one of the bytes in set, if one is next.
func (c *cursor) skip(set string) bool {
	for i := 0; *c != "" && i < len(set); i++ {
		if (*c)[0] == set[i] {
			*c = (*c)[1:]
			return true
		}
	}
	return false
}

func (c *cursor) skipAll(set string) {
	for c.skip(set) {
		continue
	}
}

// word reads w in any letter case, if it is next.
func (c *cursor) word(w string) bool {
	if len(*c) < len(w) || !strings.EqualFold(string((*c)[:len(w)]), w) {
		return false
	}
	*c = (*c)[len(w):]
	return true
}

// fraction reads the decimals of a second, if they are next, as nanoseconds.
func (c *cursor) fraction() (ns int64) {
	if !c.skip(".,") {
		return 0
	}
	for scale := int64(time.Second) / 10; *c != "" && isDigit((*c)[0]); scale /= 10 {
		ns += scale * int64((*c)[0]-'0')
		*c = (*c)[1:]
	}
	return ns
}

// datePart reads a number, or the English name of a month, which has 0 digits.
func (c *cursor) datePart() (value, digits int, ok bool) {
	if value, digits = c.number(); digits > 0 {
		return value, digits, true
	}
	for m := time.January; m <= time.December; m++ {
		if c.word(m.String()) || m == time.September && c.word("Sept") || c.word(m.String()[:3]) {
			return int(m), 0, true
		}
	}
	return 0, 0, false
}

// parseStamp reads a date with an optional time of day and zone.
func parseStamp(cell string) (s stamp, ok bool) {
	c := cursor(cell)
	if !s.readDate(&c) {
		return s, false
	}
	c.skipAll(" Tt,_")
	return s, c == "" || s.readClock(&c)
}

func (s *stamp) readDate(c *cursor) bool {
	var value, digits [3]int
	for i := range value {
		if i > 0 {
			c.skipAll("-/., ")
		}
		var ok bool
		if value[i], digits[i], ok = c.datePart(); !ok || digits[i] > 8 {
			return false
		}
		if digits[0] == 8 {
			s.year, s.month, s.day = value[0]/10000, value[0]/100%100, value[0]%100
			return true
		}
	}
	short := func(i int) bool { return digits[i] == 1 || digits[i] == 2 }
	switch {
	case digits[0] == 4 && digits[1] <= 2 && short(2):
		s.year, s.month, s.day = value[0], value[1], value[2]
		return true
	case short(0) && digits[1] == 0:
		s.day, s.month = value[0], value[1]
	case digits[0] <= 2 && short(1):
		s.month, s.day, s.unordered = value[0], value[1], digits[0] > 0
	default:
		return false
	}
	if s.year, s.shortYear = value[2], digits[2] == 2; s.shortYear {
		now := time.Now().Year() // bars are not from the future
		s.year = now - (now-s.year)%100
	}
	return s.shortYear || digits[2] == 4
}

// readClock reads the rest of a cell as 14:30, 2:30:00.5 PM or 143000, and a zone.
func (s *stamp) readClock(c *cursor) bool {
	var minute, second int
	hour, digits := c.number()
	switch {
	case digits == 6:
		hour, minute, second = hour/10000, hour/100%100, hour%100
	case digits == 4:
		hour, minute = hour/100, hour%100
	case (digits == 1 || digits == 2) && c.skip(":"):
		if minute, digits = c.number(); digits == 2 && c.skip(":") {
			second, digits = c.number()
		}
		if digits != 2 {
			return false
		}
	default:
		return false
	}
	fraction := c.fraction()
	c.skipAll(" \u00a0\u202f")
	if pm := c.word("PM"); pm || c.word("AM") {
		if hour > 12 {
			return false
		}
		if hour %= 12; pm {
			hour += 12
		}
	}
	s.clock = int64((hour*60+minute)*60+second)*int64(time.Second) + fraction
	return hour < 24 && minute < 60 && second < 60 && (*c == "" || s.readZone(c))
}

// readZone reads the rest of a cell as Z, UTC, +01:00 or GMT+0800. Names such
// as CST mean different zones in different countries, and are refused.
func (s *stamp) readZone(c *cursor) bool {
	c.skipAll(" ")
	_ = c.word("Z") || c.word("UTC") || c.word("GMT")
	west := strings.HasPrefix(string(*c), "-")
	if !c.skip("+-") {
		return *c == ""
	}
	var minutes int
	hours, digits := c.number()
	if digits == 4 {
		hours, minutes, digits = hours/100, hours%100, 2
	} else if digits > 0 && digits <= 2 && c.skip(":") {
		minutes, digits = c.number()
	}
	if s.zone = int32(hours*3600 + minutes*60); west {
		s.zone = -s.zone
	}
	return *c == "" && digits > 0 && digits <= 2 && hours <= 14 && minutes < 60
}
