package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"gzl/internal/table"
)

// Readable lists the characters to show in an example, best first.
const Readable = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ_ " +
	"+-*/=.,:;!?#$%&@^~|<>()[]{}\"'`\\\n\t\r"

// classes divides the runes into sets that a program cannot tell apart.
type classes struct {
	starts []rune // of intervals, ascending from 0
	class  []int  // of each interval
	count  int
	ascii  [utf8.RuneSelf]int
}

func (c *classes) interval(r rune) int {
	i, found := slices.BinarySearch(c.starts, r)
	if !found {
		i--
	}
	return i
}

func (c *classes) of(r rune) int {
	if r < utf8.RuneSelf {
		return c.ascii[r]
	}
	return c.class[c.interval(r)]
}

func classify(prog *syntax.Prog) classes {
	sets := runeSets(prog)
	c := classes{starts: []rune{0}, count: 1}
	for _, set := range sets {
		for i := 0; i < len(set); i += 2 {
			c.starts = append(c.starts, set[i], set[i+1]+1)
		}
	}
	slices.Sort(c.starts)
	c.starts = slices.Compact(c.starts)
	c.class = make([]int, len(c.starts))
	for _, set := range sets {
		c.split(set)
	}
	for r := range c.ascii {
		c.ascii[r] = c.class[c.interval(rune(r))]
	}
	return c
}

// split moves the runes of a set out of each class into a new one.
func (c *classes) split(set []rune) {
	moved := make([]int, c.count)
	for i := 0; i < len(set); i += 2 {
		for j := c.interval(set[i]); c.starts[j] <= set[i+1]; j++ {
			old := c.class[j]
			if moved[old] == 0 {
				moved[old] = c.count
				c.count++
			}
			c.class[j] = moved[old]
		}
	}
}

// runeSets returns the distinct sets that a program tests, each as pairs of bounds.
func runeSets(prog *syntax.Prog) [][]rune {
	var sets [][]rune
	for i := range prog.Inst {
		inst := &prog.Inst[i]
		if !readsRune(inst.Op) {
			continue
		}
		sets = append(sets, table.ClassOf(inst))
	}
	slices.SortFunc(sets, slices.Compare)
	return slices.CompactFunc(sets, slices.Equal)
}

// Alphabet returns one rune for each way that the patterns together can treat a rune, most readable first.
func Alphabet(patterns ...*Pattern) []rune {
	var runes []rune
	seen, last := map[int64]bool{}, int64(-1)
	add := func(r rune) {
		var key int64
		for _, p := range patterns {
			key = key*int64(p.classes.count) + int64(p.classes.of(r))
		}
		if key != last && !seen[key] {
			seen[key] = true
			runes = append(runes, r)
		}
		last = key
	}
	for _, r := range Readable {
		add(r)
	}
	add('é')
	add('\ue000') // stands for an interval that begins among the surrogates
	for _, p := range patterns {
		for _, r := range p.classes.starts {
			if utf8.ValidRune(r) {
				add(r)
			}
		}
	}
	return runes
}
