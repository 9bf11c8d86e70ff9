package parser

import (
	"slices"
	"strings"

	"gzl/internal/table"
	"gzl/parser/internal/store"
)

// An inquiry tests sets against one token. Where it needs a predicate's value
// or a decision it takes the next known answer, or notes the question.
type inquiry struct {
	*engine
	place   placeKey
	token   TokenID
	gap     gap
	answers []int32
	known   []test // negate holds the predicate's failure
	asked   *question
	folding int
}

func (q *inquiry) answer(ask func() *question) int32 {
	if len(q.answers) > 0 && q.asked == nil {
		answer := q.answers[0]
		q.answers = q.answers[1:]
		return answer
	}
	if q.asked == nil {
		q.asked = ask()
	}
	return 0
}

func (q *inquiry) passes(g guard) bool {
	for _, t := range q.guards[g] {
		if q.holds(t.predicate) == t.negate {
			return false
		}
	}
	return true
}

func (q *inquiry) holds(predicate int32) bool {
	if predicate == atBreak {
		return q.gap.broke
	}
	for _, t := range q.known {
		if t.predicate == predicate {
			return !t.negate
		}
	}
	holds, settled := q.settles(predicate)
	if !settled {
		holds = q.answer(func() *question { return &question{predicate: predicate, actions: make([]uint32, 2)} }) != 0
	}
	q.known = append(q.known, test{predicate, !holds})
	return holds
}

// maxFolding bounds predicates within predicates that are settled from the token alone.
const maxFolding = 8

// settles works out a predicate from the token alone, where that is enough, so that it costs nothing at run time.
func (q *inquiry) settles(predicate int32) (holds, settled bool) {
	switch {
	case predicate == atEnd && q.token == table.EOF:
		return true, true
	case q.token >= q.stop || q.folding >= maxFolding:
		return false, false
	case predicate == atEnd:
		return false, q.tables.Tokens[q.token].Text != ""
	}
	q.folding++
	defer func() { q.folding-- }()
	start := q.entrance(predicate)
	if q.finishes(q.first(start)) {
		return true, true
	}
	alike := q.startingAlike(predicate)
	if slices.ContainsFunc(alike, func(t TokenID) bool { return q.readsTwoWays(t) || t != q.token && q.mayMatch(t) }) {
		return false, false
	}
	if !slices.Contains(alike, q.token) {
		return false, true
	}
	d := derivation{inquiry: q}
	left := d.head(start)
	return left != noStacks, left == noStacks || q.nodes[q.skipEmpty(left)].base
}

// startingAlike returns the first tokens of a predicate that could start where the token does.
func (q *inquiry) startingAlike(predicate int32) []TokenID {
	key := store.Pair(predicate, q.token)
	alike, ok := q.alike.Get(key)
	if !ok {
		// These only stand before the text that a predicate sees.
		open := q.token == table.EOF || slices.Contains(q.fallbacks, q.token)
		alike = slices.DeleteFunc(q.tokensOf(q.first(q.entrance(predicate)).entries).list(), func(t TokenID) bool {
			return !open && t != q.token && !q.lexer.CanStartAlike(t, q.token)
		})
		q.alike.Add(key, alike)
	}
	return alike
}

// readsTwoWays reports whether a word is written both where it may be the front
// of a longer one and where it may not. Then one lexer's verdict on it is not another's.
func (e *engine) readsTwoWays(t TokenID) bool {
	if e.twoWays == nil {
		written := [2]tokenSet{e.newTokenSet(), e.newTokenSet()}
		for _, s := range e.tables.States {
			for _, o := range s.Options {
				if o.Kind == table.Shift && e.tables.Tokens[o.Symbol].Word {
					written[bit(s.Scope == 0)].add(TokenID(o.Symbol))
				}
			}
		}
		for i := range written[0] {
			e.twoWays = append(e.twoWays, written[0][i]&written[1][i])
		}
	}
	return e.twoWays.has(t)
}

// mayMatch reports whether another token that starts alike could match where this one was found.
func (q *inquiry) mayMatch(other TokenID) bool {
	found, rival := &q.tables.Tokens[q.token], &q.tables.Tokens[other]
	switch {
	case len(found.Pattern) == 0:
		return true
	case rival.Text == "" || rival.Fold || found.Fold || q.lexer.Beats(q.token, other):
		return true
	}
	// A candidate literal that matched would have won, unless it was the shorter.
	lost := q.gap.wide() && q.follow(q.place).tokens.has(other)
	if found.Text == "" {
		whole := rival.Word && slices.Equal(found.Pattern, q.tables.Word)
		return !whole || !lost && !slices.Contains(found.Reserved, other)
	}
	if strings.HasPrefix(rival.Text, found.Text) {
		return !lost
	}
	rest, shorter := strings.CutPrefix(found.Text, rival.Text)
	return shorter && !q.lexer.Forbids(other, rest)
}

// starts reports whether an item reads the token without returning.
func (q *inquiry) starts(f *firstSet) bool {
	for i := range f.entries {
		if en := &f.entries[i]; en.tokens.has(q.token) && q.passes(en.guard) {
			return true
		}
	}
	return false
}

func (q *inquiry) finishes(f *firstSet) bool { return slices.ContainsFunc(f.empty, q.passes) }

// admits reports whether a stack reads the token after the gap.
func (q *inquiry) admits(f *followSet) bool {
	return slices.ContainsFunc(f.entries, func(en entry) bool {
		return en.tokens.has(q.token) && q.allows(en.scope, q.gap) && q.passes(en.guard)
	})
}
