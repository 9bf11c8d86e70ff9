package digest

import (
	"cmp"
	"maps"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
	"gzl/parser"
)

// maxListed is how many decisions the text of a profile lists; the rest are rarely worth a look.
const maxListed = 20

// A Profiler measures lookahead on real input.
type Profiler struct {
	grammar *grammar.Grammar
	runtime *parser.Grammar
	usages  map[usageKey]*Usage
}

type usageKey struct {
	rule diag.Span // expansions of one rule share it
	line int
}

// A Usage is what the decisions on one line of a rule did.
type Usage struct {
	Rule     string          `json:"rule"`
	File     string          `json:"file"`
	Line     int             `json:"line"`
	Count    int             `json:"count"`  // how often they read past one token
	Tokens   int             `json:"tokens"` // read ahead in all
	Furthest int             `json:"furthest"`
	At       phrase.Location `json:"at"` // where they read furthest
}

// NewProfiler returns a Profiler for a grammar and what it compiled to.
func NewProfiler(g *grammar.Grammar, runtime *parser.Grammar) *Profiler {
	return &Profiler{g, runtime, map[usageKey]*Usage{}}
}

// Add parses a file and returns its syntax errors. What came before and after them is counted too.
func (p *Profiler) Add(name string, text []byte) (faults []*parser.Error, err error) {
	file := &diag.File{Text: string(text)}
	trace := func(l parser.Lookahead) {
		rule := p.grammar.Rules[l.Rule]
		key := usageKey{rule.Span, l.Line}
		if p.usages[key] == nil {
			p.usages[key] = &Usage{Rule: rule.Name, File: rule.Span.Path(), Line: l.Line}
		}
		u := p.usages[key]
		u.Count, u.Tokens = u.Count+1, u.Tokens+l.Tokens
		if l.Tokens > u.Furthest {
			at := file.Position(int(l.Offset))
			u.Furthest, u.At = l.Tokens, phrase.Location{File: name, Line: at.Line, Column: at.Column}
		}
	}
	err = p.runtime.Run(text, parser.Spans, parser.Options{Recover: true, Trace: trace}, func(b *parser.Batch) error {
		faults = append(faults, b.Errors...)
		return nil
	})
	return faults, err
}

// A Profile lists the decisions that read past one token, the furthest first.
type Profile struct {
	Decisions []Usage `json:"profile"`
}

// Profile sums up the files so far; path gives the name to show for each file of the grammar.
func (p *Profiler) Profile(path func(string) string) Profile {
	list := []Usage{}
	for u := range maps.Values(p.usages) {
		list = append(list, *u)
		list[len(list)-1].File = path(u.File)
	}
	slices.SortFunc(list, func(a, b Usage) int {
		return cmp.Or(b.Furthest-a.Furthest, b.Tokens-a.Tokens, cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule))
	})
	return Profile{list}
}

// String is a table of the decisions that read furthest.
func (p Profile) String() string {
	if len(p.Decisions) == 0 {
		return "no decision read past one token\n"
	}
	var out lines
	out.add("%8s %9s %9s  %s", "furthest", "times", "tokens", "decision, and where it read furthest")
	for _, u := range p.Decisions[:min(len(p.Decisions), maxListed)] {
		out.add("%8d %9d %9d  %s:%d: %s, at %s", u.Furthest, u.Count, u.Tokens, u.File, u.Line, u.Rule, u.At)
	}
	if rest := len(p.Decisions) - maxListed; rest > 0 {
		out.add("and %d more; --format json lists them all", rest)
	}
	return out.String()
}
