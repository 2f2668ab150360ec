package formula

import (
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
)

// An Indicator is a call in a formula that a chart can draw.
type Indicator struct {
	Node *graph.Node
	// OnPrices is true if its values are prices.
	OnPrices bool

	call, line string // as written
	params     []string
}

// Call returns the call as written, with the given values in place of the parameters.
func (ind Indicator) Call(values []float64) string {
	tokens, _ := lex(ind.call) // it has been compiled
	var label strings.Builder
	for i, t := range tokens[:len(tokens)-1] {
		if i > 0 && t.start > tokens[i-1].end {
			label.WriteByte(' ')
		}
		isFunctionOrLine := tokens[i+1].text == "(" || i > 0 && tokens[i-1].text == "."
		if p := slices.Index(ind.params, t.text); p >= 0 && !isFunctionOrLine {
			t.text = formatNumber(values[p])
		}
		label.WriteString(t.text)
	}
	return label.String()
}

// Label is Call, followed by the name of the line if the formula gives one.
func (ind Indicator) Label(values []float64) string {
	if ind.line == "" {
		return ind.Call(values)
	}
	return ind.Call(values) + "." + ind.line
}

// indicators appends the outermost indicators of e to list.
func (s scope) indicators(e *expr, list []Indicator, seen map[*expr]bool) []Indicator {
	if seen[e] {
		return list
	}
	seen[e] = true
	if n := s.values[e]; e.kind == callExpr && lookUp(e.text).shown != notShown && !n.IsNumber() {
		return append(list, Indicator{n, s.isPrice(e), s.text[e.call.start:e.call.end], e.line.text, s.params})
	}
	for _, arg := range e.args {
		list = s.indicators(arg, list, seen)
	}
	return list
}

// isPrice judges from its form whether e is on the scale of the prices.
func (s scope) isPrice(e *expr) bool {
	isNumber := func(i int) bool { return s.values[e.args[i]].IsNumber() }
	switch {
	case e.kind == nameExpr:
		return slices.Contains(fieldNames[:graph.Volume], e.text)
	case e.kind == callExpr:
		return lookUp(e.text).shown == withInput && (len(e.args) == 0 || isNumber(0) || s.isPrice(e.args[0]))
	case e.text == "+":
		return s.isPrice(e.args[0]) || s.isPrice(e.args[1])
	case e.text == "-":
		return s.isPrice(e.args[0]) && !s.isPrice(e.args[1])
	case e.text == "*" && isNumber(0):
		return s.isPrice(e.args[1])
	case e.text == "*" || e.text == "/" || e.text == "[":
		return isNumber(1) && s.isPrice(e.args[0])
	default:
		return false
	}
}
