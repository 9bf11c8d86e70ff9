package format

import (
	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// A role is what a token's place in the tree means for the layout.
type role uint8

const (
	tightBefore role = 1 << iota // no space before it
	tightAfter
	opens // a bracket
	closes
	arrow // the "->" of a rule, or the ":" of a token
)

// roles holds the role of each of a file's tokens.
type roles struct {
	file *syntax.File
	of   []role
}

func assignRoles(file *syntax.File) []role {
	r := roles{file, make([]role, len(file.Tokens))}
	for _, statement := range file.Statements {
		r.statement(statement)
	}
	return r.of
}

// tokens returns the range of the tokens in a span.
func (r roles) tokens(span diag.Span) (first, end int) {
	return r.file.TokenFrom(span.Start), r.file.TokenFrom(span.End)
}

func (r roles) statement(statement syntax.Statement) {
	_, isRule := statement.(*syntax.Rule)
	first, end := r.tokens(statement.Head().Span)
	for i := first; i < end; i++ {
		if t := r.file.Tokens[i]; t.Kind == syntax.Sign && (isRule || t.Text != ">") {
			r.of[i] = signRoles[t.Text]
		}
	}
	switch s := statement.(type) {
	case *syntax.Rule:
		s.Body.Walk(r.repeat)
	case *syntax.Highlight, *syntax.Require, *syntax.Branches:
		r.tightenSteps(first, end)
	case *syntax.Naming:
		r.tightenSteps(first, end)
		if len(s.Options) > 0 {
			key, _ := r.tokens(s.Options[0].Key.Span)
			r.of[key-1] &^= tightBefore
		}
	case *syntax.Embed:
		r.tightenSteps(first, end)
		r.joinNames(s.Guest)
	case *syntax.Language:
		r.joinNames(s.Name)
	case *syntax.Alias:
		r.joinNames(s.Names...)
	}
}

// tightenSteps leaves no space before the "." and "(" of a directive.
func (r roles) tightenSteps(first, end int) {
	for i := first; i < end; i++ {
		if t := r.file.Tokens[i]; t.Is(".") || t.Is("(") {
			r.of[i] |= tightBefore
		}
	}
}

// joinNames keeps together the tokens of a language's name, such as objective-c.
func (r roles) joinNames(names ...syntax.Token) {
	for _, name := range names {
		first, end := r.tokens(name.Span)
		for i := first + 1; i < end; i++ {
			r.of[i] = tightBefore
		}
	}
}

var signRoles = map[string]role{
	";": tightBefore, ",": tightBefore, "=": tightBefore | tightAfter,
	".": tightAfter, "&": tightAfter, "!": tightAfter,
	"(": tightAfter | opens, ")": tightBefore | closes,
	"<": tightBefore | tightAfter | opens, ">": tightBefore | closes,
	"->": arrow, "|->": arrow, "/->": arrow, ":": tightBefore | arrow,
}

func (r roles) repeat(e *syntax.Expr) {
	if e.Op != syntax.Repeat {
		return
	}
	sign := r.file.TokenFrom(e.Token.Span.Start)
	if e.Sep != nil {
		r.of[sign] = tightAfter
	} else if !e.Token.Is("+") || e.Kids[0].Op != syntax.Repeat { // x* + is not x*+
		r.of[sign] = tightBefore
	}
	if e.Greed.Present() {
		r.of[r.file.TokenFrom(e.Greed.Span.Start)] = tightBefore
	}
}
