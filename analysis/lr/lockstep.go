package lr

import (
	"cmp"
	"slices"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/lr/automaton"
)

// A lockstep proves two ways apart where the LR automaton has a conflict in the way.
//
// It reads tokens with both at once, and steps over brackets, so that what is
// ambiguous inside a bracket does not matter outside. It keeps no stacks: a call
// may return to any caller that its side has met (compare Schmitz 2007).
type lockstep struct {
	*guards
	budget   *automaton.Budget
	brackets map[grammar.TokenID]*bracket
	callers  [][]call // by machine
	exits    map[graph.StateID][]graph.StateID
	contents map[[2]graph.StateID]bool // after two openers: the same text may lie between the brackets
	terms    map[*grammar.Expr]string  // by predicate: its termKey
	facts    map[fact]uint64
	steps    int // left for this question
}

// stepsPerLockstep bounds one question, so that a hopeless one leaves budget for the rest.
const stepsPerLockstep = 300_000

// A spot is a state, and whether its call began before the parses parted, so that any caller may be its own.
type spot struct {
	state graph.StateID
	outer bool
}

// A knowledge is what the predicates since the last token say of the text ahead.
type knowledge struct {
	allowed      mask
	holds, fails uint64 // a bit for each distinct predicate
}

// A fact is the term of a predicate, in the scope that it is read in.
type fact struct {
	term  string
	scope graph.ScopeID
}

// A reading is a token that can come next, and where it leads.
type reading struct {
	token grammar.TokenID
	to    spot
	knowledge
}

// A lead is a spot to start from. If option is not nil, that is the way taken.
type lead struct {
	spot
	option *graph.Option
}

func newLockstep(g *guards, callers [][]call, budget *automaton.Budget) *lockstep {
	return &lockstep{
		guards: g, budget: budget, callers: callers, brackets: findBrackets(g.lowered, budget),
		exits: map[graph.StateID][]graph.StateID{}, contents: map[[2]graph.StateID]bool{},
		terms: map[*grammar.Expr]string{}, facts: map[fact]uint64{},
	}
}

func (l *lockstep) spend(steps int) bool {
	l.steps -= steps
	return l.budget.Spend(steps) && l.steps > 0
}

// apart proves that no input goes on from both leads.
func (l *lockstep) apart(a, b lead) bool {
	l.steps = stepsPerLockstep
	return !l.together([2]lead{a, b}, grammar.EOF)
}

// together reports whether both leads may read the same tokens, up to one that is the goal.
func (l *lockstep) together(leads [2]lead, goal grammar.TokenID) bool {
	var walkers [2]*walker
	for i := range walkers {
		walkers[i] = &walker{lockstep: l, returns: map[graph.MachineID][]spot{}, grew: true}
	}
	for walkers[0].grew || walkers[1].grew {
		for _, w := range walkers {
			w.grew, w.known, w.left = false, map[lead][]reading{}, map[graph.MachineID]bool{}
		}
		if l.round(walkers, leads, goal) {
			return true
		}
	}
	return false
}

// round is together with the callers met so far.
func (l *lockstep) round(walkers [2]*walker, leads [2]lead, goal grammar.TokenID) bool {
	seen, work := map[[2]spot]bool{}, [][2]lead{leads}
	for i := 0; i < len(work); i++ {
		these, those := walkers[0].readings(work[i][0]), walkers[1].readings(work[i][1])
		if !l.spend(1 + len(these) + len(those)) {
			return true
		}
		for a, b := range matches(these, those) {
			if !l.spend(1) || a.token == goal || a.token == grammar.EOF || a.to == b.to && a.to.outer {
				return true
			}
			for _, pair := range l.beyond(a, b, goal == grammar.EOF) {
				if !seen[pair] {
					seen[pair], work = true, append(work, [2]lead{{spot: pair[0]}, {spot: pair[1]}})
				}
			}
		}
	}
	return false
}

// matches yields the readings of one token that predicates allow together. Both lists are ordered by token.
func matches(these, those []reading) func(func(a, b reading) bool) {
	return func(yield func(a, b reading) bool) {
		for _, a := range these {
			for len(those) > 0 && those[0].token < a.token {
				those = those[1:]
			}
			for i := 0; i < len(those) && those[i].token == a.token; i++ {
				b := those[i]
				if a.holds&b.fails == 0 && a.fails&b.holds == 0 && a.allowed.and(b.allowed).has(a.token) && !yield(a, b) {
					return
				}
			}
		}
	}
}

// beyond returns where two readings of a token lead: past the closer, if it opens a bracket.
func (l *lockstep) beyond(a, b reading, lookInside bool) [][2]spot {
	kind := l.brackets[a.token]
	if kind == nil {
		return [][2]spot{{a.to, b.to}}
	}
	inside := [2]graph.StateID{a.to.state, b.to.state}
	if lookInside && inside[0] != inside[1] {
		same, known := l.contents[inside]
		if !known {
			same = l.together([2]lead{{spot: spot{inside[0], true}}, {spot: spot{inside[1], true}}}, kind.closer)
			l.contents[inside] = same
		}
		if !same {
			return nil
		}
	}
	for _, state := range inside {
		if l.exits[state] == nil {
			l.exits[state] = kind.exits(l.net, state)
		}
	}
	var pairs [][2]spot
	for _, x := range l.exits[inside[0]] {
		for _, y := range l.exits[inside[1]] {
			pairs = append(pairs, [2]spot{{x, a.to.outer}, {y, b.to.outer}})
		}
	}
	return pairs
}

// learn adds a predicate that holds. Predicates with the same term in the same scope share a bit, while there are bits.
func (l *lockstep) learn(k knowledge, o *graph.Option, scope graph.ScopeID) knowledge {
	k.allowed = k.allowed.and(l.of(o.Term))
	if o.Term.Op != grammar.Ahead {
		return k
	}
	if l.terms[o.Term] == "" {
		l.terms[o.Term] = l.termKey(o.Term)
	}
	f := fact{l.terms[o.Term], scope}
	if _, known := l.facts[f]; !known {
		l.facts[f] = 1 << len(l.facts)
	}
	if o.Term.Negate {
		k.fails |= l.facts[f]
	} else {
		k.holds |= l.facts[f]
	}
	return k
}

// A walker is one side of a lockstep.
type walker struct {
	*lockstep
	returns map[graph.MachineID][]spot // of the calls met
	left    map[graph.MachineID]bool   // those that have returned in this round
	grew    bool                       // one of those has a new caller
	known   map[lead][]reading

	reached map[spot]knowledge
	order   []spot
}

// readings returns the tokens that can come next from a lead, in order.
func (w *walker) readings(from lead) []reading {
	list, known := w.known[from]
	if known {
		return list
	}
	w.reached, w.order = map[spot]knowledge{}, w.order[:0]
	switch start := (knowledge{allowed: w.anything}); {
	case from.option == nil:
		w.reach(from.spot, start)
	case from.option.Kind == graph.Shift:
		list = []reading{{from.option.Token, spot{from.option.To, from.outer}, start}}
	default:
		w.take(from.spot, from.option, start)
	}
	for _, at := range w.order {
		for _, o := range w.net.States[at.state].Options {
			if o.Kind == graph.Shift && w.reached[at].allowed.has(o.Token) {
				list = append(list, reading{o.Token, spot{o.To, at.outer}, w.reached[at]})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b reading) int { return cmp.Compare(a.token, b.token) })
	w.known[from] = list
	return list
}

// reach notes that a spot is reached with some knowledge. Only what holds on every path to it is kept.
func (w *walker) reach(at spot, k knowledge) {
	if k.holds&k.fails != 0 || !w.spend(1) {
		return
	}
	if before, seen := w.reached[at]; seen {
		var wider bool
		k.allowed, wider = before.allowed.or(k.allowed)
		k.holds, k.fails = k.holds&before.holds, k.fails&before.fails
		if !wider && k.holds == before.holds && k.fails == before.fails {
			return
		}
	} else {
		w.order = append(w.order, at)
	}
	w.reached[at] = k
	options := w.net.States[at.state].Options
	for i := range options {
		w.take(at, &options[i], k)
	}
}

func (w *walker) take(at spot, o *graph.Option, k knowledge) {
	state, next := &w.net.States[at.state], spot{o.To, at.outer}
	switch {
	case o.Kind == graph.Shift:
	case o.Kind == graph.Test:
		w.reach(next, w.learn(k, o, state.Scope))
	case o.Kind == graph.Call:
		if !slices.Contains(w.returns[o.Machine], next) {
			w.returns[o.Machine], w.grew = append(w.returns[o.Machine], next), w.grew || w.left[o.Machine]
		}
		w.reach(spot{w.net.Machines[o.Machine].Start, false}, k)
	case o.Kind == graph.Return && at.outer:
		for _, c := range w.callers[state.Machine] {
			w.reach(spot{c.to, true}, k)
		}
	case o.Kind == graph.Return:
		w.left[state.Machine] = true
		for _, to := range w.returns[state.Machine] {
			w.reach(to, k)
		}
	default:
		w.reach(next, k)
	}
}
