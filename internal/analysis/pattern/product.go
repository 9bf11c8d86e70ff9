package pattern

import (
	"slices"
	"unicode/utf8"
)

// MaxJoined is the most patterns that a Product runs: two tokens and their reserved words.
const MaxJoined = 3

// MaxStates bounds an automaton that is explored in full. The largest tokens of
// real languages need under a hundred states, and a list of 700 keywords about 3,000.
const MaxStates = 20_000

// maxMidways keeps a search within a search from taking MaxStates squared. Real tokens have a handful.
const maxMidways = 100

// A Tuple holds a state of each pattern in a Product.
type Tuple [MaxJoined]State

// Origin is the Tuple before any text.
var Origin = Tuple{Start, Start, Start}

// A Product runs patterns side by side on one text.
type Product struct {
	patterns []*Pattern
	needed   int
	alphabet []rune
}

// Join returns a Product that follows a text for as long as the first needed patterns can still match.
func Join(needed int, patterns ...*Pattern) *Product {
	return &Product{patterns: patterns, needed: needed, alphabet: Alphabet(patterns...)}
}

func (p *Product) step(from Tuple, r rune) (to Tuple, alive bool) {
	for i, pattern := range p.patterns {
		to[i] = pattern.Step(from[i], r)
		if to[i] == Dead && i < p.needed {
			return to, false
		}
	}
	return to, true
}

// CanBeginAlike reports whether two patterns can both go on after the same first rune.
// It is far cheaper than a Product, and true if in doubt.
func CanBeginAlike(a, b *Pattern) bool {
	x, y := a.firstRunes(), b.firstRunes()
	return x[0]&y[0] != 0 || x[1]&y[1] != 0 || x[2]&y[2] != 0
}

// CanMatchAlike is CanBeginAlike for a whole text that is not empty.
func CanMatchAlike(a, b *Pattern) bool {
	n := min(len(a.prefix), len(b.prefix))
	return a.prefix[:n] == b.prefix[:n] && CanBeginAlike(a, b)
}

// firstRunes has a bit for each ASCII character that a text can begin with, and one for all other runes.
func (p *Pattern) firstRunes() *[3]uint64 {
	if p.first == nil {
		p.first = new([3]uint64)
		note := func(r rune) {
			if bit := min(r, utf8.RuneSelf); p.Step(Start, r) != Dead {
				p.first[bit/64] |= 1 << (bit % 64)
			}
		}
		for r := range rune(utf8.RuneSelf + 1) {
			note(r)
		}
		for _, r := range p.classes.starts {
			note(r)
		}
	}
	return p.first
}

// Search returns the shortest text, not empty, that leads to a goal, and the most
// readable of that length. It gives up after MaxStates tuples.
func (p *Product) Search(from Tuple, goal func(Tuple) bool) (string, bool) {
	type node struct {
		at     Tuple
		parent int
		last   rune
	}
	nodes := []node{{at: from}}
	seen := map[Tuple]bool{}
	for i := 0; i < len(nodes) && len(nodes) <= MaxStates; i++ {
		for _, r := range p.alphabet {
			to, alive := p.step(nodes[i].at, r)
			if !alive || seen[to] {
				continue
			}
			if goal(to) {
				text := []rune{r}
				for j := i; j > 0; j = nodes[j].parent {
					text = append(text, nodes[j].last)
				}
				slices.Reverse(text)
				return string(text), true
			}
			seen[to] = true
			nodes = append(nodes, node{to, i, r})
		}
	}
	return "", false
}

// SearchPast returns a text in two parts, neither empty: the head leads to a
// midway tuple, and the tail on to a goal. It tries at most maxMidways heads.
func (p *Product) SearchPast(midway, goal func(Tuple) bool) (head, tail string, ok bool) {
	tried := 0
	head, _ = p.Search(Origin, func(at Tuple) bool {
		if midway(at) {
			tried++
			tail, ok = p.Search(at, goal)
		}
		return ok || tried == maxMidways
	})
	return head, tail, ok
}

// Explore builds the whole automaton. Unless that takes more than MaxStates states, it
// also returns a test for the endless ones: those from which no text stops the pattern.
func (p *Pattern) Explore() (endless func(State) bool, ok bool) {
	runes := Alphabet(p)
	sources := map[State][]State{}
	for s := Start; int(s) < len(p.states); s++ {
		if len(p.states) > MaxStates {
			return nil, false
		}
		for _, r := range runes {
			to := p.Step(s, r)
			sources[to] = append(sources[to], s)
		}
	}
	stops := make([]bool, len(p.states))
	stops[Dead] = true
	for queue := []State{Dead}; len(queue) > 0; queue = queue[1:] {
		for _, s := range sources[queue[0]] {
			if !stops[s] {
				stops[s] = true
				queue = append(queue, s)
			}
		}
	}
	return func(s State) bool { return !stops[s] }, true
}
