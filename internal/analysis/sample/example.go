package sample

import (
	"math/rand/v2"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/parser"
)

const (
	// exampleAttempts bounds the derivations drawn for one example.
	exampleAttempts = 240
	// attemptsPerToken is how many are drawn before they may be one token longer.
	attemptsPerToken = 24
)

// An Example is a short text of a rule.
type Example struct {
	Text string
	// Input is a whole input in which the runtime read those tokens as the rule. It is empty
	// for a rule that only trivia or predicates use; the Text of that one passes no predicate.
	Input string
}

// Example returns a short text of a rule. The shortest derivation may be one that predicates,
// ranks or the lexer refuse, so it tries longer ones in turn. It fails if all are refused.
func (s *Sampler) Example(rule grammar.RuleID) (Example, bool) {
	var machines []graph.MachineID
	for id, m := range s.net.Machines {
		if m.Rule == rule && s.paths().PrefixLength(m.Start)+s.paths().RestLength(m.Start) < facts.Endless {
			machines = append(machines, graph.MachineID(id))
		}
	}
	input := s.net.States[s.net.Start].Machine
	inInput := slices.DeleteFunc(slices.Clone(machines), func(m graph.MachineID) bool { return s.paths().Root(m) != input })
	if len(inInput) > 0 {
		machines = inInput
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for attempt := 0; attempt < exampleAttempts && len(machines) > 0; attempt++ {
		spare := attempt / attemptsPerToken
		w := walker{paths: s.paths(), rng: rng, choices: min(attempt, 1+spare) * stepsPerToken}
		machine := machines[attempt%len(machines)]
		var returns []graph.StateID
		if len(inInput) > 0 {
			returns = w.enter(machine, spare)
		}
		from := len(w.Tokens)
		w.walk(s.net.Machines[machine].Start, spare)
		to := len(w.Tokens)
		for _, state := range slices.Backward(returns) {
			w.walk(state, rng.IntN(spare+1)/2)
		}
		for _, spacing := range []spacing{tidy, otherSpacings[0]} {
			example := Example{Text: s.write(w.Tokens[from:to], w.Gaps[from:to], s.Token, spacing)}
			if len(inInput) > 0 {
				example.Input = s.write(withoutEOF(w.Tokens), w.Gaps, s.Token, spacing)
			}
			if len(inInput) == 0 && w.Tests == 0 || len(inInput) > 0 && s.readsAs(example.Input, withoutEOF(w.Tokens), node{rule, from, to}) {
				return example, true
			}
		}
	}
	return Example{}, false
}

// enter goes from the start of the input into a call of a machine. It returns the states that the open calls return to.
func (w *walker) enter(m graph.MachineID, spare int) (returns []graph.StateID) {
	call := w.paths.Entry(m)
	if call == facts.NoEdge {
		return nil
	}
	if other := w.paths.Callers(m)[w.rng.IntN(len(w.paths.Callers(m)))]; spare > 0 && w.rng.IntN(2) == 0 {
		caller := w.paths.Net.States[other.From].Machine
		if w.paths.Root(caller) == w.paths.Root(m) && w.paths.PrefixLength(other.From) < facts.Endless {
			call, spare = other, spare-1
		}
	}
	returns = w.enter(w.paths.Net.States[call.From].Machine, spare)
	w.lead(call.From)
	w.Take(&w.paths.Net.States[call.From], w.paths.Option(call))
	return append(returns, w.paths.Option(call).To)
}

// lead goes by a shortest way from its machine's start to a state.
func (w *walker) lead(to graph.StateID) {
	edge := w.paths.LastOfLead(to)
	if edge == facts.NoEdge {
		return
	}
	w.lead(edge.From)
	w.Take(&w.paths.Net.States[edge.From], w.paths.Option(edge))
	if o := w.paths.Option(edge); o.Kind == graph.Call {
		w.walk(w.paths.Net.Machines[o.Machine].Start, 0)
	}
}

// readsAs reports whether the runtime accepts text as exactly these tokens, with such a node.
func (s *Sampler) readsAs(text string, want []grammar.TokenID, sought node) bool {
	r := s.Read(text, want, parser.Options{})
	return r != nil && slices.Contains(r.nodes, sought)
}
