package sample

import (
	"math/rand/v2"
	"slices"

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
		if m.Rule == rule && s.paths().PrefixLength(m.Start)+s.paths().RestLength(m.Start) < Endless {
			machines = append(machines, graph.MachineID(id))
		}
	}
	input := s.net.States[s.net.Start].Machine
	inInput := slices.DeleteFunc(slices.Clone(machines), func(m graph.MachineID) bool { return s.paths().root(m) != input })
	if len(inInput) > 0 {
		machines = inInput
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for attempt := 0; attempt < exampleAttempts && len(machines) > 0; attempt++ {
		spare := attempt / attemptsPerToken
		w := walker{trail: trail{net: s.net}, paths: s.paths(), rng: rng, choices: min(attempt, 1+spare) * stepsPerToken}
		machine := machines[attempt%len(machines)]
		var returns []graph.StateID
		if len(inInput) > 0 {
			returns = w.enter(machine, spare)
		}
		from := len(w.tokens)
		w.walk(s.net.Machines[machine].Start, spare)
		to := len(w.tokens)
		for _, state := range slices.Backward(returns) {
			w.walk(state, rng.IntN(spare+1)/2)
		}
		for _, spacing := range []spacing{tidy, otherSpacings[0]} {
			example := Example{Text: s.write(w.tokens[from:to], w.gaps[from:to], s.Token, spacing)}
			if len(inInput) > 0 {
				example.Input = s.write(withoutEOF(w.tokens), w.gaps, s.Token, spacing)
			}
			if len(inInput) == 0 && w.tests == 0 || len(inInput) > 0 && s.readsAs(example.Input, withoutEOF(w.tokens), node{rule, from, to}) {
				return example, true
			}
		}
	}
	return Example{}, false
}

// root returns the machine from which the shortest way to another starts.
func (p *Paths) root(m graph.MachineID) graph.MachineID {
	for p.entry[m].edge != noEdge {
		m = p.net.States[p.entry[m].edge.From].Machine
	}
	return m
}

// enter goes from the start of the input into a call of a machine. It returns the states that the open calls return to.
func (w *walker) enter(m graph.MachineID, spare int) (returns []graph.StateID) {
	call := w.paths.entry[m].edge
	if call == noEdge {
		return nil
	}
	if other := w.paths.callers[m][w.rng.IntN(len(w.paths.callers[m]))]; spare > 0 && w.rng.IntN(2) == 0 {
		caller := w.net.States[other.From].Machine
		if w.paths.root(caller) == w.paths.root(m) && w.paths.PrefixLength(other.From) < Endless {
			call, spare = other, spare-1
		}
	}
	returns = w.enter(w.net.States[call.From].Machine, spare)
	w.lead(call.From)
	w.take(call)
	return append(returns, w.paths.Option(call).To)
}

// lead goes by a shortest way from its machine's start to a state.
func (w *walker) lead(to graph.StateID) {
	edge := w.paths.lead[to].edge
	if edge == noEdge {
		return
	}
	w.lead(edge.From)
	w.take(edge)
	if o := w.paths.Option(edge); o.Kind == graph.Call {
		w.walk(w.net.Machines[o.Machine].Start, 0)
	}
}

// A node is a match of a rule, from one token up to another.
type node struct {
	rule     grammar.RuleID
	from, to int
}

// readsAs reports whether the runtime accepts text as exactly these tokens, with such a node.
func (s *Sampler) readsAs(text string, want []grammar.TokenID, sought node) bool {
	tokens, nodes, ok := s.read(text)
	return ok && slices.Equal(tokens, want) && slices.Contains(nodes, sought)
}

// read returns the tokens and nodes that the runtime finds in a text, without trivia, and whether it accepts the text.
func (s *Sampler) read(text string) (tokens []grammar.TokenID, nodes []node, ok bool) {
	var starts []int // of the open nodes
	inTrivia := 0    // nodes open within a rule that stands as trivia
	err := s.runtime.Run([]byte(text), parser.Events, parser.Options{}, func(b *parser.Batch) error {
		for _, e := range b.Events {
			switch {
			case (e.Kind == parser.Open || e.Kind == parser.Wrap) && (e.Trivia || inTrivia > 0):
				inTrivia++
			case e.Kind == parser.Close && inTrivia > 0:
				inTrivia--
			case e.Kind == parser.Open:
				starts = append(starts, len(tokens))
			case e.Kind == parser.Wrap:
				starts = append(starts, nodes[len(nodes)-1].from)
			case e.Kind == parser.Close:
				nodes = append(nodes, node{grammar.RuleID(e.Rule), starts[len(starts)-1], len(tokens)})
				starts = starts[:len(starts)-1]
			case e.Kind == parser.Token && inTrivia == 0:
				tokens = append(tokens, grammar.TokenID(e.Token))
			}
		}
		return nil
	})
	return withoutEOF(tokens), nodes, err == nil
}
