package ambiguity

import (
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
)

// A fixity says where an operator stands among its operands.
type fixity string

const (
	infix   fixity = ""
	prefix  fixity = "prefix "
	postfix fixity = "postfix "
)

// A convention is a level that arithmetic and most languages agree on. It only orders the fixes that are offered.
type convention struct {
	name   string
	side   string
	fixity fixity
	signs  string // with spaces between them; none stands for any
}

// conventions is in order, tightest first.
var conventions = []convention{
	{"postfix", "left", postfix, ""},
	{"power", "right", infix, "** ^"},
	{"unary", "left", prefix, "- + ! ~ * & ++ -- #"},
	{"product", "left", infix, "* / % // × ÷ div mod"},
	{"sum", "left", infix, "+ -"},
	{"shift", "left", infix, "<< >> >>>"},
	{"bit_and", "left", infix, "&"},
	{"bit_or", "left", infix, "|"},
	{"comparison", "left", infix, "< <= > >= == != <> ~= === !== ="},
	{"negation", "left", prefix, "not"},
	{"conjunction", "left", infix, "&& and"},
	{"disjunction", "left", infix, "|| or"},
	{"conditional", "right", infix, "?"},
	{"assignment", "right", infix, "= := += -= *= /="},
}

// An operation is an alternative that starts or ends with an operand.
type operation struct {
	alt    *grammar.Expr
	fixity fixity
	signs  []*grammar.Token // the literals that its operator can be
	usual  int              // an index into conventions, or their number if it fits none
}

func (o *operation) conventional() bool { return o.usual < len(conventions) }

// String names the operator as it is written.
func (o *operation) String() string {
	const most = 4
	if len(o.signs) == 0 {
		return phrase.Source(o.alt.Kids[0].Span)
	}
	var names []string
	for _, sign := range o.signs[:min(len(o.signs), most)] {
		names = append(names, sign.Display)
	}
	if len(o.signs) > most {
		names = append(names, "...")
	}
	return string(o.fixity) + strings.Join(names, " ")
}

func (o *operation) hasSign(signs string) bool {
	return slices.ContainsFunc(o.signs, func(t *grammar.Token) bool {
		return slices.Contains(strings.Fields(signs), strings.ToLower(t.Text))
	})
}

// describeOperations finds the operator of each alternative, and its usual level.
func describeOperations(g *grammar.Grammar, operand grammar.RuleID, alts []*grammar.Expr) []*operation {
	var all []*operation
	for _, alt := range alts {
		all = append(all, newOperation(g, operand, alt))
	}
	// "=" compares, unless "==" does.
	assigns := slices.ContainsFunc(all, func(o *operation) bool { return o.hasSign("==") })
	for _, o := range all {
		o.usual = slices.IndexFunc(conventions, func(c convention) bool {
			if c.name == "comparison" && assigns && o.hasSign("=") && !o.hasSign("==") {
				return false
			}
			return c.fixity == o.fixity && (c.signs == "" || o.hasSign(c.signs))
		})
		if o.usual < 0 {
			o.usual = len(conventions)
		}
	}
	return all
}

func newOperation(g *grammar.Grammar, operand grammar.RuleID, alt *grammar.Expr) *operation {
	o, terms := &operation{alt: alt}, alt.Kids
	if terms[0].Op == grammar.Sequence {
		terms = terms[0].Kids
	}
	isOperand := func(e *grammar.Expr) bool { return e.Op == grammar.RuleRef && e.Rule == operand }
	switch {
	case len(terms) < 2:
	case !isOperand(terms[0]):
		o.fixity, o.signs = prefix, literals(g, terms[0], true)
	case isOperand(terms[len(terms)-1]):
		o.signs = literals(g, terms[1], !isOperand(terms[1]))
	default:
		o.fixity, o.signs = postfix, literals(g, terms[1], true)
	}
	return o
}

// literals returns the literals that a term chooses among. With enter, it looks into a rule that the term calls.
func literals(g *grammar.Grammar, e *grammar.Expr, enter bool) (found []*grammar.Token) {
	switch {
	case e.Op == grammar.TokenRef && g.Tokens[e.Token].Kind == grammar.Literal:
		return []*grammar.Token{g.Tokens[e.Token]}
	case e.Op == grammar.RuleRef && enter:
		return literals(g, g.Rules[e.Rule].Body, false)
	case isChoice(e) || e.Op == grammar.Alternative:
		for _, kid := range e.Kids {
			found = append(found, literals(g, kid, enter)...)
		}
	}
	return found
}
