package lr

import (
	"math"
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/bitset"
)

// A way is how a parse goes on from a decision: by the option term of a point,
// or, if from is nil, after the child term that has just ended.
type way struct {
	from *point
	term *grammar.Expr
}

// An itemIndex finds the items that stand for the ways of a decision.
type itemIndex struct {
	*lowered
	anything mask
	byWay    map[way][]automaton.Item
	allows   map[automaton.Item]mask // for the items that stand at a predicate
}

func newItemIndex(l *lowered) *itemIndex {
	x := &itemIndex{lowered: l, byWay: map[way][]automaton.Item{{}: {l.bnf.Item(0, 1)}}, allows: map[automaton.Item]mask{}}
	x.anything = slices.Repeat(mask{math.MaxUint64}, 2*bitset.Words(l.bnf.Tokens))
	for production, p := range l.paths {
		for _, s := range p.steps {
			item := l.bnf.Item(production, s.dot)
			if s.from != nil {
				x.byWay[way{s.from, s.term}] = append(x.byWay[way{s.from, s.term}], item)
			}
			if s.term.Op == grammar.RuleRef {
				x.byWay[way{term: s.term}] = append(x.byWay[way{term: s.term}], item+1)
			}
			if s.term.IsPredicate() {
				x.allows[item] = l.maskOf(s.term).and(x.allows[item])
			}
		}
	}
	return x
}

// A tracker follows two parses that have parted through an LR automaton.
//
// Until they part, an LR parser does the same for both. It has to treat them
// differently by the time that either node ends, and that takes a conflict
// between an action that comes from the one way and an action that comes from the
// other. So conflicts elsewhere do not matter, and nor do those that a predicate
// rules out, or that lowered.leftover shows to be avoidable.
type tracker struct {
	*itemIndex
	a        *automaton.Automaton
	budget   *automaton.Budget
	clean    bool                                   // a has no conflicts
	holders  map[automaton.Item][]automaton.StateID // by kernel item
	callers  [][]automaton.StateID                  // by nonterminal: the states whose closure has it
	verdicts map[string]bool                        // by the key of a pair: it meets no conflict
	sides    [2]*side
}

// A pair is the items of a state that each of the two parses may be in.
type pair struct {
	state  automaton.StateID
	items  [2][]automaton.Item
	parent *pair // nil where the parses part
	key    string
}

func newTracker(a *automaton.Automaton, items *itemIndex, budget *automaton.Budget) *tracker {
	t := &tracker{
		itemIndex: items, a: a, budget: budget, clean: !a.Conflicted(),
		holders:  map[automaton.Item][]automaton.StateID{},
		callers:  make([][]automaton.StateID, len(a.Grammar.Names)),
		verdicts: map[string]bool{},
		sides:    [2]*side{newSide(items), newSide(items)},
	}
	for id, s := range a.States {
		for _, item := range s.Core.Kernel {
			t.holders[item] = append(t.holders[item], automaton.StateID(id))
		}
		for _, edge := range s.Core.Edges {
			if !a.Grammar.IsToken(edge.Symbol) {
				t.callers[edge.Symbol] = append(t.callers[edge.Symbol], automaton.StateID(id))
			}
		}
	}
	return t
}

// starts returns a pair for each state that holds some of these items and some of those.
func (t *tracker) starts(these, those []automaton.Item) []*pair {
	var pairs []*pair
	byState := map[automaton.StateID]*pair{}
	for which, items := range [2][]automaton.Item{these, those} {
		for _, item := range items {
			states := t.holders[item]
			if production, dot := t.bnf.Place(item); dot == 0 {
				states = t.callers[t.bnf.Productions[production].Left]
			}
			for _, id := range states {
				if which == 0 && byState[id] == nil {
					byState[id] = &pair{state: id}
					pairs = append(pairs, byState[id])
				}
				if p := byState[id]; p != nil {
					p.items[which] = append(p.items[which], item)
				}
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p *pair) bool { return len(p.items[1]) == 0 })
}

// apart proves that no input has one parse through these items and another through those, in the same state.
func (t *tracker) apart(these, those []automaton.Item) bool {
	if t.clean {
		return true
	}
	seen := map[string]bool{}
	work := t.starts(these, those)
	var key []byte
	for i := 0; i < len(work); i++ {
		p := work[i]
		if p.parent != nil {
			key = bitset.AppendKey(bitset.AppendKey(bitset.AppendKey(key[:0], p.state), p.items[0]...), p.items[1]...)
			safe, known := t.verdicts[string(key)]
			if safe || seen[string(key)] {
				continue
			}
			if known {
				return t.condemn(p.parent)
			}
			p.key = string(key)
			seen[p.key] = true
		}
		if !t.budget.Spend(t.sides[0].descend(p.items[0]) + t.sides[1].descend(p.items[1])) {
			return false
		}
		if t.collide(p) {
			return t.condemn(p)
		}
		work = t.advance(work, p)
	}
	for key := range seen {
		t.verdicts[key] = true
	}
	return true
}

// condemn remembers that a pair and those before it lead to a conflict.
func (t *tracker) condemn(p *pair) bool {
	for ; p.parent != nil; p = p.parent {
		t.verdicts[p.key] = false
	}
	return false
}

// collide reports whether the two sides can act differently on one token.
func (t *tracker) collide(p *pair) bool {
	if p.parent == nil && (t.sides[0].reaches(p.items[1]) || t.sides[1].reaches(p.items[0])) {
		return true // a loop that reads nothing leads from one way to the other
	}
	s := t.a.States[p.state]
	for _, token := range s.Conflicts {
		actions := s.Actions(token)
		if p.parent != nil { // where the parses part, the reduction may be the very choice in question
			actions = slices.DeleteFunc(actions, func(a automaton.Action) bool { return a != automaton.Shift && !t.needs(int(a), token) })
		}
		for half := range 2 {
			a, b := t.sides[0].taken(actions, token, half), t.sides[1].taken(actions, token, half)
			if len(a) > 0 && len(b) > 0 && (len(a) > 1 || !slices.Equal(a, b)) {
				return true
			}
		}
	}
	return false
}

// advance appends a pair for each symbol that both sides can read.
func (t *tracker) advance(work []*pair, p *pair) []*pair {
	a, b := t.sides[0], t.sides[1]
	for _, symbol := range a.symbols {
		if len(b.moves[symbol]) == 0 || !t.bnf.Nullable(symbol) && !a.allowed[symbol].and(b.allowed[symbol]).meets(t.bnf.First(symbol)) {
			continue
		}
		next := &pair{state: t.a.States[p.state].After(symbol), parent: p}
		for which, s := range t.sides {
			next.items[which] = slices.Compact(slices.Sorted(slices.Values(s.moves[symbol])))
		}
		work = append(work, next)
	}
	return work
}

// A side is the closure of some items, with what predicates allow next at each.
type side struct {
	*itemIndex
	symbols  []automaton.Symbol
	allowed  []mask             // by symbol; meaningful only for those in symbols
	moves    [][]automaton.Item // by symbol: the items after reading it
	finished map[automaton.Action]mask
}

func newSide(items *itemIndex) *side {
	n := len(items.bnf.Names)
	return &side{itemIndex: items, allowed: make([]mask, n), moves: make([][]automaton.Item, n), finished: map[automaton.Action]mask{}}
}

// descend makes s the closure of items, and returns the steps that it took.
func (s *side) descend(items []automaton.Item) int {
	for _, symbol := range s.symbols {
		s.allowed[symbol], s.moves[symbol] = nil, s.moves[symbol][:0]
	}
	s.symbols = s.symbols[:0]
	clear(s.finished)
	steps := 0
	for _, item := range items {
		steps += s.visit(item, s.anything)
	}
	return steps
}

func (s *side) visit(item automaton.Item, allowed mask) int {
	const stepsPerItem = 4
	allowed = allowed.and(s.allows[item])
	symbol := s.bnf.Next(item)
	if symbol == automaton.NoSymbol {
		production, _ := s.bnf.Place(item)
		s.finished[automaton.Action(production)], _ = s.finished[automaton.Action(production)].or(allowed)
		return stepsPerItem
	}
	if !s.bnf.Nullable(symbol) && !allowed.meets(s.bnf.First(symbol)) {
		return stepsPerItem
	}
	if len(s.moves[symbol]) == 0 {
		s.symbols = append(s.symbols, symbol)
	}
	s.moves[symbol] = append(s.moves[symbol], item+1)
	steps, grew := stepsPerItem, false
	s.allowed[symbol], grew = s.allowed[symbol].or(allowed)
	if grew {
		for _, production := range s.bnf.Derivations(symbol) {
			steps += s.visit(s.bnf.Item(production, 0), s.allowed[symbol])
		}
	}
	return steps
}

// reaches reports whether the closure comes back to the production of one of the items.
func (s *side) reaches(items []automaton.Item) bool {
	return slices.ContainsFunc(items, func(item automaton.Item) bool {
		production, dot := s.bnf.Place(item)
		return dot == 0 && len(s.moves[s.bnf.Productions[production].Left]) > 0
	})
}

// taken returns those of a state's actions that this side can take on a token.
func (s *side) taken(actions []automaton.Action, token automaton.Symbol, half int) []automaton.Action {
	var taken []automaton.Action
	for _, action := range actions {
		allowed := s.allowed[token]
		if action != automaton.Shift {
			allowed = s.finished[action]
		}
		if allowed != nil && allowed.halves()[half].Has(int(token)) {
			taken = append(taken, action)
		}
	}
	return taken
}
