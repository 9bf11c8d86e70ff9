package syntax

import (
	"fmt"

	"gzl/analysis/diag"
)

// choice reads "|" over "/" over what item reads.
func (p *parser) choice(item func() *Expr) *Expr {
	return p.joined(Choice, "|", func() *Expr { return p.joined(Priority, "/", item) })
}

// joined reads items with a sign between them. A lone item stands for itself.
func (p *parser) joined(op Op, sign string, item func() *Expr) *Expr {
	first := item()
	if !p.peek(0).Is(sign) {
		return first
	}
	e := &Expr{Op: op, Kids: []*Expr{first}}
	for p.peek(0).Is(sign) {
		e.Marks = append(e.Marks, p.next().Span)
		e.Kids = append(e.Kids, item())
	}
	e.Span = p.since(first.Span.Start)
	return e
}

// alternative reads one of a rule's own alternatives.
func (p *parser) alternative() *Expr {
	e := &Expr{Op: Alternative, Kids: []*Expr{p.sequence()}}
	for p.sees(Label, Level) {
		tag, what := &e.Label, "label"
		if p.sees(Level) {
			tag, what = &e.Level, "level"
		}
		if tag.Present() {
			p.fail(p.peek(0).Span, "this alternative already has a %s", what)
		}
		*tag = p.next()
		if !p.endsSequence() {
			p.fail(tag.Span, "a %s must end its alternative", what)
			rest := p.sequence()
			e.Kids[0] = &Expr{Op: Sequence, Span: p.since(e.Kids[0].Span.Start), Kids: []*Expr{e.Kids[0], rest}}
			p.quiet = p.at + errorGap
			for !p.atStatementEnd() && !p.peek(0).Is("|") && !p.peek(0).Is("/") {
				p.next()
			}
		}
	}
	e.Span = p.since(e.Kids[0].Span.Start)
	return e
}

// inner reads an expression within brackets.
func (p *parser) inner() *Expr {
	return p.choice(func() *Expr {
		e := p.sequence()
		for p.sees(Label, Level) {
			p.fail(p.peek(0).Span, "%s can only end one of a rule's own alternatives", p.peek(0).Span.Text()).Help =
				"move it out of the brackets, or make them a rule"
			p.next()
		}
		return e
	})
}

func (p *parser) endsSequence() bool {
	t := p.peek(0)
	return t.Is("|") || t.Is("/") || t.Kind == Label || t.Kind == Level || p.atStatementEnd() ||
		p.groups > 0 && t.Is(")") || p.angles > 0 && (t.Is(",") || t.Is(">"))
}

func (p *parser) startsTerm() bool {
	t := p.peek(0)
	return p.sees(Name, Literal, Regex, Builtin) || t.Is("(") || t.Is(".") || t.Is("&") || t.Is("!")
}

func (p *parser) sequence() *Expr {
	start := p.peek(0).Span.Start
	var kids []*Expr
	for !p.endsSequence() {
		if p.startsTerm() {
			kids = append(kids, p.term())
		} else {
			p.stray()
		}
	}
	if len(kids) == 1 {
		return kids[0]
	}
	return &Expr{Op: Sequence, Span: p.since(start), Kids: kids}
}

// stray reports and skips a token that has no place in a sequence.
func (p *parser) stray() {
	t := p.peek(0)
	d := p.fail(t.Span, "unexpected %s", Quote(t.Span.Text()))
	switch {
	case t.Is(")"):
		d.Message = `this ")" closes nothing`
	case t.Is("?") || t.Is("*") || t.Is("+"):
		d.Help = "it must follow the term that it repeats"
	case t.Is("="):
		d.Help = "a slot is written .name=term"
	case t.Is(","):
		d.Help = `terms follow each other without commas; to match one, write ","`
	default:
		d.Help = "to match it, write " + Quote(t.Span.Text())
	}
	p.next()
}

// nothing stands for a term that could not be read.
func (p *parser) nothing() *Expr { return &Expr{Op: Sequence, Span: p.span(p.end(), p.end())} }

// deeper counts one level of nesting. Past the limit it gives up the statement.
func (p *parser) deeper() bool {
	p.depth++
	if p.depth <= MaxNesting {
		return true
	}
	p.report(p.peek(0).Span, fmt.Sprintf("this expression nests more than %d deep", MaxNesting)).Code = diag.Limit
	p.skipStatement()
	return false
}

// term reads a predicate, or a primary with its slot and repetitions.
func (p *parser) term() *Expr {
	defer func(depth int) { p.depth = depth }(p.depth)
	if !p.deeper() {
		return p.nothing()
	}
	first := p.peek(0)
	if p.accept("&") || p.accept("!") {
		kid := p.term()
		return &Expr{Op: Predicate, Span: p.since(first.Span.Start), Token: first, Kids: []*Expr{kid}}
	}
	e := p.slotted()
	for (p.peek(0).Is("?") || p.peek(0).Is("*") || p.peek(0).Is("+")) && p.deeper() {
		e = p.repeat(e)
	}
	return e
}

func (p *parser) slotted() *Expr {
	start := p.peek(0).Span.Start
	if !p.accept(".") {
		return p.primary()
	}
	name := p.operand("a slot's name", Name)
	if !name.Present() {
		return p.nothing()
	}
	p.expect("=")
	kid := p.primary()
	return &Expr{Op: Slot, Span: p.since(start), Token: name, Kids: []*Expr{kid}}
}

func (p *parser) repeat(kid *Expr) *Expr {
	e := &Expr{Op: Repeat, Token: p.next(), Kids: []*Expr{kid}}
	if !e.Token.Is("?") && p.touching() && p.peek(0).Is("(") {
		e.Sep = p.separator()
	}
	if p.touching() && (p.peek(0).Is("+") || p.peek(0).Is("-")) {
		e.Greed = p.next()
	}
	e.Span = p.since(kid.Span.Start)
	return e
}

func (p *parser) separator() *Expr {
	if bare := p.peek(1); bare.Kind == Bare {
		p.at += 3 // the scanner saw both parentheses
		return &Expr{Op: Term, Span: bare.Span, Token: bare}
	}
	return p.group().Kids[0]
}

func (p *parser) primary() *Expr {
	if p.peek(0).Is("(") {
		return p.group()
	}
	t := p.operand("a term", Name, Literal, Regex, Builtin)
	if !t.Present() {
		return p.nothing()
	}
	e := &Expr{Op: Term, Token: t}
	if (t.Kind == Name || t.Kind == Builtin && t.Text == "$any") && p.accept("<") {
		p.angles++
		for more := true; more; more = p.accept(",") {
			if p.peek(0).Is(",") || p.peek(0).Is(">") {
				p.expected("an argument").Help = "write () for the empty text"
			}
			e.Kids = append(e.Kids, p.inner())
		}
		p.angles--
		p.expect(">")
	}
	e.Span = p.since(t.Span.Start)
	return e
}

func (p *parser) group() *Expr {
	open, angles := p.next(), p.angles
	p.groups, p.angles = p.groups+1, 0
	kid := p.inner()
	p.groups, p.angles = p.groups-1, angles
	if !p.accept(")") {
		p.fail(open.Span, `this "(" is not closed`).Fixes = Replacement(`Insert ")"`, p.span(p.end(), p.end()), ")")
	}
	return &Expr{Op: Group, Span: p.since(open.Span.Start), Kids: []*Expr{kid}}
}
