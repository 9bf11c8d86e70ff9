package importer

import (
	"iter"
	"slices"
	"strings"

	"gzl/internal/analysis/syntax"
)

type form int

const (
	atom      form = iota // text is a name, a literal or a builtin, as written in .gzl
	sequence              // kids
	choice                // kids
	repeat                // kids[0], then text is the sign; sep may be set
	predicate             // text is the sign, then kids[0]
)

// An expr is part of a rule's body.
type expr struct {
	form form
	text string
	kids []*expr
	sep  *expr
	slot string

	argumentOf string // of a sequence: the rule that it is passed to

	greed  string // of a repeat: "+", "-" or ""
	ranked bool   // of a choice's kid: the kid before it is ranked higher
	label  string // of a rule's own alternative
	level  *level // likewise
}

// Builtins of .gzl.
const (
	endOfInput = "$eof"
	never      = "$never"
	rest       = "$rest"
)

func atomOf(text string) *expr { return &expr{form: atom, text: text} }

func literal(text string) *expr { return atomOf(syntax.Quote(strings.ToValidUTF8(text, "\uFFFD"))) }

func sequenceOf(kids ...*expr) *expr { return &expr{form: sequence, kids: kids} }

func choiceOf(kids ...*expr) *expr { return &expr{form: choice, kids: kids} }

// rankedChoice ranks the alternatives in their order.
func rankedChoice(alternatives []*expr) *expr {
	for _, alternative := range alternatives {
		alternative.ranked = true
	}
	return choiceOf(alternatives...)
}

func repeated(item *expr, sign, greed string) *expr {
	return &expr{form: repeat, text: sign, kids: []*expr{item}, greed: greed}
}

func (e *expr) loops() bool { return e.form == repeat && e.text != "?" }

func (e *expr) walk(visit func(*expr)) {
	visit(e)
	for _, kid := range e.kids {
		kid.walk(visit)
	}
	if e.sep != nil {
		e.sep.walk(visit)
	}
}

// unrank takes out every mark, for the term of a predicate, which has no tree to choose.
func (e *expr) unrank() *expr {
	e.walk(func(e *expr) { e.ranked, e.greed = false, "" })
	return e
}

// visitFirst visits the atoms that e can begin with. Both it and visit report whether their expression can be empty.
func (e *expr) visitFirst(visit func(*expr) bool) bool { return e.visitEdge(slices.All, visit) }

// visitLast visits the atoms that can be the last child.
func (e *expr) visitLast(visit func(*expr)) {
	e.visitEdge(slices.Backward, func(e *expr) bool {
		visit(e)
		return e.text == endOfInput
	})
}

func (e *expr) visitEdge(order func([]*expr) iter.Seq2[int, *expr], visit func(*expr) bool) (empty bool) {
	switch e.form {
	case atom:
		return visit(e)
	case predicate:
		return true
	}
	for _, kid := range order(e.kids) {
		passed := kid.visitEdge(order, visit)
		if !passed && e.form == sequence {
			return false
		}
		empty = empty || passed
	}
	return empty || e.form == sequence || e.form == repeat && e.text != "+"
}

// flatten puts the terms of the sequences within a sequence in their place.
func (e *expr) flatten() {
	var kids []*expr
	for _, kid := range e.kids {
		if kid.form == sequence && kid.slot == "" {
			kids = append(kids, kid.kids...)
		} else {
			kids = append(kids, kid)
		}
	}
	e.kids = kids
}

// prune takes out the parts that need one of the dead atoms, and reports whether anything is left to match.
func (e *expr) prune(dead func(string) bool) (alive bool) {
	if e.form == atom || e.form == predicate {
		return !dead(e.text)
	}
	written := len(e.kids)
	e.kids = slices.DeleteFunc(e.kids, func(kid *expr) bool { return !kid.prune(dead) })
	switch {
	case e.form == choice:
		return len(e.kids) > 0
	case len(e.kids) == written:
		if e.form == sequence {
			e.flatten()
		}
		return true
	case e.form == repeat && e.text != "+":
		*e = *sequenceOf()
		return true
	}
	return false
}
