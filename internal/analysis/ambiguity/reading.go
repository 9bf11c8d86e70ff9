package ambiguity

import (
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/sample"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// A reading is an example as the runtime reads it.
type reading struct {
	*sample.Reading
	net     *graph.Network
	runtime *parser.Grammar
	texts   *sample.Sampler

	// These are made for the first predicate.
	lexer   *engine.Lexer
	lexemes []engine.Lexeme
	lost    bool // a predicate stood where the lexer could not follow, so its answer is void
}

// holds reports whether the text allows a Shift of a token, or a Test before it.
func (r *reading) holds(o *graph.Option, token int) bool {
	if o.Kind == graph.Shift {
		return len(r.net.Scopes[r.net.States[o.To].Scope]) == 0 || !r.texts.CutsWord(r.Text, r.Tokens[token])
	}
	next := r.Tokens[token]
	broken := strings.ContainsAny(r.Text[next.Gap:next.Start], "\r\n")
	isPrefix := func(e parser.Event) bool {
		return e.Kind == parser.Trivia && r.net.Grammar.Tokens[e.Token].Layout != table.NoLayout
	}
	spaced := slices.ContainsFunc(next.Trivia, func(e parser.Event) bool { return !isPrefix(e) })
	switch o.Term.Op {
	case grammar.AtBreak:
		return broken != o.Term.Negate
	case grammar.Adjacent:
		return spaced == o.Term.Negate
	case grammar.AtEnd:
		return (next.Start == len(r.Text)) != o.Term.Negate
	}
	if r.lexer == nil {
		r.relex()
	}
	if token >= len(r.lexemes) {
		r.lost = true
		return false
	}
	at := r.lexemes[token]
	at.Break, at.Spaced = broken, spaced
	return r.lexer.Ahead(int(o.Machine), at) != o.Term.Negate
}

// relex reads the tokens again one by one, since a predicate depends on the lexer's blocks and captures where it stands.
func (r *reading) relex() {
	runtime := (*engine.Grammar)(r.runtime)
	r.lexer = runtime.NewLexer([]byte(r.Text), engine.Options(r.texts.Options(r.Text)))
	at := r.lexer.Start()
	for _, t := range r.Tokens {
		var found engine.Lexeme
		same := false
		for scope := 0; scope < len(r.net.Scopes) && !same; scope++ {
			if _, stray := facts.Stray(r.net, graph.ScopeID(scope), t.Trivia); !stray {
				found, same = r.lexer.Try(at, runtime.Candidates([]engine.Candidate{{Token: parser.TokenID(t.Token), Scope: scope, Bare: true}}))
				same = same && found.Token == parser.TokenID(t.Token) && found.Start == t.Start && found.End == t.End
			}
		}
		if !same {
			return
		}
		r.lexemes, at = append(r.lexemes, found), found.Next
	}
}

// strayTrivia returns the tokens before which the text has trivia that a parse does not allow.
func (r *reading) strayTrivia(steps []*facts.Step) (tokens []int) {
	for i, gap := range facts.Gaps(r.net, steps) {
		if _, stray := facts.Stray(r.net, gap.Scope, r.Tokens[i].Trivia); stray {
			tokens = append(tokens, i)
		}
	}
	return tokens
}

// without returns the text less the trivia before some tokens.
func (r *reading) without(tokens []int) string {
	var text strings.Builder
	for i, t := range r.Tokens {
		if slices.Contains(tokens, i) {
			t.Gap = t.Start
		}
		text.WriteString(r.Text[t.Gap:t.End])
	}
	return text.String()
}

// treeOf returns the tree of a parse.
func (r *reading) treeOf(steps []*facts.Step) *diag.Tree {
	var events []parser.Event
	for _, s := range steps {
		o := s.Option
		at := uint32(r.Tokens[min(s.From.Token, len(r.Tokens)-1)].Gap)
		e := parser.Event{Rule: parser.RuleID(o.Rule), Start: at, End: at}
		switch {
		case o.Kind == graph.Open:
			e.Kind = parser.Open
		case o.Kind == graph.Wrap:
			e.Kind = parser.Wrap
		case o.Kind == graph.Close:
			e.Kind, e.Label = parser.Close, r.runtime.NameID(o.Term.Label)
		case o.Kind == graph.Shift && o.Token != grammar.EOF:
			t := r.Tokens[s.From.Token]
			if t.Gap < t.Start {
				events = append(events, parser.Event{Kind: parser.Trivia, Start: at, End: uint32(t.Start)})
			}
			e = parser.Event{Kind: parser.Token, Token: parser.TokenID(t.Token), Start: uint32(t.Start), End: uint32(t.End)}
		default:
			continue
		}
		events = append(events, e)
	}
	builder := r.runtime.NewBuilder([]byte(r.Text))
	builder.Add(0, events)
	return r.plain(builder.Tree().Root())
}

// plain copies a node without its trivia, or the tokens that layout inserts.
func (r *reading) plain(node parser.Node) *diag.Tree {
	if node.Kind() != parser.Open {
		return &diag.Tree{Name: node.String(), Leaf: true}
	}
	tree := &diag.Tree{Name: node.Name()}
	for child := range node.Children() {
		if !child.IsTrivia() && (child.Kind() == parser.Open || r.net.Grammar.Tokens[child.Token()].Regex != nil) {
			tree.Children = append(tree.Children, r.plain(child))
		}
	}
	return tree
}
