package oracle

import (
	"math/bits"
	"strconv"
	"strings"

	"gzl/internal/analysis/grammar"
)

// MaxTokens is the longest text that Parse takes: offsets are the bits of a word.
const MaxTokens = 63

// Counts of parses.
const (
	Many     = 1 << 20  // or more
	Infinite = Many + 1 // a rule derives itself, or a loop goes round an empty rule
)

// A Forest holds every parse of one run of tokens, with every predicate taken to hold.
type Forest struct {
	*Oracle
	tokens []grammar.TokenID
	ends   []uint64 // by offset and point: the offsets at which the node can then end
	counts map[item]int
}

// An item is the rest of a node, from a point, over a stretch of tokens.
type item struct {
	at       *point
	from, to int
}

// Parse finds the parses of at most MaxTokens tokens.
func (o *Oracle) Parse(tokens []grammar.TokenID) *Forest {
	f := &Forest{Oracle: o, tokens: tokens, ends: make([]uint64, (len(tokens)+1)*len(o.points))}
	for offset := len(tokens); offset >= 0; offset-- {
		for grew := true; grew; {
			grew = false
			for i := len(o.points) - 1; i >= 0; i-- {
				if ends := f.findEnds(o.points[i], offset); ends != f.endsOf(o.points[i], offset) {
					f.ends[offset*len(o.points)+i], grew = ends, true
				}
			}
		}
	}
	return f
}

// Tokens splits a text into the literals of one character that spell it.
func (o *Oracle) Tokens(text string) []grammar.TokenID {
	var tokens []grammar.TokenID
	for _, r := range text {
		id := grammar.NoToken
		for _, t := range o.grammar.Tokens {
			if t.Text == string(r) {
				id = t.ID
			}
		}
		tokens = append(tokens, id)
	}
	return tokens
}

func (f *Forest) endsOf(p *point, offset int) uint64 { return f.ends[offset*len(f.points)+p.id] }

// childEnds returns the offsets at which an occurrence can end.
func (f *Forest) childEnds(term *grammar.Expr, offset int) uint64 {
	switch {
	case term.Op == grammar.RuleRef:
		return f.endsOf(f.starts[term.Rule], offset)
	case offset < len(f.tokens) && f.tokens[offset] == term.Token:
		return 2 << offset
	default:
		return 0
	}
}

func (f *Forest) findEnds(p *point, offset int) (ends uint64) {
	for _, m := range p.moves {
		if m.to == nil {
			ends |= 1 << offset
			continue
		}
		for mids := f.childEnds(m.to.term, offset); mids != 0; mids &= mids - 1 {
			ends |= f.endsOf(m.to, bits.TrailingZeros64(mids))
		}
	}
	return ends
}

func (f *Forest) holds(it item) bool { return f.endsOf(it.at, it.from)&(1<<it.to) != 0 }

func (f *Forest) whole() item { return item{f.starts[f.grammar.Start], 0, len(f.tokens)} }

// splits calls visit for each first move of an item that leads to a parse, with the
// items of that child and of what follows it. A token and the end have no item.
func (f *Forest) splits(it item, visit func(m *move, child, rest item)) {
	for _, m := range it.at.moves {
		if m.to == nil {
			if it.from == it.to {
				visit(m, item{}, item{})
			}
			continue
		}
		for mids := f.childEnds(m.to.term, it.from); mids != 0; mids &= mids - 1 {
			child, rest := item{}, item{m.to, bits.TrailingZeros64(mids), it.to}
			if m.to.term.Op == grammar.RuleRef {
				child = item{f.starts[m.to.term.Rule], it.from, rest.from}
			}
			if f.holds(rest) {
				visit(m, child, rest)
			}
		}
	}
}

// Count returns the number of parses, or Many, or Infinite.
func (f *Forest) Count() int {
	if !f.holds(f.whole()) {
		return 0
	}
	if f.counts == nil {
		f.counts = map[item]int{{}: 1}
	}
	return f.count(f.whole())
}

func (f *Forest) count(it item) int {
	total, known := f.counts[it]
	if known {
		return total
	}
	f.counts[it] = Infinite // if it is met again within itself
	f.splits(it, func(_ *move, child, rest item) {
		if a, b := f.count(child), f.count(rest); max(a, b, total) == Infinite {
			total = Infinite
		} else {
			total = min(total+a*b, Many)
		}
	})
	f.counts[it] = total
	return total
}

// A Tree is one parse of a rule, or the rest of one: a move, its child if that is a node, and what follows.
type Tree struct {
	from  *point
	move  *move
	child *Tree
	rest  *Tree // nil after the last move
}

// Trees returns every parse. There must be fewer than Many.
func (f *Forest) Trees() []*Tree { return f.trees(f.whole()) }

func (f *Forest) trees(it item) (all []*Tree) {
	if it.at == nil {
		return []*Tree{nil}
	}
	f.splits(it, func(m *move, child, rest item) {
		rests := f.trees(rest)
		for _, c := range f.trees(child) {
			for _, r := range rests {
				all = append(all, &Tree{it.at, m, c, r})
			}
		}
	})
	return all
}

// Format writes a tree of literals as an S-expression; with slots, each written slot stands before its child.
func (o *Oracle) Format(t *Tree, slots bool) string {
	parts := []string{o.grammar.Rules[t.from.rule].Name}
	for ; t.move.to != nil; t = t.rest {
		term, text := t.move.to.term, ""
		if slots && term.Named {
			text = term.Slot + "="
		}
		if t.child != nil {
			parts = append(parts, text+o.Format(t.child, slots))
		} else {
			parts = append(parts, text+strconv.Quote(o.grammar.Tokens[term.Token].Text))
		}
	}
	if t.move.label != "" {
		parts[0] = t.move.label
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// Texts returns every text over an alphabet up to a length, shortest first.
func Texts(alphabet string, length int) []string {
	texts := []string{""}
	for i := 0; len(texts[i]) < length; i++ {
		for _, r := range alphabet {
			texts = append(texts, texts[i]+string(r))
		}
	}
	return texts
}

// Viable reports whether some text of the language begins with these tokens.
func (o *Oracle) Viable(tokens []grammar.TokenID) bool {
	f := o.Parse(tokens)
	seen := map[item]bool{}
	var begins func(it item) bool
	begins = func(it item) bool {
		if it.from == it.to || seen[it] {
			return it.from == it.to
		}
		seen[it] = true
		for _, m := range it.at.moves {
			if m.to == nil {
				continue
			}
			if term := m.to.term; term.Op == grammar.RuleRef && begins(item{f.starts[term.Rule], it.from, it.to}) {
				return true
			}
			for mids := f.childEnds(m.to.term, it.from); mids != 0; mids &= mids - 1 {
				if begins(item{m.to, bits.TrailingZeros64(mids), it.to}) {
					return true
				}
			}
		}
		return false
	}
	return begins(f.whole())
}
