package market

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxTitleLines = 100
	maxHeaderSize = 1 << 16
)

// role is what a column holds.
type role int

const (
	dateColumn  role = iota // a date, or a date and time
	clockColumn             // the time of day, where it has a column of its own
	symbolColumn
	openColumn
	highColumn
	lowColumn
	closeColumn
	volumeColumn
	roles
)

// columnNames lists the headers of each role, as plainName gives them, best first.
var columnNames = [roles][]string{
	dateColumn: {
		"datetime", "timestamp", "date", "tradedate", "tradingdate", "time", "opentime",
		"utctime", "timeutc", "datetimeutc", "timestamputc", "gmttime", "localtime", "day", "dt", "ts", "t", "unix",
	},
	clockColumn:  {"time"},
	symbolColumn: {"symbol", "ticker", "tickersymbol", "sym", "instrument", "code", "stock", "asset", "pair", "name"},
	openColumn:   {"open", "openprice", "openingprice", "o"},
	highColumn:   {"high", "highprice", "h"},
	lowColumn:    {"low", "lowprice", "l"},
	closeColumn:  {"close", "closeprice", "closingprice", "closelast", "c", "last", "lastprice", "price", "adjclose", "adjustedclose"},
	volumeColumn: {"volume", "vol", "v", "totalvolume", "tradedvolume", "tickvolume", "tickvol"},
}

// header says how a file's rows are laid out.
type header struct {
	separator rune
	names     []string   // as written
	columns   [roles]int // -1 where the file has none
	line      int
}

var unitPattern = regexp.MustCompile(`\(.*\)|\[.*\]`)

// plainName reduces "Close Price ($)" to "closeprice".
func plainName(name string) string {
	name = strings.ToLower(name)
	if !strings.Contains(name, "adj") { // "Close (adjusted)" is not the close
		name = unitPattern.ReplaceAllString(name, "")
	}
	return lettersAndDigits(name)
}

// lettersAndDigits also keeps %, which makes "Close %" something other than the close.
func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '%' {
			return r
		}
		return -1
	}, text)
}

func newHeader(cells []string) header {
	h := header{names: make([]string, len(cells))}
	plain := make([]string, len(cells))
	for i, cell := range cells {
		h.names[i], plain[i] = strings.TrimSpace(cell), plainName(cell)
	}
	for r, names := range columnNames {
		h.columns[r] = -1
		for _, name := range names {
			if h.columns[r] = slices.Index(plain, name); h.columns[r] >= 0 {
				break
			}
		}
	}
	if !h.has(dateColumn) && len(cells) > 1 && h.names[0] == "" {
		h.columns[dateColumn] = 0 // pandas leaves its index unnamed
	}
	if !h.has(dateColumn) || h.columns[clockColumn] == h.columns[dateColumn] || strings.Contains(plain[h.columns[dateColumn]], "time") {
		h.columns[clockColumn] = -1
	}
	return h
}

func (h *header) has(r role) bool { return h.names != nil && h.columns[r] >= 0 }

func (h *header) name(r role) string { return h.names[h.columns[r]] }

// cell returns the text of role r in a row, or "" if the row has none.
func (h *header) cell(row []string, r role) string {
	if i := h.columns[r]; i >= 0 && i < len(row) {
		return strings.TrimSpace(row[i])
	}
	return ""
}

func (h *header) usable() bool { return h.has(dateColumn) && h.has(closeColumn) }

func (h *header) known() (n int) {
	for r := range roles {
		if h.has(r) {
			n++
		}
	}
	return n
}

// check refuses headers whose rows would be read wrongly.
func (h *header) check() error {
	for r := range roles {
		if h.has(r) && h.name(r) != "" && slices.ContainsFunc(h.names[h.columns[r]+1:], func(name string) bool {
			return plainName(name) == plainName(h.name(r))
		}) {
			return fmt.Errorf("two columns are named %q; keep one, and give each symbol rows of its own", h.name(r))
		}
	}
	if strings.HasPrefix(plainName(h.name(closeColumn)), "adj") && h.has(openColumn) {
		return fmt.Errorf("%q is the only close, and may not be on the scale of %q; if it is, rename it Close", h.name(closeColumn), h.name(openColumn))
	}
	return nil
}

// findHeader returns the first line that names a time and a close, and the text after it.
func findHeader(path string, text []byte) (header, []byte, error) {
	var best header
	for line := 1; line <= maxTitleLines && len(text) > 0; line++ {
		var first []byte
		first, text, _ = bytes.Cut(text, []byte("\n"))
		if len(first) > maxHeaderSize {
			return header{}, nil, place{path, line}.errorf("the line is longer than 64 kB, so this is not a file of bars")
		}
		h := splitHeader(first)
		h.line = line
		if h.usable() {
			if err := h.check(); err != nil {
				return header{}, nil, place{path, line}.errorf("%v", err)
			}
			return h, text, nil
		}
		if h.names != nil && (best.names == nil || h.known() > best.known()) {
			best = h
		}
	}
	return header{}, nil, place{path, best.line}.errorf("%v", best.lack())
}

// splitHeader tries each separator on a line, and keeps the one that gives the most known names.
func splitHeader(line []byte) (best header) {
	for _, separator := range ",;\t|" {
		r := newCSVReader(line, separator)
		r.LazyQuotes = true
		cells, err := r.Read()
		if err != nil {
			continue
		}
		if h := newHeader(cells); best.names == nil || h.known() > best.known() {
			best, best.separator = h, separator
		}
	}
	return best
}

// lack says why the line most like a header is not one.
func (h *header) lack() error {
	const example = "such as Date,Open,High,Low,Close,Volume"
	switch {
	case h.names == nil:
		return errors.New("the file is empty")
	case h.has(dateColumn):
		return errors.New("the header has no Close column; this version needs a row for each bar, under a header " + example)
	case h.has(closeColumn):
		return errors.New("the header has no Date or Time column; this version needs one line of header, " + example)
	}
	return errors.New("no header was found; this version needs a line that names the columns in English, " + example)
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // with tabs it would swallow empty cells
	return r
}
