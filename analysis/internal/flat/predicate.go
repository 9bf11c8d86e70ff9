package flat

import (
	"slices"
	"strings"

	"gzl/analysis/grammar"
	"gzl/analysis/graph"
	"gzl/analysis/internal/pattern"
	"gzl/analysis/internal/tokenset"
)

// A predicate reads the text with its own candidates, so it says something about
// the parser's next token only as far as the two must agree on that text.

// How much of a "!" predicate's term is unfolded. Real ones name a few keywords
// or pairs of tokens; of a longer one, the rest is taken to hold.
const (
	refusalDepth = 4
	refusalSteps = 4000
)

func (n *Net) newCondition() *condition {
	n.conditions++
	return &condition{id: n.conditions, allow: slices.Clone(n.all)}
}

func (n *Net) newPredicate(key predicateKey) *condition {
	if n.spelling == nil {
		n.spelling = newSpelling(n.Graph.Grammar)
	}
	c := n.newCondition()
	switch {
	case key.op == grammar.AtBreak && key.negate:
		c.broken = Unbroken
	case key.op == grammar.AtBreak:
		c.broken = Broken
	case key.op == grammar.AtEnd && key.negate:
		c.allow.Remove(grammar.EOF)
	case key.op == grammar.AtEnd:
		c.allow = slices.Clone(n.spelling.textless)
		c.allow.Add(grammar.EOF)
		c.allow.Add(grammar.EOL)
	case key.negate:
		steps := refusalSteps
		n.refuse(c, []StackID{n.Push(key.term, Bottom)}, refusalDepth, &steps)
	case !n.States[key.term].Empty && !n.States[key.term].First.Meets(n.spelling.textless):
		c.allow = n.spelling.readAlike(n.States[key.term].First)
	}
	c.key = key
	return c
}

// refuse makes c reject the runs of tokens that surely finish one of the stacks.
func (n *Net) refuse(c *condition, stacks []StackID, depth int, steps *int) {
	candidates := tokenset.New(n.Graph.Grammar)
	after, afterUnbroken := map[grammar.TokenID][]StackID{}, map[grammar.TokenID][]StackID{}
	for _, stack := range stacks {
		candidates.AddAll(n.stacks[stack].First)
		n.sureShifts(stack, after, afterUnbroken, steps)
	}
	finishes := func(stacks []StackID) bool {
		return slices.ContainsFunc(stacks, func(id StackID) bool { return n.stacks[id].SurelyEmpty })
	}
	c.then, c.unbroken = map[grammar.TokenID]*condition{}, tokenset.New(n.Graph.Grammar)
	for token := range candidates.All() {
		sure := !n.spelling.textless.Has(token)
		for rival := range candidates.All() {
			sure = sure && (rival == token || finishes(after[rival]) || !n.spelling.canBeat(rival, token))
		}
		switch {
		case !sure:
		case finishes(after[token]):
			c.allow.Remove(token)
		case finishes(afterUnbroken[token]):
			c.unbroken.Add(token)
		case depth > 1 && len(after[token]) > 0:
			c.then[token] = n.newCondition()
			n.refuse(c.then[token], after[token], depth-1, steps)
		}
	}
}

// sureShifts collects the stacks that each token leads to with no predicate on
// the way, and apart from them those behind a !$break, unless unbroken is nil.
func (n *Net) sureShifts(id StackID, after, unbroken map[grammar.TokenID][]StackID, steps *int) {
	if *steps--; id == Bottom || *steps < 0 {
		return
	}
	state, below := n.States[n.stacks[id].Top], n.stacks[id].Below
	for _, m := range state.Moves {
		switch {
		case m.Kind == graph.Shift:
			after[m.Token] = append(after[m.Token], n.Push(m.To, below))
		case m.Kind == graph.Call:
			n.sureShifts(n.Enter(m, below, Exact), after, unbroken, steps)
		case m.Term.Op == grammar.AtBreak && m.Term.Negate && unbroken != nil:
			n.sureShifts(n.Push(m.To, below), unbroken, nil, steps)
		}
	}
	if state.Ends {
		n.sureShifts(below, after, unbroken, steps)
	}
}

// spelling compares the texts of tokens.
type spelling struct {
	g        *grammar.Grammar
	patterns []*pattern.Pattern // of regex tokens
	textless tokenset.Set       // can be empty, so that a predicate looks past them
}

func newSpelling(g *grammar.Grammar) *spelling {
	s := &spelling{g: g, patterns: make([]*pattern.Pattern, len(g.Tokens)), textless: tokenset.New(g)}
	for id, t := range g.Tokens {
		empty := t.Kind == grammar.Inserted || t.ID == grammar.Indent || t.ID == grammar.Dedent ||
			t.Kind == grammar.Literal && t.Text == ""
		if t.Kind == grammar.Regex {
			s.patterns[id] = pattern.Of(t)
			empty = s.patterns[id].Matches("")
		}
		if empty {
			s.textless.Add(t.ID)
		}
	}
	return s
}

// readAlike returns the tokens that the parser might find where a predicate finds one of these.
func (s *spelling) readAlike(tokens tokenset.Set) tokenset.Set {
	alike := slices.Clone(s.textless)
	for a := range tokens.All() {
		for _, b := range s.g.Tokens {
			if !alike.Has(b.ID) && s.overlap(a, b.ID) {
				alike.Add(b.ID)
			}
		}
	}
	return alike
}

// canBeat reports whether rival might be chosen where token matches.
func (s *spelling) canBeat(rival, token grammar.TokenID) bool {
	r, t := s.g.Tokens[rival], s.g.Tokens[token]
	if r.Kind == grammar.Literal && t.Kind == grammar.Literal && len(r.Text) < len(t.Text) && len(r.Beats) == 0 {
		return false
	}
	return s.textless.Has(rival) || s.overlap(rival, token)
}

// overlap reports whether two tokens might both match at one place.
func (s *spelling) overlap(a, b grammar.TokenID) bool {
	a, b = min(a, b), max(a, b)
	if a == grammar.EOF {
		return b <= grammar.EOL
	}
	if s.g.Tokens[a].Kind == grammar.Regex {
		a, b = b, a
	}
	first, second := s.g.Tokens[a], s.g.Tokens[b]
	switch {
	case a == b, first.Kind == grammar.Regex, second.Kind == grammar.Regex && first.Fold:
		return true
	case a == grammar.EOL:
		return s.canStart(second, "\n", false) || s.canStart(second, "\r\n", false)
	}
	return s.canStart(second, first.Text, first.Fold)
}

// canStart reports whether t might match at a place where text stands.
func (s *spelling) canStart(t *grammar.Token, text string, fold bool) bool {
	if p := s.patterns[t.ID]; p != nil {
		return p.Run(pattern.Start, text) != pattern.Dead || p.MatchesPrefix(text)
	}
	a, b := []rune(t.Text), []rune(text)
	a, b = a[:min(len(a), len(b))], b[:min(len(a), len(b))]
	return slices.Equal(a, b) || (fold || t.Fold) && strings.EqualFold(string(a), string(b))
}
