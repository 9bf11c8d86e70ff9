package predict

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Test is a predicate, and whether it must fail.
type Test struct {
	Predicate int32 // a machine's number, or one of the constants below
	Negate    bool
}

// The predicates that are not machines.
const (
	AtBreak   = -1 - iota
	AtEnd     // the input ends
	Adjacent  // no trivia came before the token
	WholeWord // the token is not the front of a longer word
	Never
)

// TestOf returns the test that an option makes, if it is a predicate.
func TestOf(o *table.Option) (Test, bool) {
	switch o.Kind {
	case table.AtBreak:
		return Test{AtBreak, o.Negate}, true
	case table.AtEnd:
		return Test{AtEnd, o.Negate}, true
	case table.Adjacent:
		return Test{Adjacent, o.Negate}, true
	case table.Ahead:
		return Test{o.Symbol, o.Negate}, true
	default:
		return Test{}, false
	}
}

// A Guard is a set of tests that must all pass where the next token starts. Guard 0 has none.
type Guard int32

// maxGuards bounds the combinations of predicates that can meet at one token.
const maxGuards = 1 << 14

// GapFacts are the things that a predicate can ask about the trivia before a token.
type GapFacts uint8

// The facts.
const (
	Broke  GapFacts = 1 << iota // it holds a line break
	Spaced                      // there is some
)

// Tests returns the tests of a guard.
func (s *Sets) Tests(g Guard) []Test { return s.guards[g] }

func (s *Sets) both(g, h Guard) Guard {
	if g == 0 || h == 0 || g == h {
		return max(g, h)
	}
	joined, ok := s.joined.Get(store.Pair(g, h))
	if !ok {
		joined = s.joined.Add(store.Pair(g, h), s.guardOf(slices.Concat(s.guards[g], s.guards[h])...))
	}
	return joined
}

func (s *Sets) guardOf(tests ...Test) Guard {
	if slices.Contains(tests, Test{Predicate: Never}) {
		tests = []Test{{Predicate: Never}}
	}
	code := func(t Test) int64 { return int64(t.Predicate)*2 + int64(store.Bit(t.Negate)) }
	slices.SortFunc(tests, func(a, b Test) int { return cmp.Compare(code(a), code(b)) })
	tests = slices.Compact(tests)
	var key store.Key
	for _, t := range tests {
		key = key.With(store.Key(code(t)))
	}
	g, ok := s.guardIndex.Find(key, func(g Guard) bool { return slices.Equal(s.guards[g], tests) })
	if ok {
		return g
	}
	if len(s.guards) >= maxGuards {
		s.Overflowed = true
		return 0
	}
	s.guards = append(s.guards, tests)
	return s.guardIndex.Add(key, Guard(len(s.guards)-1))
}

// sign returns what must be kept of a guard when another path does without it. If it asks about the
// gap, that is a guard that never passes, as a sign that the gap must be remembered. Otherwise it is none.
func (s *Sets) sign(g Guard) Guard {
	if s.Heeds(g) == 0 {
		return 0
	}
	return s.guardOf(Test{Predicate: Never})
}

// coverAllOutcomes reports whether there is a guard for each outcome of some predicates, as at the start
// of a rule with predicates before its left recursion. Then one passes, and nobody need ask which.
func (s *Sets) coverAllOutcomes(guards []Guard) bool {
	if len(guards) < 2 {
		return false
	}
	outcomes := map[store.Key]int{}
	for _, g := range slices.Compact(slices.Sorted(slices.Values(guards))) {
		var asked store.Key
		for _, t := range s.guards[g] {
			asked = asked.With(store.Key(t.Predicate - Never + 1))
		}
		if outcomes[asked]++; outcomes[asked] == 1<<len(s.guards[g]) {
			return true
		}
	}
	return false
}

// implies reports whether g has all the tests of h, and more.
func (s *Sets) implies(g, h Guard) bool {
	return len(s.guards[h]) < len(s.guards[g]) &&
		!slices.ContainsFunc(s.guards[h], func(t Test) bool { return !slices.Contains(s.guards[g], t) })
}

// Heeds returns the facts about the gap on which a guard may depend.
func (s *Sets) Heeds(g Guard) (facts GapFacts) {
	for _, t := range s.guards[g] {
		switch t.Predicate {
		case AtBreak:
			facts |= Broke
		case Adjacent:
			facts |= Spaced
		case Never:
			facts |= s.asked | Broke
		case AtEnd, WholeWord:
		default:
			facts |= s.machineHeeds(t.Predicate)
		}
	}
	return facts
}

// machineHeeds returns the facts that a predicate's machine may ask for before its first token.
func (s *Sets) machineHeeds(machine int32) GapFacts {
	facts, ok := s.heeded[machine]
	if ok || s.asked == 0 && len(s.net.Layout.Fallbacks) == 0 {
		return facts
	}
	s.heeded[machine] = s.asked // the answer for a predicate that starts with itself
	f := s.First(s.Entrance(machine))
	for _, g := range f.Empty {
		facts |= s.Heeds(g)
	}
	for _, e := range f.Entries {
		facts |= s.Heeds(e.Guard)
	}
	if s.net.Layout.FallsBackAtBreak(f.Tokens) {
		facts |= Broke
	}
	s.heeded[machine] = facts
	return facts
}
