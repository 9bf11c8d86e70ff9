package syntax

import (
	"slices"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/spelling"
)

// Directives lists the directives.
var Directives = []string{
	"@allow", "@assume", "@highlight", "@import", "@insert", "@language",
	"@precedence", "@prefer", "@require", "@reserve", "@start", "@word",
}

// Classes lists what @require can name.
var Classes = []string{"ll", "lalr1", "pgm1", "ielr1", "lr1"}

// Suggest adds to d the correction of a mistyped word, unless that is empty.
func Suggest(d *diag.Diagnostic, word diag.Span, correction string) {
	if correction != "" {
		d.Help = "did you mean " + correction + "?"
		d.Fixes = append(d.Fixes, Replacement("Change to "+correction, word, correction)...)
	}
}

func (p *parser) directive() Statement {
	switch t := p.next(); t.Text {
	case "@allow":
		return p.allow()
	case "@assume":
		return &Assume{Rules: p.operands(",", "a rule", Name)}
	case "@highlight":
		return p.highlight()
	case "@import":
		return &Import{Path: p.operand("a path in quotes", Literal)}
	case "@insert":
		return p.insert()
	case "@language":
		return p.language()
	case "@precedence":
		return p.precedence()
	case "@prefer":
		return p.prefer()
	case "@require":
		return p.require()
	case "@reserve":
		return &Reserve{Token: p.operand("a token", Name), Words: p.words("a word", Literal, Name)}
	case "@start":
		return &Start{Rule: p.operand("a rule", Name)}
	case "@word":
		return &Word{Token: p.operand("a token", Name)}
	default:
		d := p.report(t.Span, t.Text+" is not a directive")
		d.Help = "the directives are " + strings.Join(Directives, ", ")
		Suggest(d, t.Span, spelling.Closest(t.Text, slices.Values(Directives)))
		p.skipStatement()
		return nil
	}
}

// words takes one or more operands, with or without commas between them.
func (p *parser) words(what string, kinds ...Kind) []Token {
	list := p.operands(",", what, kinds...)
	for p.sees(kinds...) {
		list = append(list, p.operands(",", what, kinds...)...)
	}
	return list
}

// keyword takes one of some names, or reports it and returns an absent token.
func (p *parser) keyword(words ...string) Token {
	if p.sees(Name) && slices.Contains(words, p.peek(0).Text) {
		return p.next()
	}
	last := len(words) - 1
	d := p.expected(strings.Join(words[:last], ", ") + " or " + words[last])
	if p.sees(Name) {
		t := p.next()
		Suggest(d, t.Span, spelling.Closest(t.Text, slices.Values(words)))
	}
	return Token{}
}

func (p *parser) allow() *Allow {
	s := &Allow{Trivia: p.operands(",", "a token or rule", Name, Literal)}
	if p.sees(Name) && p.peek(0).Text == "in" {
		p.next()
	}
	s.In = p.operands(",", "the rule that it is allowed in", Name)
	if p.accept("...") {
		s.Stop = p.operands(",", "a rule to stop at", Name)
	}
	return s
}

func (p *parser) highlight() *Highlight {
	s := &Highlight{Type: p.operand("a highlight type", Name)}
	if p.accept(".") {
		s.Modifiers = p.operands(".", "a modifier", Name)
	}
	for more := true; more; more = p.accept(",") {
		if p.sees(Name, Literal, Builtin) {
			s.Selectors = append(s.Selectors, p.selector())
		} else {
			p.expected("a selector")
		}
	}
	return s
}

func (p *parser) selector() Selector {
	var s Selector
	start := p.peek(0).Span.Start
	for p.sees(Name, Literal, Builtin) {
		step := Step{Name: p.next()}
		if step.Name.Kind == Name && p.accept(".") {
			step.Slot = p.operand("a slot", Name, Literal)
		}
		s.Steps = append(s.Steps, step)
	}
	if p.accept("&") {
		s.Next = p.operand("a token", Name, Literal, Builtin)
	}
	s.Span = p.since(start)
	return s
}

func (p *parser) insert() *Insert {
	return &Insert{
		Name:   p.operand("the new token's name", Name),
		After:  p.keyword("after", "before").Text == "after",
		Tokens: p.operands(",", "a token", Name, Literal, Builtin),
	}
}

func (p *parser) language() *Language {
	s := &Language{Name: p.operand("the language's name", Name)}
	for s.Name.Present() && p.touching() && (p.sees(Name, Number) || p.peek(0).Is("-") || p.peek(0).Is("+")) {
		s.Name.Span.End = p.next().Span.End // as in objective-c
		s.Name.Text = s.Name.Span.Text()
	}
	if !p.atStatementEnd() {
		s.Globs = p.words("a glob in quotes", Literal)
	}
	return s
}

func (p *parser) precedence() *Precedence {
	s := &Precedence{}
	for more := true; more; more = p.accept(">") {
		rung := Rung{Name: p.operand("a level's name", Name)}
		if p.sees(Name) {
			rung.Assoc = p.keyword("left", "right")
		}
		if rung.Name.Present() {
			s.Levels = append(s.Levels, rung)
		}
	}
	return s
}

func (p *parser) prefer() *Prefer {
	s := &Prefer{Tokens: p.operands(">", "a token", Name, Literal)}
	if len(s.Tokens) == 1 {
		p.expected(`">" and the token that loses`)
	}
	return s
}

func (p *parser) require() *Require {
	s := &Require{Class: p.keyword(Classes...)}
	if s.Class.Text != "ll" {
		return s
	}
	p.expect("(")
	if !p.accept("*") {
		number := p.operand(`a number or "*"`, Number)
		k, err := strconv.ParseInt(number.Text, 10, 32)
		if s.K = int(k); number.Present() && (err != nil || k == 0) {
			p.fail(number.Span, "ll(%s) is not a class", number.Text).Help = "write ll(1), ll(2) and so on, or ll(*)"
		}
	}
	p.expect(")")
	return s
}
