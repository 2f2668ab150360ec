package formula

import "slices"

// Limits on a formula, far above what people write.
const (
	maxLength  = 20_000 // bytes
	maxNesting = 200
)

type exprKind int

const (
	numberExpr   exprKind = iota
	nameExpr              // text
	callExpr              // text(args...).line
	operatorExpr          // text applied to args; a lag is "[" and a choice "?"
)

// An expr is a node of a formula's syntax tree.
type expr struct {
	span
	kind  exprKind
	text  string
	value float64
	args  []*expr
	// Of a call: the function's name, the call without its line, and the line if any.
	name, call span
	line       token
}

// A parser descends through Python's levels of precedence. Once it has failed
// it sees only the end of the formula, so that every level returns.
type parser struct {
	tokens []token
	depth  int
	err    *Error
}

func parse(text string) (*expr, *Error) {
	if len(text) > maxLength {
		return nil, span{}.errorf("the formula is longer than %d characters", maxLength)
	}
	tokens, err := lex(text)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 1 {
		return nil, span{}.errorf("the formula is empty")
	}
	p := parser{tokens: tokens}
	tree := p.choice()
	switch t := p.tokens[0]; {
	case t.text == ")" || t.text == "]":
		p.fail(t.errorf("this %s closes nothing", t.text))
	case t.text == ",":
		p.fail(t.errorf("a comma stands only between a function's arguments; write decimals with a point"))
	case t.kind != endToken:
		p.fail(t.errorf("an operator is missing before %s", t.text))
	}
	return tree, p.err
}

func (p *parser) fail(err *Error) *expr {
	if p.err == nil {
		p.err = err
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
	return &expr{}
}

// take consumes the next token if it is one of the given symbols.
func (p *parser) take(symbols ...string) (token, bool) {
	t := p.tokens[0]
	if t.kind != symbolToken || !slices.Contains(symbols, t.text) {
		return t, false
	}
	p.tokens = p.tokens[1:]
	return t, true
}

// closing consumes the symbol that ends what opener began.
func (p *parser) closing(symbol string, opener token) token {
	t, ok := p.take(symbol)
	switch {
	case ok:
	case t.kind == endToken:
		p.fail(opener.errorf("this %s has no %s", opener.text, symbol))
	default:
		p.fail(t.errorf("expected an operator or %s before %s", symbol, t.text))
	}
	return t
}

func (p *parser) nested(level func() *expr) *expr {
	if p.depth++; p.depth > maxNesting {
		return p.fail(p.tokens[0].errorf("the formula is nested more than %d deep", maxNesting))
	}
	defer func() { p.depth-- }()
	return level()
}

func operator(text string, args ...*expr) *expr {
	return &expr{span: span{args[0].start, args[len(args)-1].end}, kind: operatorExpr, text: text, args: args}
}

func (p *parser) leftToRight(operand func() *expr, symbols ...string) *expr {
	e := operand()
	for {
		t, ok := p.take(symbols...)
		if !ok {
			return e
		}
		e = operator(t.text, e, operand())
	}
}

func (p *parser) choice() *expr {
	condition := p.leftToRight(p.conjunction, "or")
	question, ok := p.take("?")
	if !ok {
		return condition
	}
	yes := p.nested(p.choice)
	p.closing(":", question)
	return operator("?", condition, yes, p.nested(p.choice))
}

func (p *parser) conjunction() *expr { return p.leftToRight(p.negation, "and") }

func (p *parser) negation() *expr {
	t, ok := p.take("not")
	if !ok {
		return p.comparison()
	}
	e := operator("not", p.nested(p.negation))
	e.start = t.start
	return e
}

// comparison reads a < b < c as a < b and b < c.
func (p *parser) comparison() *expr {
	left := p.sum()
	for chain := left; ; {
		t, ok := p.take("<", "<=", ">", ">=", "==", "!=")
		if !ok {
			return chain
		}
		right := p.sum()
		if link := operator(t.text, left, right); chain == left {
			chain = link
		} else {
			chain = operator("and", chain, link)
		}
		left = right
	}
}

func (p *parser) sum() *expr     { return p.leftToRight(p.product, "+", "-") }
func (p *parser) product() *expr { return p.leftToRight(p.signed, "*", "/") }

func (p *parser) signed() *expr {
	if sign, ok := p.take("-", "+"); ok {
		return operator(sign.text, &expr{span: sign.span}, p.nested(p.signed))
	}
	e := p.lagged()
	if _, ok := p.take("**"); ok {
		return operator("**", e, p.nested(p.signed))
	}
	return e
}

func (p *parser) lagged() *expr {
	e := p.atom()
	for {
		if dot, ok := p.take("."); ok {
			return p.fail(dot.errorf("a line's name goes right after its function, as in macd(close).hist[1]"))
		}
		bracket, ok := p.take("[")
		if !ok {
			return e
		}
		e = operator("[", e, p.nested(p.choice))
		e.end = p.closing("]", bracket).end
	}
}

func (p *parser) atom() *expr {
	if bracket, ok := p.take("("); ok {
		e := p.nested(p.choice)
		e.span = span{bracket.start, p.closing(")", bracket).end}
		return e
	}
	t := p.tokens[0]
	switch t.kind {
	case endToken:
		return p.fail(t.errorf("the formula ends where a value should follow"))
	case symbolToken:
		return p.fail(t.errorf("a value is missing before %s", t.text))
	}
	p.tokens = p.tokens[1:]
	if t.kind == numberToken {
		return &expr{span: t.span, value: t.value}
	}
	if bracket, ok := p.take("("); ok {
		return p.call(t, bracket)
	}
	return &expr{span: t.span, kind: nameExpr, text: t.text}
}

func (p *parser) call(name, bracket token) *expr {
	e := &expr{kind: callExpr, text: name.text, name: name.span}
	for more := p.tokens[0].text != ")"; more; _, more = p.take(",") {
		e.args = append(e.args, p.nested(p.choice))
	}
	e.call = span{name.start, p.closing(")", bracket).end}
	e.span = e.call
	if dot, ok := p.take("."); ok {
		if e.line = p.tokens[0]; e.line.kind != nameToken {
			return p.fail(dot.errorf("the name of a line is missing after the point"))
		}
		p.tokens, e.end = p.tokens[1:], e.line.end
	}
	return e
}
