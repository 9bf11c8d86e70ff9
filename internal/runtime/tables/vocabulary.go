package tables

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/table"
)

// A Vocabulary is what going on after an error needs to know about a grammar's tokens.
type Vocabulary struct {
	Loose *lex.State // among the tokens that make sense out of context
	Atoms []Atom

	uses []int // by token: how many shifts take it
}

// An Atom is a rule where trivia stops, such as a string. Out of context it counts as one token.
type Atom struct {
	Machine table.MachineID
	First   network.TokenSet
}

func (t *Tables) newVocabulary() *Vocabulary {
	f := t.lock()
	defer f.unlock()
	net := t.Net
	v, loose := &Vocabulary{uses: make([]int, net.Stop+1)}, net.NewTokenSet()
	for _, starts := range t.Columns.TriviaStarts {
		loose.AddAll(starts)
	}
	for _, s := range net.Grammar.States {
		for _, o := range s.Options {
			switch {
			case o.Kind == table.Shift:
				v.uses[o.Symbol]++
				if s.Scope != 0 || len(net.Grammar.Trivia) == 0 && net.Tokens[o.Symbol].Text != "" {
					loose.Add(table.TokenID(o.Symbol))
				}
			case o.Kind == table.Call && s.Scope != 0:
				machine := table.MachineID(o.Symbol)
				start := net.Canonical(net.Grammar.Machines[machine].Start)
				if net.States[start].Scope == 0 && !slices.ContainsFunc(v.Atoms, func(a Atom) bool { return a.Machine == machine }) {
					first := f.sets.First(f.sets.Entrance(o.Symbol)).Tokens
					v.Atoms = append(v.Atoms, Atom{machine, first})
					loose.AddAll(first)
				}
			}
		}
	}
	v.Loose = f.lexerStart(lexerKey{tokens: loose})
	return v
}

// SortByUse puts the tokens that the grammar uses most first: they are the likeliest to be missing.
func (v *Vocabulary) SortByUse(tokens []table.TokenID) {
	slices.SortStableFunc(tokens, func(a, b table.TokenID) int { return cmp.Compare(v.uses[b], v.uses[a]) })
}
