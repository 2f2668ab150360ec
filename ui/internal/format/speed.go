package format

import (
	"math"
	"strconv"
)

// Short writes a large count to three digits: "950", "12.5k", "3M".
func Short(v float64) string { return scaled(v, 1, "", "k", "M", "bn", "tn") }

// Seconds writes a time of any size to three digits: "10 µs", "1.25 s".
func Seconds(v float64) string { return scaled(v, 1e-9, " ns", " µs", " ms", " s") }

// Rate writes bytes a second, or "n/a" for 0.
func Rate(v float64) string {
	if v <= 0 {
		return unknown
	}
	return scaled(v, 1e3, " kB/s", " MB/s", " GB/s")
}

// scaled writes v in the largest of some units that leaves a whole part. Each
// is a thousand times the last, and the first is of a given size.
func scaled(v, first float64, units ...string) string {
	v /= first
	for len(units) > 1 && math.Abs(v) >= 999.5 {
		v, units = v/1e3, units[1:]
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strconv.FormatFloat(v, 'f', -1, 64) + units[0]
}

const unknown = "n/a"
