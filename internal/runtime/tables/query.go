package tables

import (
	"slices"
	"strings"

	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A query tests sets against one token at a place. Where it needs a predicate's
// value or a decision, it takes the next known answer or notes the question.
type query struct {
	filler  *filler
	ahead   *lookahead
	place   *Place
	token   table.TokenID
	answers []int32
	known   []predict.Test // the tests that have passed
	asked   *Question
	folding int // how many predicates are being settled from the token
}

// answer returns the next known answer. If there is none it notes the question, and the action being built is void.
func (q *query) answer(ask func() *Question) int32 {
	if q.asked != nil {
		return 0
	}
	if len(q.answers) == 0 {
		q.asked = ask()
		return 0
	}
	answer := q.answers[0]
	q.answers = q.answers[1:]
	return answer
}

func (q *query) passes(g predict.Guard) bool {
	for _, t := range q.filler.sets.Tests(g) {
		if q.holds(t.Predicate) == t.Negate {
			return false
		}
	}
	return true
}

func (q *query) holds(predicate int32) bool {
	switch predicate {
	case predict.AtBreak:
		return q.place.Gap.Broke()
	case predict.Adjacent:
		return q.place.Gap.Facts&predict.Spaced == 0
	case predict.Never:
		return false
	}
	for _, t := range q.known {
		if t.Predicate == predicate {
			return !t.Negate
		}
	}
	holds, settled := q.settle(predicate)
	if !settled {
		holds = q.answer(func() *Question { return &Question{Predicate: predicate} }) != 0
	}
	q.known = append(q.known, predict.Test{Predicate: predicate, Negate: !holds})
	return holds
}

// maxFolding bounds predicates within predicates that are settled from the token alone.
const maxFolding = 8

// settle works out a predicate from the token alone, where that is enough, so that it costs nothing at run time.
func (q *query) settle(predicate int32) (holds, settled bool) {
	net, sets := q.filler.Net, q.filler.sets
	switch {
	case predicate == predict.AtEnd && q.token == table.EOF:
		return true, true
	case predicate == predict.WholeWord:
		return true, !net.ReadsTwoWays(q.token)
	case q.token >= net.Stop || q.folding >= maxFolding:
		return false, false
	case predicate == predict.AtEnd:
		return false, net.Tokens[q.token].Text != ""
	}
	q.folding++
	defer func() { q.folding-- }()
	start := sets.Entrance(predicate)
	if q.finishes(sets.First(start)) {
		return true, true
	}
	alike := q.startingAlike(predicate)
	if slices.ContainsFunc(alike, func(t table.TokenID) bool { return net.ReadsTwoWays(t) || t != q.token && q.mayMatch(t) }) {
		return false, false
	}
	if !slices.Contains(alike, q.token) {
		return false, true
	}
	// The predicate does not know that the token stands, or where it ends, unless the text alone says so.
	if !net.HasText(q.token) && q.token != table.EOF && !net.Layout.Imposed(q.token) {
		return false, false
	}
	d := derivation{query: q}
	left := d.head(start)
	if left == predict.NoStacks {
		return false, len(alike) == 1 && !net.Layout.MayFallBack(sets.First(start).Tokens)
	}
	return true, q.ahead.stacks.Node(q.ahead.stacks.SkipEmpty(left)).Base
}

// startingAlike returns the tokens that a predicate tries first and that could start where the token does.
func (q *query) startingAlike(predicate int32) []table.TokenID {
	f, net := q.filler, q.filler.Net
	key := store.Pair(predicate, q.token)
	if alike, ok := f.alike.Get(key); ok {
		return alike
	}
	alike := slices.DeleteFunc(net.WithCompetitors(f.sets.First(f.sets.Entrance(predicate)).Tokens).List(), func(t table.TokenID) bool {
		switch {
		case t == q.token:
			return false
		case net.Layout.Imposed(q.token) || net.Layout.Imposed(t):
			return true
		case !net.HasText(q.token) || !net.HasText(t):
			return false
		}
		return !f.Lexer.CanStartAlike(t, q.token)
	})
	return f.alike.Add(key, alike)
}

// mayMatch reports whether another token that starts alike could match where this one was found.
func (q *query) mayMatch(other table.TokenID) bool {
	f, net := q.filler, q.filler.Net
	found, rival := &net.Tokens[q.token], &net.Tokens[other]
	if !net.HasText(q.token) || rival.Text == "" || rival.Fold || found.Fold || found.Recall != nil || f.isOutranked(other) {
		return true
	}
	// A candidate literal that matched would have won, unless it was the shorter.
	lost := q.place.Gap.allowsAll() && q.place.Follow.Tokens.Has(other)
	if found.Text == "" {
		whole := rival.Word && !net.ReadsBare(other) && !found.Lazy && len(found.NotBefore) == 0 && slices.Equal(found.Pattern, net.Grammar.Word)
		return !whole || !lost && !slices.Contains(found.Reserved, other)
	}
	if strings.HasPrefix(rival.Text, found.Text) {
		return !lost || rival.Text == found.Text
	}
	rest, shorter := strings.CutPrefix(found.Text, rival.Text)
	return shorter && !f.Lexer.Forbids(other, rest)
}

// isOutranked reports whether the grammar lets some token win over this one.
func (f *filler) isOutranked(token table.TokenID) bool {
	if f.outranked == nil {
		f.outranked = f.sets.NewTokenSet()
		for i := range f.Net.Tokens {
			for _, loser := range slices.Concat(f.Net.Tokens[i].Beats, f.Net.Tokens[i].Ties) {
				f.outranked.Add(loser)
			}
		}
	}
	return f.outranked.Has(token)
}

// starts reports whether an item reads the token without returning.
func (q *query) starts(first *predict.First, gap predict.GapRule) bool {
	return gap != predict.GapRefused && q.reads(first.Entries, q.token, gap)
}

func (q *query) finishes(first *predict.First) bool {
	return slices.ContainsFunc(first.Empty, q.passes)
}

func (q *query) allowsGap(scope table.ScopeID) bool {
	return q.filler.Net.Allows(scope, q.place.Gap.Trivia)
}

// admits reports whether a stack reads the token after the gap.
func (q *query) admits(follow *predict.Follow) bool {
	return q.reads(follow.Entries, q.token, predict.ByScope)
}

func (q *query) reads(entries []predict.Entry, token table.TokenID, gap predict.GapRule) bool {
	for i := range entries {
		if e := &entries[i]; e.Tokens.Has(token) && (gap == predict.GapAllowed || q.allowsGap(e.Scope)) && q.passes(e.Guard) {
			return true
		}
	}
	return false
}
