package grammar

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/bitset"
)

// MaxOrdered is how many levels, and how many tokens in @prefer or in @tie, a grammar may have.
// Their orders are stored pair by pair. C has 15 levels, and an imported lexer may rank some hundred tokens.
const MaxOrdered = 1000

// An order is a strict partial order, kept transitive.
type order[ID ~int32] struct {
	ids   []ID
	index map[ID]int
	lower []bitset.Set[int] // for each of ids, the indexes of all those below it
}

func newOrder[ID ~int32]() *order[ID] { return &order[ID]{index: map[ID]int{}} }

// put ranks high above low, and reports why not if that cannot be.
func (o *order[ID]) put(r *resolver, high, low ID, highName, lowName syntax.Token) {
	for _, id := range []ID{high, low} {
		if _, known := o.index[id]; known {
			continue
		}
		if len(o.ids) == MaxOrdered {
			r.report(diag.Limit, lowName.Span, "more than %d levels or tokens are ranked", MaxOrdered)
			return
		}
		o.index[id] = len(o.ids)
		o.ids = append(o.ids, id)
		o.lower = append(o.lower, bitset.New[int](MaxOrdered))
	}
	upper, under := o.index[high], o.index[low]
	switch {
	case high == low:
		r.report(diag.Duplicate, lowName.Span, "%s cannot rank above itself", lowName.Span.Text())
	case o.lower[under].Has(upper):
		r.report(diag.Duplicate, lowName.Span, "%s already ranks above %s, so this makes a cycle", lowName.Span.Text(), highName.Span.Text())
	default:
		for i, lower := range o.lower {
			if !lower.Has(under) && (i == upper || lower.Has(upper)) {
				lower.Add(under)
				lower.AddAll(o.lower[under])
			}
		}
	}
}

// below returns what ranks below id, in ascending order.
func (o *order[ID]) below(id ID) []ID {
	at, ranked := o.index[id]
	if !ranked {
		return nil
	}
	var ids []ID
	for i := range o.lower[at].All() {
		ids = append(ids, o.ids[i])
	}
	slices.Sort(ids)
	return ids
}

var associativities = map[string]Associativity{"left": Left, "right": Right}

// defineLevels merges every @precedence into one partial order.
func (r *resolver) defineLevels() {
	ranks, said := newOrder[LevelID](), map[*Level]syntax.Token{}
	for s := range only[*syntax.Precedence](r.statements) {
		for i, rung := range s.Levels {
			symbol := r.names.levels[rung.Name.Text]
			if symbol.Level == NoLevel {
				symbol.Level = LevelID(len(r.Levels))
				r.Levels = append(r.Levels, &Level{ID: symbol.Level, Name: symbol.Name, Span: symbol.Span})
			}
			level := r.Levels[symbol.Level]
			if level.Rest.File == nil && s.Rest.Present() {
				level.Rest = s.Rest.Span
			}
			if first := said[level]; !first.Present() {
				level.Assoc, said[level] = associativities[rung.Assoc.Text], rung.Assoc
			} else if rung.Assoc.Present() && rung.Assoc.Text != first.Text {
				r.duplicate(rung.Assoc.Span, first.Span, "the level %s already associates to the %s", level.Name, first.Text)
			}
			if i > 0 {
				tighter := s.Levels[i-1].Name
				ranks.put(r, r.names.levels[tighter.Text].Level, level.ID, tighter, rung.Name)
			}
		}
	}
	for _, level := range r.Levels {
		level.Tighter = ranks.below(level.ID)
	}
}

// rankTokens merges every @prefer into one partial order, and every @tie into another.
func (r *resolver) rankTokens() {
	beats, ties := newOrder[TokenID](), newOrder[TokenID]()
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

func (r *resolver) rank(ranks *order[TokenID], tokens []syntax.Token) {
	for i := 1; i < len(tokens); i++ {
		if high, low := r.operandToken(tokens[i-1]), r.operandToken(tokens[i]); high != NoToken && low != NoToken {
			ranks.put(r, high, low, tokens[i-1], tokens[i])
		}
	}
}
