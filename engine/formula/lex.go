package formula

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	numberToken
	nameToken
	symbolToken // an operator or a bracket, including and, or and not
)

type token struct {
	span
	kind  tokenKind
	text  string // in lower case
	value float64
}

// symbols has each two-character symbol before its first character.
var symbols = strings.Fields("** <= >= == != + - * / < > ( ) [ ] , . ? :")

// habits explains what other languages spell differently.
var habits = [][2]string{
	{"&&", "write and"},
	{"||", "write or"},
	{"<>", "write !="},
	{"=>", "write >="},
	{"=<", "write <="},
	{"&", "write and"},
	{"|", "write or"},
	{"^", "write ** for a power"},
	{"%", "write a fraction, such as 0.05 for 5%"},
}

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)

// lex cuts text into tokens, of which the last is an endToken.
func lex(text string) ([]token, *Error) {
	var tokens []token
	at := 0
	for {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		if rest == "" {
			return append(tokens, token{span: span{at, at}}), nil
		}
		t, err := firstToken(rest, len(text)-len(rest))
		if err != nil {
			return nil, err
		}
		tokens, at = append(tokens, t), t.end
	}
}

// firstToken reads the token that rest begins with, at the given offset.
func firstToken(rest string, at int) (token, *Error) {
	if n := nameLength(rest); n > 0 {
		t := token{span: span{at, at + n}, kind: nameToken, text: strings.ToLower(rest[:n])}
		if t.text == "and" || t.text == "or" || t.text == "not" {
			t.kind = symbolToken
		}
		return t, nil
	}
	if digits := numberPattern.FindString(rest); digits != "" {
		t := token{span: span{at, at + len(digits)}, kind: numberToken, text: digits}
		var err error
		if t.value, err = strconv.ParseFloat(digits, 64); err != nil {
			return t, t.errorf("this number is too large")
		}
		return t, nil
	}
	for _, habit := range habits {
		if strings.HasPrefix(rest, habit[0]) {
			return token{}, span{at, at + len(habit[0])}.errorf("%s is not an operator: %s", habit[0], habit[1])
		}
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol) {
			return token{span: span{at, at + len(symbol)}, kind: symbolToken, text: symbol}, nil
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	here := span{at, at + size}
	switch r {
	case '=':
		return token{}, here.errorf("= is not an operator: write == to compare, and give arguments in order, without their names")
	case '!':
		return token{}, here.errorf("! is not an operator: write not")
	default:
		return token{}, here.errorf("%q cannot stand in a formula", r)
	}
}

// nameLength returns the length of the name that s begins with.
func nameLength(s string) int {
	for i, r := range s {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(s)
}
