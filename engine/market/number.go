package market

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// blanks are the ways that files write a missing number, in lower case.
var blanks = []string{
	"", "-", "--", "–", "—", ".", "nan", "null", "none", "na", "n/a", "<na>", `\n`,
	"#n/a", "#div/0!", "#value!", "#ref!", "#num!",
}

var (
	// decoration drops currency signs and the thousands marks that are never decimal marks.
	decoration = strings.NewReplacer("$", "", "€", "", "£", "", "¥", "", "₹", "", "−", "-",
		"\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ")
	// written matches a number once its decimal mark is a point and its
	// thousands marks are commas. Groups of two are India's.
	written = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?$`)

	toPoint = map[byte]*strings.Replacer{
		'.': strings.NewReplacer(" ", ","),
		',': strings.NewReplacer(" ", ",", ".", ",", ",", "."),
	}

	errNotNumber = errors.New("is not a number")
	errOtherMark = errors.New("does not have the decimal mark of the rest of the file")
)

// parseNumber reads a cell of a file with the given decimal mark. A missing
// number is NaN.
func parseNumber(cell string, mark byte) (float64, error) {
	if v, ok := parsePlain(cell, mark); ok {
		return v, nil
	}
	text := strings.TrimSpace(decoration.Replace(cell))
	if slices.Contains(blanks, strings.ToLower(text)) {
		return math.NaN(), nil
	}
	pointed := toPoint[mark].Replace(text)
	if !written.MatchString(pointed) {
		if written.MatchString(toPoint[otherMark(mark)].Replace(text)) {
			return 0, errOtherMark
		}
		return 0, errNotNumber
	}
	v, err := strconv.ParseFloat(strings.ReplaceAll(pointed, ",", ""), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return v, nil
}

// parsePlain is the fast path, for digits with at most one mark.
func parsePlain(cell string, mark byte) (float64, bool) {
	var whole uint64
	digits, scale, inFraction := 0, 1.0, false
	for i := range len(cell) {
		switch c := cell[i]; {
		case isDigit(c):
			whole = 10*whole + uint64(c-'0')
			digits++
			if inFraction {
				scale *= 10
			}
		case c == mark && !inFraction:
			inFraction = true
		default:
			return 0, false
		}
	}
	if digits > 15 {
		v, err := strconv.ParseFloat(cell, 64)
		return v, err == nil
	}
	// Both numbers are exact, so the quotient is rounded once, and correctly.
	return float64(whole) / scale, digits > 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func otherMark(mark byte) byte { return '.' + ',' - mark }

// decimalMark returns what a cell shows of its file's decimal mark: 0 if it
// has no mark, and not sure if it reads both ways, as 1,234 does.
func decimalMark(cell string) (mark byte, sure bool) {
	i := strings.LastIndexAny(cell, ".,")
	if i < 0 {
		return 0, false
	}
	mark = cell[i]
	v, asDecimal := parseNumber(cell, mark)
	_, asThousands := parseNumber(cell, otherMark(mark))
	switch {
	case math.IsNaN(v) || asDecimal != nil && asThousands != nil:
		return 0, false
	case asDecimal != nil:
		return otherMark(mark), true
	}
	return mark, asThousands != nil
}
