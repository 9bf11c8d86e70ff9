// Package lex finds tokens. One deterministic automaton, built as the input
// needs it, serves every set of candidates from a different start state.
package lex

import (
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"gzl/internal/runtime/network"
	"gzl/internal/table"
)

// A Program is a grammar's patterns laid end to end. It is immutable.
type Program struct {
	tokens  []table.Token
	classes []class
	insts   []inst
	entries []int32 // by pattern: its first instruction, or None. The tokens' own patterns come first.
	parts   []parts // by token
	word    pattern
	effects func(table.TokenID) bool // reports whether reading a token changes the scanner's state
	blocks  bool                     // so does passing a line break

	// Bytes that no pattern tells apart form a group. Group 0 is all those beyond ASCII.
	groups  [256]uint8
	leaders asciiSet // one byte of each other group
	stride  uint32   // how many groups there are
}

// A pattern is an index into Program.entries.
type pattern = int32

// parts are the patterns of a token besides its own. Each is None if the token lacks it.
type parts struct {
	notBefore                           pattern
	beforeGroup, group, afterGroup      pattern
	beforeRecall, afterRecall, toRecall pattern // toRecall is any text and then beforeRecall
}

// An asciiSet has a bit for each byte below 128.
type asciiSet struct{ low, high uint64 }

// only returns the set of r alone, which is empty beyond ASCII.
func only(r rune) asciiSet { return asciiSet{1 << uint(r), 1 << uint(r-64)} }

func (s asciiSet) and(t asciiSet) asciiSet { return asciiSet{s.low & t.low, s.high & t.high} }
func (s asciiSet) or(t asciiSet) asciiSet  { return asciiSet{s.low | t.low, s.high | t.high} }
func (s asciiSet) not() asciiSet           { return asciiSet{^s.low, ^s.high} }
func (s asciiSet) meets(t asciiSet) bool   { return s.low&t.low|s.high&t.high != 0 }

// side returns s if it meets t, and otherwise all that it does not hold.
func (s asciiSet) side(t asciiSet) asciiSet {
	if s.meets(t) {
		return s
	}
	return s.not()
}

func (s asciiSet) all(yield func(rune) bool) {
	for half, word := range [...]uint64{s.low, s.high} {
		for ; word != 0; word &= word - 1 {
			if !yield(rune(half*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

type inst struct {
	table.Inst
	pattern pattern
	ascii   asciiSet // that of its class, and empty if it has none
}

type class struct {
	ranges []rune
	ascii  asciiSet
	wide   coverage
}

// coverage says how much of what lies beyond ASCII a class holds.
type coverage uint8

const (
	noWide coverage = iota
	someWide
	allWide
)

// NewProgram prepares the patterns of a grammar's tokens.
func NewProgram(n *network.Network) *Program {
	p := newProgram(n.Grammar.Classes, n.Tokens)
	p.word = p.add(n.Grammar.Word)
	p.effects, p.blocks = n.Layout.Effects.Has, n.Layout.Blocks
	return p
}

// NewTextProgram prepares the patterns that selectors ask a token's text to match. Each stands as the token of its selector's number.
func NewTextProgram(g *table.Grammar) *Program {
	tokens := make([]table.Token, len(g.Selectors))
	for i, s := range g.Selectors {
		tokens[i].Pattern = s.Text
	}
	p := newProgram(g.Classes, tokens)
	p.word = table.None
	p.effects = func(table.TokenID) bool { return false }
	return p
}

func newProgram(classes [][]rune, tokens []table.Token) *Program {
	p := &Program{tokens: tokens, classes: make([]class, len(classes), len(classes)+1), parts: make([]parts, len(tokens))}
	for i, ranges := range classes {
		p.classes[i] = newClass(ranges)
	}
	p.classes = append(p.classes, newClass([]rune{0, unicode.MaxRune}))
	p.group()
	size := 0
	for i := range tokens {
		size += len(tokens[i].Pattern) + len(tokens[i].NotBefore)
	}
	p.insts = make([]inst, 0, size+16)
	for i := range tokens {
		p.add(tokens[i].Pattern)
	}
	for i := range tokens {
		p.parts[i] = p.addParts(&tokens[i])
	}
	return p
}

func (p *Program) addParts(t *table.Token) parts {
	made := parts{table.None, table.None, table.None, table.None, table.None, table.None, table.None}
	if len(t.NotBefore) > 0 {
		made.notBefore = p.add(t.NotBefore)
	}
	if c := t.Capture; c != nil {
		made.beforeGroup, made.group, made.afterGroup = p.addPart(c.Before), p.addPart(c.Group), p.addPart(c.After)
	}
	if r := t.Recall; r != nil {
		made.beforeRecall, made.afterRecall = p.addPart(r.Before), p.addPart(r.After)
		// A loop over any rune, whose way out is the first instruction of the pattern added next.
		made.toRecall = p.add(table.Pattern{{Class: table.Fork, Next: 2, Alt: 1}, {Class: int32(len(p.classes) - 1)}})
		p.addPart(r.Before)
	}
	return made
}

// addPart adds a pattern that matches the empty text if it has no instructions.
func (p *Program) addPart(part table.Pattern) pattern {
	if len(part) == 0 {
		part = table.Pattern{{Class: table.Match}}
	}
	return p.add(part)
}

// isDelimited reports whether a token repeats at its end some text from its start.
func isDelimited(t *table.Token) bool { return t.Capture != nil && t.Recall != nil }

// runsAlone reports whether a token cannot be matched together with others, since where it ends depends on more than the automaton knows.
func runsAlone(t *table.Token) bool {
	return t.Recall != nil && t.Capture == nil || t.Lazy && len(t.NotBefore) > 0 && !isDelimited(t)
}

// group divides the ASCII bytes by the classes that hold them. CR and LF stand alone.
func (p *Program) group() {
	p.stride = 1
	for r := range rune(utf8.RuneSelf) {
		if p.groups[r] != 0 {
			continue
		}
		alike := lineBreaksApart(r)
		for i := range p.classes {
			alike = alike.and(p.classes[i].ascii.side(only(r)))
		}
		for b := range alike.all {
			p.groups[b] = uint8(p.stride)
		}
		p.leaders, p.stride = p.leaders.or(only(r)), p.stride+1
	}
}

// lineBreaksApart returns the bytes that may act like r, given that trivia notes its line breaks.
func lineBreaksApart(r rune) asciiSet {
	if r == '\n' || r == '\r' {
		return only(r)
	}
	return only('\n').or(only('\r')).not()
}

func (p *Program) add(insts table.Pattern) pattern {
	base, id := int32(len(p.insts)), int32(len(p.entries))
	for _, in := range insts {
		in.Next += base
		in.Alt += base
		var ascii asciiSet
		if in.Class >= 0 {
			ascii = p.classes[in.Class].ascii
		}
		p.insts = append(p.insts, inst{in, id, ascii})
	}
	if len(insts) == 0 {
		base = table.None
	}
	p.entries = append(p.entries, base)
	return id
}

func newClass(ranges []rune) class {
	c := class{ranges: ranges}
	for i := 0; i < len(ranges); i += 2 {
		first, last := ranges[i], ranges[i+1]
		for r := max(first, 0); r <= min(last, utf8.RuneSelf-1); r++ {
			c.ascii = c.ascii.or(only(r))
		}
		if first <= utf8.RuneSelf && last >= unicode.MaxRune {
			c.wide = allWide
		} else if last >= utf8.RuneSelf {
			c.wide = someWide
		}
	}
	return c
}

func (c *class) has(r rune) bool { return inRanges(c.ranges, r) }

func inRanges(ranges []rune, r rune) bool {
	i, found := slices.BinarySearch(ranges, r)
	return found || i%2 == 1
}

func (c *class) meets(d *class) bool {
	if c.ascii.meets(d.ascii) {
		return true
	}
	if c.wide == noWide || d.wide == noWide {
		return false
	}
	for a, b := c.ranges, d.ranges; len(a) > 0 && len(b) > 0; {
		switch {
		case a[1] < b[0]:
			a = a[2:]
		case b[1] < a[0]:
			b = b[2:]
		default:
			return true
		}
	}
	return false
}
