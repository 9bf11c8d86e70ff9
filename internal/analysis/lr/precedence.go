package lr

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
)

// rank applies levels and greedy marks to a shift against a reduction. Every
// item of the kernel that could read the token has to give the same verdict.
func (l *lowered) rank(c *automaton.Core, production int, token automaton.Symbol) automaton.Verdict {
	end, ends := l.paths[production].end()
	if !ends {
		return automaton.Unresolved
	}
	var verdicts []automaton.Verdict
	for _, item := range c.Kernel {
		if !l.bnf.Starts(item, token) {
			continue
		}
		verdict := l.byLevel(item, end)
		if verdict == automaton.Unresolved && !l.needs(production, token) && l.greedy(item, end, token) {
			verdict = automaton.ShiftWins
		}
		verdicts = append(verdicts, verdict)
	}
	verdicts = slices.Compact(verdicts)
	if len(verdicts) != 1 {
		return automaton.Unresolved
	}
	return verdicts[0]
}

// byLevel ranks an item that extends an operand against the end of the alternative whose operand that is.
func (l *lowered) byLevel(item automaton.Item, end step) automaton.Verdict {
	production, dot := l.bnf.Place(item)
	steps := l.paths[production].steps
	if dot != 1 || len(steps) == 0 || steps[0].from != nil || end.term.Level == grammar.NoLevel {
		return automaton.Unresolved
	}
	switch l.net.Bind(l.options[steps[0].term].Level, end.term.Level) {
	case graph.WrapWins:
		return automaton.ShiftWins
	case graph.ReturnWins:
		return automaton.ReduceWins
	}
	return automaton.Unresolved
}

// greedy reports whether an item reads the token only by options that outrank ending the node at the same point.
func (l *lowered) greedy(item automaton.Item, end step, token automaton.Symbol) bool {
	at := end.from
	wins := func(s step) bool {
		return s.from == at && slices.ContainsFunc(at.ranks, func(r graph.Rank) bool {
			return at.options[r.Winner].Term == s.term && at.options[r.Loser].Term == end.term
		})
	}
	if at.part != 0 && l.bnf.Next(item) == at.part {
		return !slices.ContainsFunc(l.bnf.Derivations(at.part), func(p int) bool {
			return l.bnf.Starts(l.bnf.Item(p, 0), token) && !wins(l.paths[p].steps[0])
		})
	}
	production, dot := l.bnf.Place(item)
	return slices.ContainsFunc(l.paths[production].steps, func(s step) bool { return s.dot == dot && wins(s) })
}
