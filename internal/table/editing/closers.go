package editing

import "gzl/internal/table"

// Pairs returns the brackets and blocks of a grammar's Rules, for less than it costs to work out all of those.
func Pairs(g *table.Grammar) []Pair {
	r := &Rules{}
	r.guessBrackets(g)
	r.guessBlocks(g)
	r.correct(g.Editor)
	return append(r.Brackets, r.Blocks...)
}

// Closers returns the markers that end the free text of a token, such as a string or a block comment.
// The empty one is among them if that text needs no end, and there are none if the token has no free text.
func Closers(g *table.Grammar, token table.TokenID) (closers []string) {
	for _, inst := range g.Tokens[token].Pattern {
		if inst.Class < 0 || !holds(g.Classes[inst.Class], ' ') || !holds(g.Classes[inst.Class], 'x') {
			continue
		}
		rest := newStep(g)
		rest.enterInst(thread{token, inst.Next, place{state: table.None}})
		if closer, ok := rest.ending(); ok {
			closers = add(closers, closer)
		}
	}
	return closers
}

// FirstMarks returns the characters that can begin a token's marker.
func FirstMarks(g *table.Grammar, token table.TokenID) string {
	return string(tokenReader(g, token).marks())
}

// Spell returns the shortest marker that a pattern matches, if it matches any.
func Spell(g *table.Grammar, pattern table.Pattern) (string, bool) {
	return patternReader(g, pattern).ending()
}
