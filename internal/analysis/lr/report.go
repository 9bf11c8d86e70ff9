package lr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/sample"
)

// A Source is a grammar in BNF, with its precedence, and the places where it was written.
type Source struct {
	BNF *automaton.Grammar

	// Span locates the symbol after an item's dot, or the alternative of a finished item.
	Span func(automaton.Item) diag.Span

	// Write turns tokens into a text. If it is nil, examples are the names of their tokens.
	Write func([]automaton.Symbol) string
}

// FromNetwork lowers a network to BNF. It fails with graph.ErrHidden, automaton.ErrLimit or the context's error.
func FromNetwork(ctx context.Context, net *graph.Network, sampler *sample.Sampler) (*Source, error) {
	if net.Hidden != nil {
		return nil, graph.ErrHidden
	}
	l, err := lower(flat.New(sampler.Paths()), automaton.NewBudget(ctx, automaton.MaxSteps))
	if err != nil {
		return nil, err
	}
	l.bnf.Rank = l.rank
	write := func(symbols []automaton.Symbol) string {
		tokens := make([]grammar.TokenID, len(symbols))
		for i, symbol := range symbols {
			if !l.bnf.IsToken(symbol) {
				return strings.Join(l.bnf.Spell(symbols), " ")
			}
			tokens[i] = grammar.TokenID(symbol)
		}
		text, _ := sampler.Render(tokens)
		return text
	}
	return &Source{BNF: l.bnf, Span: l.span, Write: write}, nil
}

func (l *lowered) span(item automaton.Item) diag.Span {
	production, dot := l.bnf.Place(item)
	for _, s := range slices.Backward(l.paths[production].steps) {
		if s.dot <= dot {
			return s.term.Span
		}
	}
	return l.net.Grammar.Rules[l.net.Grammar.Start].Span
}

// A Report describes one automaton in the author's terms.
type Report struct {
	Automaton *automaton.Automaton
	Conflicts []Finding // one for each state and token
	Changes   []Finding // where merging changes what is parsed, with no conflict to show for it
}

// A Finding is a token on which a state has too many actions, or the wrong one.
type Finding struct {
	State    int
	Token    string
	Kind     automaton.Kind
	Message  string
	Moves    []Move    // of a change: the right one, then the one taken, unless the token is refused
	Examples []Example // one for an ambiguity or a change; otherwise one for each move, as far as found
	Readings []string  // of an ambiguity: the two groupings
}

// A Move is an action of a state.
type Move struct {
	Shift bool
	Rule  string
	Item  string
	Span  diag.Span
}

// An Example is a whole input.
type Example struct {
	Text   string `json:"text"`
	Tokens string `json:"tokens"` // their names, with a dot where the parser has to choose
}

// Report builds an automaton and explains it. It fails with automaton.ErrLimit or the context's error.
func (s *Source) Report(ctx context.Context, algorithm automaton.Algorithm) (*Report, error) {
	return s.report(ctx, algorithm, 0)
}

// report explains every conflict or, if causes is not zero, one for each of that many causes.
func (s *Source) report(ctx context.Context, algorithm automaton.Algorithm, causes int) (*Report, error) {
	builder := automaton.NewBuilder(s.BNF, automaton.NewBudget(ctx, automaton.MaxSteps))
	a, err := builder.Build(algorithm)
	if err != nil {
		return nil, err
	}
	explainer, err := builder.Explainer(automaton.NewBudget(ctx, automaton.MaxExplainSteps))
	if err != nil {
		return nil, err
	}
	r, w, seen := &Report{Automaton: a}, wording{s, a, map[string]Example{}}, map[string]bool{}
	for id, state := range a.States {
		for _, token := range state.Conflicts {
			if causes > 0 {
				cause := Finding{Moves: w.moves(state, token, state.Actions(token))}.Cause()
				if seen[cause] || len(seen) == causes {
					continue
				}
				seen[cause] = true
			}
			r.Conflicts = append(r.Conflicts, w.conflict(explainer.Conflict(a, automaton.StateID(id), token)))
		}
	}
	for _, change := range explainer.Changes(a) {
		r.Changes = append(r.Changes, w.change(change))
	}
	return r, ctx.Err()
}

// Cause is equal for findings that differ only in their state and token, or in which of several terms reads it.
func (f Finding) Cause() string {
	var cause strings.Builder
	for _, move := range f.Moves {
		if move.Shift {
			fmt.Fprintf(&cause, "%s;", move.Rule)
		} else {
			fmt.Fprintf(&cause, "%s:%d;", move.Span.Path(), move.Span.Start)
		}
	}
	return cause.String()
}

// Type returns "shift/reduce" or "reduce/reduce".
func (f Finding) Type() string {
	if f.Moves[0].Shift {
		return "shift/reduce"
	}
	return "reduce/reduce"
}

// Notes returns the lines that show the finding, after its Message.
func (f Finding) Notes() []string {
	var notes []string
	for _, move := range f.Moves {
		notes = append(notes, fmt.Sprintf("%-8s %s", move.Action()+":", move.Item))
	}
	for _, example := range f.Examples {
		notes = append(notes, "example: "+example.Tokens)
		if strings.ReplaceAll(" "+example.Tokens+" ", " "+dot+" ", " ") != " "+example.Text+" " && example.Text != "" {
			notes = append(notes, "as text: "+example.Text)
		}
	}
	for _, reading := range f.Readings {
		notes = append(notes, "reading: "+reading)
	}
	return notes
}

// Action returns "shift" or "reduce".
func (m Move) Action() string {
	if m.Shift {
		return "shift"
	}
	return "reduce"
}
