// Package lex finds tokens. One deterministic automaton, built as the input
// needs it, serves every set of candidates from a different start state.
package lex

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"gzl/parser/table"
)

// A Program is a grammar's patterns laid end to end. It is immutable.
type Program struct {
	tokens  []table.Token
	classes []class
	insts   []inst
	entries []int32 // by pattern: the tokens, then their NotBefore, then the word
}

type inst struct {
	table.Inst
	pattern int32
}

type class struct {
	ranges []rune
	ascii  [2]uint64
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
	for i := range g.Tokens {
		p.add(g.Tokens[i].Pattern)
	}
	for i := range g.Tokens {
		p.add(g.Tokens[i].NotBefore)
	}
	p.add(g.Word)
	return p
}

func (p *Program) add(pattern table.Pattern) {
	base, id := int32(len(p.insts)), int32(len(p.entries))
	for _, in := range pattern {
		in.Next += base
		in.Alt += base
		p.insts = append(p.insts, inst{in, id})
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
			c.ascii[r/64] |= 1 << (r % 64)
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
	if r < utf8.RuneSelf {
		return c.ascii[r/64]&(1<<(r%64)) != 0
	}
	i, found := slices.BinarySearch(c.ranges, r)
	return found || i%2 == 1
}

func (c *class) meets(d *class) bool {
	if c.ascii[0]&d.ascii[0]|c.ascii[1]&d.ascii[1] != 0 {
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
