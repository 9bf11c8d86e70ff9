// Package lex finds tokens. One deterministic automaton, built as the input
// needs it, serves every set of candidates from a different start state.
package lex

import (
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"gzl/internal/table"
)

// A Program is a grammar's patterns laid end to end. It is immutable.
type Program struct {
	tokens  []table.Token
	classes []class
	insts   []inst
	entries []int32 // by pattern: the tokens, then their NotBefore, then the word

	// Bytes that no pattern tells apart form a group. Group 0 is all those beyond ASCII.
	groups  [256]uint8
	leaders asciiSet // one byte of each other group
	stride  uint32   // how many groups there are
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
	pattern int32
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

// NewProgram prepares the patterns of a valid grammar.
func NewProgram(g *table.Grammar) *Program {
	p := &Program{tokens: g.Tokens, classes: make([]class, len(g.Classes))}
	for i, ranges := range g.Classes {
		p.classes[i] = newClass(ranges)
	}
	size := len(g.Word)
	for i := range g.Tokens {
		size += len(g.Tokens[i].Pattern) + len(g.Tokens[i].NotBefore)
	}
	p.insts = make([]inst, 0, size)
	p.group()
	for i := range g.Tokens {
		p.add(g.Tokens[i].Pattern)
	}
	for i := range g.Tokens {
		p.add(g.Tokens[i].NotBefore)
	}
	p.add(g.Word)
	return p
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

func (p *Program) add(pattern table.Pattern) {
	base, id := int32(len(p.insts)), int32(len(p.entries))
	for _, in := range pattern {
		in.Next += base
		in.Alt += base
		var ascii asciiSet
		if in.Class >= 0 {
			ascii = p.classes[in.Class].ascii
		}
		p.insts = append(p.insts, inst{in, id, ascii})
	}
	if len(pattern) == 0 {
		base = table.None
	}
	p.entries = append(p.entries, base)
}

func (p *Program) notBefore(t table.TokenID) int32 { return int32(len(p.tokens)) + int32(t) }
func (p *Program) word() int32                     { return int32(2 * len(p.tokens)) }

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

func (c *class) has(r rune) bool {
	i, found := slices.BinarySearch(c.ranges, r)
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
