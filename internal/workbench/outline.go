package workbench

import (
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
	"gzl/internal/spelling"
)

// An Entry is a definition in an outline.
type Entry struct {
	Kind     grammar.SymbolKind
	Name     string
	Detail   string    // a rule's parameters and any "|->", or a token's pattern
	Span     diag.Span // of the name
	Whole    diag.Span
	Children []Entry // a rule's labelled alternatives
}

func outline(file *syntax.File) []Entry {
	var entries []Entry
	add := func(kind grammar.SymbolKind, name syntax.Token, whole diag.Span, detail string, children []Entry) {
		if name.Present() {
			entries = append(entries, Entry{kind, name.Text, detail, name.Span, whole, children})
		}
	}
	for _, statement := range file.Statements {
		switch s := statement.(type) {
		case *syntax.Rule:
			add(grammar.RuleSymbol, s.Name, s.Span, strings.TrimSpace(parameters(s)+" "+s.Extends.Text), labels(s))
		case *syntax.TokenDef:
			add(grammar.TokenSymbol, s.Name, s.Span, summary(s), nil)
		case *syntax.Insert:
			add(grammar.TokenSymbol, s.Name, s.Span, "@insert", nil)
		case *syntax.Precedence:
			for _, rung := range s.Levels {
				add(grammar.LevelSymbol, rung.Name, rung.Name.Span, rung.Assoc.Text, nil)
			}
		}
	}
	return entries
}

// parameters returns "<a, b>", or "" for a rule with none.
func parameters(rule *syntax.Rule) string {
	return withArguments("", lists.Map(rule.Params, func(param syntax.Token) string { return param.Text }))
}

// summary returns a token's pattern on one short line.
func summary(def *syntax.TokenDef) string {
	const most = 60
	if !def.Pattern.Present() {
		return ""
	}
	return cut(strings.Join(strings.Fields(def.Pattern.Span.Text()), " "), most)
}

// cut shortens text to at most some characters.
func cut(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

func labels(rule *syntax.Rule) []Entry {
	var entries []Entry
	rule.Body.Walk(func(e *syntax.Expr) {
		if e.Label.Present() {
			entries = append(entries, Entry{Kind: grammar.LabelSymbol, Name: e.Label.Text, Span: e.Label.NameSpan(), Whole: e.Span})
		}
	})
	return entries
}

// Outline returns the rules, tokens and levels of the file, in order.
func (v *View) Outline() []Entry { return outline(v.file) }

// Search returns the definitions and labels in some grammars whose names hold
// the characters of query in order, whatever their case. Each file counts once, and bundled ones not at all.
func Search(grammars []*grammar.Grammar, query string) []Entry {
	var found []Entry
	seen := map[string]bool{}
	for _, g := range grammars {
		for _, file := range g.Syntax {
			if !seen[file.Source.Path] && !grammar.IsBundled(file.Source.Path) {
				seen[file.Source.Path] = true
				for _, entry := range outline(file) {
					found = append(append(found, entry), entry.Children...)
				}
			}
		}
	}
	return lists.Filter(found, func(entry Entry) bool { return spelling.Abbreviates(query, entry.Name) })
}
