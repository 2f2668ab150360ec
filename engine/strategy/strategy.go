// Package strategy reads, checks and writes strategy files: parameters, the
// rules that trade, and the account.
package strategy

import (
	"strconv"
	"strings"
)

// Rule names one of a strategy's formulas.
type Rule int

// The rules, in the order that a file lists them.
const (
	Where Rule = iota // picks the parameter sets to try; it cannot read bars
	LongEntry
	LongExit
	ShortEntry
	ShortExit
	StopLoss
	TakeProfit
	TrailingStop
	MaxBars
)

var ruleKeys = []string{
	"where", "long_entry", "long_exit", "short_entry", "short_exit",
	"stop_loss", "take_profit", "trailing_stop", "max_bars",
}

// Rules returns every rule, in order.
func Rules() []Rule {
	rules := make([]Rule, len(ruleKeys))
	for i := range rules {
		rules[i] = Rule(i)
	}
	return rules
}

// Key returns the rule's key in a file, such as "long_entry".
func (r Rule) Key() string { return ruleKeys[r] }

// Label returns the rule's name for people, such as "Long entry".
func (r Rule) Label() string {
	return strings.ToUpper(r.Key()[:1]) + strings.ReplaceAll(r.Key()[1:], "_", " ")
}

func (r Rule) field() string { return "rules." + r.Key() }

// Param is a name that formulas can use, and the values that a sweep gives it.
type Param struct {
	Name    string    // as written; names ignore letter case
	Values  []float64 // finite and distinct, in the file's order; at least one
	Default float64   // for a single backtest; it need not be one of Values
}

// Fill says at which price an order fills.
type Fill int

// The fills.
const (
	NextOpen Fill = iota // the open of the bar after the signal
	Close                // the signal bar's own close
)

// String returns the fill as a file writes it.
func (f Fill) String() string {
	if f == Close {
		return "close"
	}
	return "next_open"
}

// Account holds the starting cash and the costs of trading.
type Account struct {
	Cash           float64
	Fee            float64 // fraction of traded value, each side
	Slippage       float64 // fraction of price, against the trader
	Fill           Fill
	PeriodsPerYear float64 // 0: from the bars
}

// Strategy is a checked strategy file.
type Strategy struct {
	Name    string
	Params  []Param         // in file order; at most 16
	Rules   map[Rule]string // the formulas; a rule that is not set is absent
	Account Account

	source *source // nil unless it was parsed from a file
}

// Error is a fault in a strategy, and its place.
type Error struct {
	File         string
	Line, Column int    // from 1, the column in characters; 0 if unknown
	Field        string // "rules.long_entry", "params.fast", "account.fee"; "" for the file as a whole
	Text         string // the field's text, or the line of a file that is not TOML
	Start, End   int    // the faulty bytes of Text
	Message      string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line) + ":" + strconv.Itoa(e.Column)
	}
	var parts []string
	for _, part := range []string{strings.TrimPrefix(place, ":"), e.Field, e.Message} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}
