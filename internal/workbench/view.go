// Package workbench holds the editor features for writing a grammar: navigation,
// completion, hovers, fixes and refactorings. Places are byte offsets, and every
// feature does what it can on a grammar that has errors.
package workbench

import (
	"cmp"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
)

// A View is one file of a compiled grammar. Its methods are safe for concurrent use.
type View struct {
	// Report is the grammar's verdicts, or nil while they are not known.
	Report *pipeline.Report

	result  *pipeline.Result
	grammar *grammar.Grammar
	file    *syntax.File
	others  []*grammar.Grammar
	real    map[string]string // from each path of a linked grammar to the one name of its file
}

// NewView returns a view of one of a compiled grammar's Files, by its index. The root's is 0.
func NewView(result *pipeline.Result, file int) *View {
	return &View{result: result, grammar: result.Grammar, file: result.Grammar.Syntax[file]}
}

// Link tells the view of other grammars that share files with its own, compiled from the same
// texts, so that a name is followed into them. Paths for which real gives one answer are one file.
func (v *View) Link(others []*grammar.Grammar, real func(path string) string) {
	v.others = lists.Filter(others, func(g *grammar.Grammar) bool { return g != v.grammar })
	v.real = map[string]string{}
	for _, g := range v.grammars() {
		for _, file := range g.Files {
			v.real[file.Path] = real(file.Path)
		}
	}
}

func (v *View) grammars() []*grammar.Grammar {
	return append([]*grammar.Grammar{v.grammar}, v.others...)
}

// A location is a span's start, comparable between grammars that each read its file.
type location struct {
	path  string
	start int
}

func (v *View) locate(span diag.Span) location { return location{v.realPath(span.File), span.Start} }

func (v *View) realPath(file *diag.File) string { return cmp.Or(v.real[file.Path], file.Path) }

func (p location) compare(q location) int {
	return cmp.Or(cmp.Compare(p.path, q.path), cmp.Compare(p.start, q.start))
}

// compiles reports whether the grammar has a parser, and so has examples and verdicts.
func (v *View) compiles() bool { return v.result.Parser != nil }

// File returns the file that is viewed.
func (v *View) File() *diag.File { return v.file.Source }

func (v *View) span(start, end int) diag.Span {
	return diag.Span{File: v.File(), Start: start, End: end}
}

// touches reports whether a cursor at offset is in span or at one of its ends.
func (v *View) touches(span diag.Span, offset int) bool {
	return span.File == v.File() && span.Start <= offset && offset <= span.End
}

// tokenAt returns the token that holds the byte at offset, or an absent one.
func (v *View) tokenAt(offset int) syntax.Token {
	if i := v.file.TokenFrom(offset+1) - 1; i >= 0 && offset < v.file.Tokens[i].Span.End {
		return v.file.Tokens[i]
	}
	return syntax.Token{}
}

// statementAt returns the last statement that the cursor touches, or nil.
func (v *View) statementAt(offset int) syntax.Statement {
	for _, statement := range slices.Backward(v.file.Statements) {
		if v.touches(statement.Head().Span, offset) {
			return statement
		}
	}
	return nil
}

// mentionAt returns the name that the cursor touches, or whose "#" or "%" it is on.
func (v *View) mentionAt(offset int) (grammar.Mention, bool) {
	if t := v.tokenAt(offset); t.Kind == syntax.Label || t.Kind == syntax.Level {
		offset = t.NameSpan().Start
	}
	for _, m := range v.grammar.Mentions {
		if v.touches(m.Span, offset) {
			return m, true
		}
	}
	return grammar.Mention{}, false
}

// symbolAt returns what the cursor is on: a name's symbol, or the named token that a literal spells.
func (v *View) symbolAt(offset int) (*grammar.Symbol, diag.Span) {
	if t := v.tokenAt(offset); t.Kind == syntax.Literal || t.Kind == syntax.Bare {
		for _, symbol := range v.grammar.Symbols {
			def, ok := symbol.Statement.(*syntax.TokenDef)
			if ok && symbol.Kind == grammar.TokenSymbol && !def.Ends.Present() && sameLiteral(def.Pattern, t) {
				return symbol, t.Span
			}
		}
	}
	m, _ := v.mentionAt(offset)
	return m.Symbol, m.Span
}

// sameLiteral reports whether a is a literal with the text and the case flag of b.
func sameLiteral(a, b syntax.Token) bool {
	return a.Kind == syntax.Literal && a.Text == b.Text && a.Fold == b.Fold
}

// global returns the rule or token with a name, or nil.
func (v *View) global(name string) *grammar.Symbol {
	for _, symbol := range v.grammar.Symbols {
		if symbol.Name == name && (symbol.Kind == grammar.RuleSymbol || symbol.Kind == grammar.TokenSymbol) {
			return symbol
		}
	}
	return nil
}

// fileOf returns the tree of the file that holds a span of the view's grammar.
func (v *View) fileOf(span diag.Span) *syntax.File {
	return v.grammar.Syntax[slices.Index(v.grammar.Files, span.File)]
}

func withoutComments(tokens []syntax.Token) []syntax.Token {
	return lists.Filter(tokens, func(t syntax.Token) bool { return t.Kind != syntax.Comment })
}

func holds(outer, inner diag.Span) bool {
	return outer.File == inner.File && outer.Start <= inner.Start && inner.End <= outer.End
}

func isBundled(span diag.Span) bool { return grammar.IsBundled(span.Path()) }
