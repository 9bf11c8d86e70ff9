package grammar

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// MaxOrdered is how many levels, and how many tokens in @prefer or in @tie, a grammar may have.
// Their orders are stored pair by pair; C has 15 levels.
const MaxOrdered = 500

// An order is a strict partial order, kept transitive: each element maps to all those below it.
type order[ID ~int32] map[ID]map[ID]bool

// put ranks high above low, and reports why not if that cannot be.
func (o order[ID]) put(r *resolver, high, low ID, highName, lowName syntax.Token) {
	for _, id := range []ID{high, low} {
		if o[id] == nil && len(o) >= MaxOrdered {
			r.report(diag.Limit, lowName.Span, "more than %d levels or tokens are ranked", MaxOrdered)
			return
		}
		if o[id] == nil {
			o[id] = map[ID]bool{}
		}
	}
	switch {
	case high == low:
		r.report(diag.Duplicate, lowName.Span, "%s cannot rank above itself", lowName.Span.Text())
	case o[low][high]:
		r.report(diag.Duplicate, lowName.Span, "%s already ranks above %s, so this makes a cycle", lowName.Span.Text(), highName.Span.Text())
	default:
		for id, below := range o {
			if !below[low] && (id == high || below[high]) {
				below[low] = true
				for lower := range o[low] {
					below[lower] = true
				}
			}
		}
	}
}

// below returns what ranks below id, in ascending order.
func (o order[ID]) below(id ID) []ID {
	var ids []ID
	for low := range o[id] {
		ids = append(ids, low)
	}
	slices.Sort(ids)
	return ids
}

var associativities = map[string]Associativity{"left": Left, "right": Right}

// defineLevels merges every @precedence into one partial order.
func (r *resolver) defineLevels() {
	ranks, said := order[LevelID]{}, map[*Level]syntax.Token{}
	for s := range only[*syntax.Precedence](r.statements) {
		for i, rung := range s.Levels {
			symbol := r.levels[rung.Name.Text]
			if symbol.Level == NoLevel {
				symbol.Level = LevelID(len(r.Levels))
				r.Levels = append(r.Levels, &Level{ID: symbol.Level, Name: symbol.Name, Span: symbol.Span})
			}
			level := r.Levels[symbol.Level]
			if first := said[level]; !first.Present() {
				level.Assoc, said[level] = associativities[rung.Assoc.Text], rung.Assoc
			} else if rung.Assoc.Present() && rung.Assoc.Text != first.Text {
				r.duplicate(rung.Assoc.Span, first.Span, "the level %s already associates to the %s", level.Name, first.Text)
			}
			if i > 0 {
				tighter := s.Levels[i-1].Name
				ranks.put(r, r.levels[tighter.Text].Level, level.ID, tighter, rung.Name)
			}
		}
	}
	for _, level := range r.Levels {
		level.Tighter = ranks.below(level.ID)
	}
}

// rankTokens merges every @prefer into one partial order, and every @tie into another.
func (r *resolver) rankTokens() {
	beats, ties := order[TokenID]{}, order[TokenID]{}
	for s := range only[*syntax.Prefer](r.statements) {
		r.rank(beats, s.Tokens)
	}
	for s := range only[*syntax.Tie](r.statements) {
		r.rank(ties, s.Tokens)
	}
	for _, t := range r.Tokens {
		t.Beats, t.Ties = beats.below(t.ID), ties.below(t.ID)
	}
}

func (r *resolver) rank(ranks order[TokenID], tokens []syntax.Token) {
	for i := 1; i < len(tokens); i++ {
		if high, low := r.operandToken(tokens[i-1]), r.operandToken(tokens[i]); high != NoToken && low != NoToken {
			ranks.put(r, high, low, tokens[i-1], tokens[i])
		}
	}
}
