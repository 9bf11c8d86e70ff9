package flat

import (
	"regexp/syntax"
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/table"
)

// Brackets knows the tokens that every rule keeps balanced. Two parses that both
// open one close it at the same token, whatever each makes of the text between.
type Brackets struct {
	net     *Net
	kinds   []bracket // by token
	heights [][]int   // by kind, then state: how many are open in the call
	closes  map[Move][]Move

	outlines map[StateID]*outline
	steps    int
}

type bracket struct{ kind, change int }

// Brackets finds which of the usual pairs of brackets the grammar keeps balanced. It returns nil if none.
func (n *Net) Brackets() *Brackets {
	tokens := n.Graph.Grammar.Tokens
	b := &Brackets{net: n, kinds: make([]bracket, len(tokens)), closes: map[Move][]Move{}, outlines: map[StateID]*outline{}}
	for _, pair := range []string{"()", "[]", "{}"} {
		changes := map[grammar.TokenID]int{}
		for _, t := range tokens {
			if change := strings.Count(t.Text, pair[:1]) - strings.Count(t.Text, pair[1:]); change != 0 && b.kinds[t.ID].change == 0 {
				changes[t.ID] = min(max(change, -1), 1)
			}
		}
		// "{{" may be an escape, and "${" an opening: try all such tokens, then the plain ones alone.
		if !b.accept(changes) {
			for t := range changes {
				if !strings.HasSuffix(tokens[t].Text, pair[:1]) && tokens[t].Text != pair[1:] || strings.HasPrefix(tokens[t].Text, pair[:1]+pair[:1]) {
					delete(changes, t)
				}
			}
			b.accept(changes)
		}
	}
	b.accept(angles(tokens))
	if n.all.Has(grammar.Dedent) {
		blocks := map[grammar.TokenID]int{grammar.Indent: 1, grammar.Dedent: -1}
		for _, t := range tokens {
			if (t.Layout == table.Align || t.Layout == table.Prefix) && b.kinds[t.ID].change == 0 {
				blocks[t.ID] = 1
			}
		}
		b.accept(blocks)
	}
	if len(b.heights) == 0 {
		return nil
	}
	return b
}

// angles returns the named tokens for "<" and ">". A grammar that also compares
// with those signs gives the ones that come in pairs tokens of their own.
func angles(tokens []*grammar.Token) map[grammar.TokenID]int {
	signs := map[string]int{"<": 1, ">": -1}
	changes := map[grammar.TokenID]int{}
	for _, t := range tokens {
		if t.Name != "" && t.Regex != nil && t.Regex.Op == syntax.OpLiteral && signs[string(t.Regex.Rune)] != 0 {
			changes[t.ID] = signs[string(t.Regex.Rune)]
		}
	}
	return changes
}

// accept adds a kind of bracket, if every path through every rule closes what it opens.
func (b *Brackets) accept(changes map[grammar.TokenID]int) bool {
	if len(changes) == 0 {
		return false
	}
	heights, seen := make([]int, len(b.net.States)), make([]bool, len(b.net.States))
	var work []StateID
	reach := func(id StateID, height int) bool {
		if !seen[id] {
			seen[id], heights[id], work = true, height, append(work, id)
		}
		return heights[id] == height && height >= 0 && (height == 0 || !b.net.States[id].Ends)
	}
	for reach(b.net.Of(b.net.Graph.Start), 0); len(work) > 0; work = work[1:] {
		for _, m := range b.net.States[work[0]].Moves {
			height := heights[work[0]]
			if m.Kind == graph.Shift {
				height += changes[m.Token]
			}
			if !reach(m.To, height) || m.Kind == graph.Call && !reach(m.Callee, 0) {
				return false
			}
		}
	}
	for t, change := range changes {
		b.kinds[t] = bracket{len(b.heights), change}
	}
	b.heights = append(b.heights, heights)
	return true
}

// Change returns 1 for a token that opens, -1 for one that closes, and otherwise 0.
func (b *Brackets) Change(token grammar.TokenID) int { return b.kinds[token].change }

// Balanced reports whether a state is one of the grammar's own, with no bracket open.
func (b *Brackets) Balanced(id StateID) bool {
	return !slices.ContainsFunc(b.heights, func(heights []int) bool { return int(id) >= len(heights) || heights[id] > 0 })
}

// Closes returns the Shifts that can close the bracket that a Shift opens.
func (b *Brackets) Closes(open Move) []Move {
	closes, known := b.closes[open]
	if known {
		return closes
	}
	heights := b.heights[b.kinds[open.Token].kind]
	seen, found := map[StateID]bool{open.To: true}, map[Move]bool{}
	for work := []StateID{open.To}; len(work) > 0; work = work[1:] {
		for _, m := range b.net.States[work[0]].Moves {
			if heights[m.To] >= heights[open.To] {
				if !seen[m.To] {
					seen[m.To], work = true, append(work, m.To)
				}
			} else if !found[m] {
				found[m], closes = true, append(closes, m)
			}
		}
	}
	b.closes[open] = closes
	return closes
}
