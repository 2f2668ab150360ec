package formula

import (
	"math"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/engine/internal/graph"
	"github.com/warpdesk/warpdesk/kernels"
)

// fieldNames is indexed by graph.Field.
var fieldNames = []string{"open", "high", "low", "close", "volume"}

var operators = map[string]kernels.Op{
	"+": kernels.Add, "-": kernels.Sub, "*": kernels.Mul, "/": kernels.Div, "**": kernels.Pow,
	">": kernels.GT, ">=": kernels.GE, "<": kernels.LT, "<=": kernels.LE, "==": kernels.EQ, "!=": kernels.NE,
	"and": kernels.And, "or": kernels.Or, "not": kernels.Not, "?": kernels.Select, "[": kernels.Shift,
}

// maxNodes bounds the work that one compiler's formulas can ask for.
const maxNodes = 100_000

// A Compiler turns formulas into one graph, so that they share what they have
// in common. It serves the engine's other packages.
type Compiler struct {
	Graph  graph.Graph
	params []string
}

// NewCompiler returns a compiler of formulas that may use the given parameters.
func NewCompiler(params []string) *Compiler {
	c := new(Compiler)
	for _, name := range params {
		c.params = append(c.params, strings.ToLower(name))
	}
	return c
}

// Compiled is a formula in a compiler's graph.
type Compiled struct {
	Node *graph.Node
	// Bounds must hold for every parameter set that the formula is run on.
	Bounds []Bound
	// Indicators are those that the formula calls, less any inside another.
	Indicators []Indicator
}

// Compile adds a formula to the graph. Its error is an [*Error].
func (c *Compiler) Compile(text string) (*Compiled, error) { return c.compile(text, true) }

// CompileNumber is like Compile for a formula that may not read the bars.
func (c *Compiler) CompileNumber(text string) (*Compiled, error) { return c.compile(text, false) }

func (c *Compiler) compile(text string, hasBars bool) (*Compiled, error) {
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	out := new(Compiled)
	s := scope{Compiler: c, text: text, hasBars: hasBars, out: out, values: make(map[*expr]*graph.Node)}
	if out.Node, err = s.value(tree); err != nil {
		return nil, err
	}
	if !hasBars && !out.Node.IsNumber() {
		return nil, tree.errorf("this formula cannot read the bars")
	}
	out.Indicators = s.indicators(tree, nil, make(map[*expr]bool))
	return out, nil
}

// A scope compiles a user's formula, or the body of a library function.
type scope struct {
	*Compiler
	clock   *graph.Clock
	hasBars bool
	// values holds what is compiled so far, since a chain of comparisons reaches an operand twice.
	values map[*expr]*graph.Node

	text string    // of a user's formula
	out  *Compiled // nil in a body

	locals map[string]*graph.Node // of a body
}

func (s scope) value(e *expr) (n *graph.Node, err *Error) {
	if n = s.values[e]; n != nil {
		return n, nil
	}
	switch e.kind {
	case numberExpr:
		n = s.Graph.Constant(e.value)
	case nameExpr:
		n, err = s.named(e)
	case callExpr:
		n, err = s.call(e)
	default:
		n, err = s.operate(e)
	}
	if err == nil && s.Graph.Len() > maxNodes {
		err = e.errorf("the formulas need more than %d operations", maxNodes)
	}
	s.values[e] = n
	return n, err
}

func (s scope) valuesOf(exprs []*expr) ([]*graph.Node, *Error) {
	nodes := make([]*graph.Node, len(exprs))
	for i, e := range exprs {
		var err *Error
		if nodes[i], err = s.value(e); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (s scope) named(e *expr) (*graph.Node, *Error) {
	if n := s.locals[e.text]; n != nil {
		return n, nil
	}
	if p := slices.Index(s.params, e.text); p >= 0 {
		return s.Graph.Param(p), nil
	}
	if truth := slices.Index([]string{"false", "true"}, e.text); truth >= 0 {
		return s.Graph.Constant(float64(truth)), nil
	}
	if field := slices.Index(fieldNames, e.text); field >= 0 {
		if !s.hasBars {
			return nil, e.errorf("this formula cannot read the bars, so not %s", e.text)
		}
		return s.Graph.Price(graph.Field(field), s.clock), nil
	}
	if f := lookUp(e.text); f != nil && s.hasBars {
		return nil, e.errorf("%s is a function: write %s", e.text, f.signature())
	}
	if slices.Contains(positionNames, e.text) {
		return nil, e.errorf("%s is not supported: rules cannot read the position, but see stop_loss, take_profit and max_bars", e.text)
	}
	known := s.params
	if s.hasBars {
		known = slices.Concat(known, fieldNames)
	}
	return nil, e.errorf("unknown name %s%s", e.text, suggest(e.text, known))
}

func (s scope) operate(e *expr) (*graph.Node, *Error) {
	in, err := s.valuesOf(e.args)
	if err != nil {
		return nil, err
	}
	if e.text == "[" {
		lag := Bound{Limit: Limit{most: math.Inf(1)}, what: "a lag", whole: true, hint: "x[n] is x, n bars ago, and look-ahead is refused"}
		if in[1], err = s.bounded(in[1], e.args[1], lag); err != nil {
			return nil, err
		}
	}
	return s.Graph.Apply(operators[e.text], s.clock, in...), nil
}
