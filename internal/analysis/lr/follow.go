package lr

import (
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/bitset"
)

// An exit is a way to end a node, and names the chances to go on that it passes up.
type exit struct {
	from    *point         // the node could have gone on from here
	operand grammar.RuleID // its last child could have been extended; or grammar.NoRule
}

// leftover returns the tokens that may need a reduction by the production.
//
// It leaves out a token that only an enclosing node at the same point, or an
// enclosing left-recursive alternative of the last child's rule, can read. What
// that node reads can be moved into the inner one, so a parse that reduces has a
// twin that shifts. This is the rule that makes a greedy "else" deterministic.
func (l *lowered) leftover(production int) automaton.Set {
	p := l.paths[production]
	end, ends := p.end()
	e := exit{operand: grammar.NoRule}
	if !ends {
		return nil
	}
	e.from = end.from
	if n := len(p.steps); n > 1 && p.steps[n-2].term.Op == grammar.RuleRef {
		e.operand = p.steps[n-2].term.Rule
	}
	if l.leftovers[e] == nil {
		w := followWalk{lowered: l, exit: e, tokens: bitset.New[int](l.bnf.Tokens), seen: map[followStop]bool{}}
		w.leave(p.rule, true)
		l.leftovers[e] = w.tokens
	}
	return l.leftovers[e]
}

// needs reports whether the token is left over for the production.
func (l *lowered) needs(production int, token automaton.Symbol) bool {
	tokens := l.leftover(production)
	return tokens == nil || tokens.Has(int(token))
}

type followWalk struct {
	*lowered
	exit
	tokens automaton.Set
	seen   map[followStop]bool
}

// A followStop is a point, or the end of a rule. It is movable if nothing was
// passed on the way that could see a different next token after the move.
type followStop struct {
	at      *point
	rule    grammar.RuleID
	movable bool
}

func (w *followWalk) enter(stop followStop) bool {
	seen := w.seen[stop]
	w.seen[stop] = true
	return !seen
}

func (w *followWalk) leave(rule grammar.RuleID, movable bool) {
	if !w.enter(followStop{nil, rule, movable}) {
		return
	}
	if rule == w.net.Grammar.Start {
		w.tokens.Add(int(automaton.End))
	}
	for _, use := range w.uses[rule] {
		at := w.after[use.term]
		if at != nil {
			extends := use.from == nil && rule == w.operand && at.rule == rule
			w.visit(at, movable, movable && extends)
		}
	}
}

// visit walks on from a point. If moved is set, the tokens that this node would read do not count.
func (w *followWalk) visit(at *point, movable, moved bool) {
	moved = moved || movable && at == w.from
	stop := followStop{at, grammar.NoRule, movable}
	if moved {
		stop.rule = at.rule
	}
	if !w.enter(stop) {
		return
	}
	for _, o := range at.options {
		next := w.after[o.Term]
		switch o.Term.Op {
		case grammar.Alternative:
			w.leave(at.rule, movable)
			continue
		case grammar.TokenRef:
			if !moved {
				w.tokens.Add(int(o.Token))
			}
			continue
		case grammar.RuleRef:
			if !moved {
				w.tokens.AddAll(w.bnf.First(w.symbol(o.Rule)))
			}
			if !w.bnf.Nullable(w.symbol(o.Rule)) {
				continue
			}
		}
		if next != nil {
			w.visit(next, false, moved)
		}
	}
}
