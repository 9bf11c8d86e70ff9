package sample

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

const (
	// exampleAttempts bounds the derivations drawn for one example.
	exampleAttempts = 400
	// attemptsPerToken is how many are drawn before they may be one token longer.
	attemptsPerToken = 80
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
	var best Example
	found := false
	for attempt := 0; attempt < exampleAttempts && len(machines) > 0; attempt++ {
		// The first attempt is the shortest derivation. After it, the plainest of one length wins.
		if found && (attempt == 1 || attempt%attemptsPerToken == 0) {
			break
		}
		spare := attempt / attemptsPerToken
		w := walker{paths: s.paths(), rng: rng, choices: min(attempt, 1+spare) * stepsPerToken}
		example, ok := s.drawExample(&w, machines[attempt%len(machines)], spare)
		if ok && (!found || cmp.Or(signs(example.Text)-signs(best.Text), plainer(example.Text, best.Text)) < 0) {
			best, found = example, true
		}
	}
	return best, found
}

// signs counts the characters that are neither letters, digits nor blanks.
func signs(text string) (n int) {
	for _, r := range text {
		if !isWordRune(r) && r != ' ' {
			n++
		}
	}
	return n
}

// drawExample derives a text of a machine within an input, and reports whether the runtime reads it so.
func (s *Sampler) drawExample(w *walker, m graph.MachineID, spare int) (Example, bool) {
	machine := s.net.Machines[m]
	if w.paths.Root(m) != s.net.States[s.net.Start].Machine {
		w.walk(machine.Start, spare)
		return Example{Text: s.write(w.Tokens, w.Gaps, s.Token, tidy)}, w.Tests == 0
	}
	returns := w.enter(m, spare)
	from := len(w.Tokens)
	w.walk(machine.Start, spare)
	to := len(w.Tokens)
	for _, state := range slices.Backward(returns) {
		w.walk(state, w.rng.IntN(spare+1)/2)
	}
	tokens := withoutEOF(w.Tokens)
	for _, spacing := range []spacing{tidy, otherSpacings[0]} {
		input := s.write(tokens, w.Gaps, s.Token, spacing)
		if r, _ := s.Read(input, tokens); r != nil && slices.Contains(r.nodes, node{machine.Rule, from, to}) {
			return Example{s.write(tokens[from:to], w.Gaps[from:to], s.Token, spacing), input}, true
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
