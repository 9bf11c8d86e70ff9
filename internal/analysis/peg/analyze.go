package peg

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/sample"
	"gzl/parser"
)

const (
	// randomTexts are tried besides the shortest text through each option, to reach what takes two or three choices.
	randomTexts = 600

	// maxShortestTokens bounds the shortest texts together, each counted as at least usualTokens.
	// A programming language needs a fifth. Only rules that nest a hundred deep have long ones.
	maxShortestTokens = 200_000
	usualTokens       = 20

	// maxBlameParses bounds the parses spent on tracing differences to their places; real grammars need a tenth.
	maxBlameParses = 100_000
)

// A Report says how ordered choice treats a grammar.
type Report struct {
	Differences []Difference // in source order
	OrderFree   []Decision   // choices whose alternatives provably exclude each other
	Undecided   []Decision   // the other choices, at which no difference was found
	Texts       int          // how many were given to both parsers
}

// A Decision is a choice, a repetition or a left operand.
type Decision struct {
	Rule *grammar.Rule
	Span diag.Span
}

// A Difference is a text of the language that the packrat parser refuses or reads otherwise.
type Difference struct {
	Decision
	Cause   string // what a PEG does at that place
	Text    string
	Tree    string // the runtime's
	PEGTree string // empty if the text is lost
}

// Analyze compares the two parsers on short texts, and traces each difference to the
// one commitment without which they would agree. It fails with graph.ErrHidden, or if ctx is cancelled.
func (p *Parser) Analyze(ctx context.Context) (*Report, error) {
	if p.net.Hidden != nil {
		return nil, graph.ErrHidden
	}
	a := analyzer{Parser: p, owners: map[*grammar.Expr]*grammar.Rule{}, found: map[diag.Span]Difference{}}
	a.sampler = sample.New(p.net, p.runtime)
	a.sampler.Context = ctx
	for _, state := range p.net.States {
		if state.Rule != grammar.NoRule && a.owners[p.net.Grammar.Rules[state.Rule].Body] == nil {
			rule := p.net.Grammar.Rules[state.Rule]
			rule.Body.Walk(func(e *grammar.Expr) { a.owners[e] = rule })
		}
	}
	texts := a.texts(ctx)
	for _, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a.compare(text)
	}
	if len(a.found) == 0 && a.untraced != nil {
		a.found[a.untraced.Span] = *a.untraced
	}
	report := &Report{Texts: len(texts)}
	report.Differences = slices.SortedFunc(maps.Values(a.found), func(x, y Difference) int { return a.order(x.Decision, y.Decision) })
	report.OrderFree, report.Undecided = a.sortChoices()
	return report, ctx.Err()
}

type analyzer struct {
	*Parser
	sampler  *sample.Sampler
	owners   map[*grammar.Expr]*grammar.Rule
	found    map[diag.Span]Difference // expansions of one rule share their spans
	untraced *Difference
	parses   int
}

func (a *analyzer) order(x, y Decision) int {
	files := a.net.Grammar.Files
	return cmp.Or(
		cmp.Compare(slices.Index(files, x.Span.File), slices.Index(files, y.Span.File)),
		cmp.Compare(x.Span.Start, y.Span.Start),
		cmp.Compare(y.Span.End, x.Span.End),
	)
}

// texts returns texts of the language, shortest first.
func (a *analyzer) texts(ctx context.Context) []string {
	sampler := a.sampler
	paths, set, covered := sampler.Paths(), map[string]bool{}, map[*graph.Option]bool{}
	room := maxShortestTokens
	for s, state := range a.net.States {
		if len(state.Options) < 2 || covered[&state.Options[0]] || ctx.Err() != nil {
			continue
		}
		covered[&state.Options[0]] = true // states with the same ways on share their options
		cost := max(paths.PrefixLength(graph.StateID(s)), usualTokens) * len(state.Options)
		if cost > room {
			continue
		}
		room -= cost
		prefix, stack := paths.Prefix(graph.StateID(s))
		for i := range state.Options {
			if o := &state.Options[i]; o.Kind != graph.Return {
				if text, ok := sampler.Render(append(paths.Across(slices.Clip(prefix), o), paths.Completion(o.To, stack)...)); ok {
					set[text] = true
				}
			}
		}
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for i := 0; i < randomTexts && ctx.Err() == nil; i++ {
		text, ok := sampler.Sentence(rng, i%10)
		if !ok {
			break
		}
		set[text] = true
	}
	return slices.SortedFunc(maps.Keys(set), func(x, y string) int { return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)) })
}

// read returns the packrat parser's tree, or "".
func (a *analyzer) read(text string, overrule func(commitment) bool) string {
	tree, err := a.tree([]byte(text), parser.Options{}, overrule)
	if err != nil {
		return ""
	}
	return tree.String()
}

func (a *analyzer) compare(text string) {
	tree, err := a.runtime.Parse([]byte(text), a.sampler.Options(text))
	if err != nil {
		return
	}
	var made []commitment
	d := Difference{Text: text, Tree: tree.String()}
	d.PEGTree = a.read(text, func(c commitment) bool {
		made = append(made, c)
		return false
	})
	if d.PEGTree == d.Tree {
		return
	}
	for _, suspect := range made {
		a.parses++
		if a.parses > maxBlameParses {
			break
		}
		if a.read(text, func(c commitment) bool { return c == suspect }) == d.Tree {
			d.Decision, d.Cause = Decision{a.owners[suspect.place], suspect.place.Span}, cause(suspect)
			if _, known := a.found[d.Span]; !known {
				a.found[d.Span] = d
			}
			return
		}
	}
	if start := a.net.Grammar.Rules[a.net.Grammar.Start]; a.untraced == nil {
		d.Decision, d.Cause = Decision{start, start.Span}, "no one choice is the cause"
		a.untraced = &d
	}
}

func cause(c commitment) string {
	e := c.place
	switch {
	case c.option < 0:
		return "the left recursion starts from this rule, and no other is tried"
	case e.Op == grammar.Choice || e.Op == grammar.Priority:
		return "once " + strings.Join(strings.Fields(e.Kids[c.option].Span.Text()), " ") + " matches, no later alternative is tried"
	case e.Op == grammar.RuleRef:
		return "a left operand is extended or finished once and for all"
	case e.Greed == grammar.NonGreedy:
		return "leaving comes first and always matches, so this is never taken"
	default:
		return "this takes all that it can, and gives nothing back"
	}
}

// sortChoices divides the choices. A rule with parameters is free only if each of its expansions is.
func (a *analyzer) sortChoices() (free, undecided []Decision) {
	v := newProver(a.Parser)
	proven, places := map[diag.Span]bool{}, map[diag.Span]Decision{}
	for _, rule := range a.net.Grammar.Rules {
		rule.Body.Walk(func(e *grammar.Expr) {
			_, differs := a.found[e.Span]
			if e.Op != grammar.Choice && e.Op != grammar.Priority || len(e.Kids) < 2 || a.owners[e] == nil || differs {
				return
			}
			if _, known := places[e.Span]; !known {
				places[e.Span], proven[e.Span] = Decision{rule, e.Span}, true
			}
			proven[e.Span] = proven[e.Span] && v.orderFree(rule.ID, e)
		})
	}
	for _, place := range slices.SortedFunc(maps.Values(places), a.order) {
		if proven[place.Span] {
			free = append(free, place)
		} else {
			undecided = append(undecided, place)
		}
	}
	return free, undecided
}
