package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gzl/internal/analysis/pattern"
	"gzl/internal/lists"
)

// overlap reports whether some text matches both lexemes.
func overlap(a, b *lexeme) bool {
	if a.pattern == nil || b.pattern == nil || !pattern.CanMatchAlike(a.pattern, b.pattern) {
		return false
	}
	_, found := pattern.Join(2, a.pattern, b.pattern).Search(pattern.Origin, func(at pattern.Tuple) bool {
		return a.pattern.Accepts(at[0]) && b.pattern.Accepts(at[1])
	})
	return found
}

// overlapsOwn reports whether a lexeme's place in its mode's order matters.
func (l *antlrLexer) overlapsOwn(x *lexeme) bool {
	return slices.ContainsFunc(l.in(x.mode), func(other *lexeme) bool { return other != x && overlap(x, other) })
}

// tiesAtEnd reports whether a joined lexeme may win a tie where it reads EOF, and lose it elsewhere. It must then be two tokens.
func (l *antlrLexer) tiesAtEnd(x *lexeme) bool {
	if !x.joined {
		return false
	}
	own := l.in(x.mode)
	for i, other := range own {
		if other != x && (i < slices.Index(own, x) || other.atEnd || other.joined) && overlap(x, other) {
			return true
		}
	}
	return false
}

// ends counts the EOF that a lexeme reads. To ANTLR it is one more character.
func (x *lexeme) ends() int {
	if x.atEnd {
		return 1
	}
	return 0
}

// strength ranks a lexeme as a tie does when no @tie speaks.
func (x *lexeme) strength() (strength int) {
	if x.trivium == "" {
		strength += 3
	}
	if x.isLiteral() {
		strength++
		if !strings.HasSuffix(x.source, "i") {
			strength++
		}
	}
	return strength
}

// breakTies ranks the lexemes that can match one text in their order, where the default rules would not.
// Lexemes of two modes meet only if the modes are blended. Then a mode that ends at a line break wins, since a predicate
// keeps its tokens to their line. And trivia wins over the same token of another mode, since @allow keeps it to its own mode.
func (l *antlrLexer) breakTies(blended func(a, b *mode) bool) {
	rank := map[*mode]int{}
	for _, m := range l.modes {
		if l.endsAtBreak(m) {
			rank[m] = -1
		}
	}
	slices.SortStableFunc(l.lexemes, func(a, b *lexeme) int { return cmp.Or(rank[a.mode]-rank[b.mode], b.ends()-a.ends()) })
	for _, x := range slices.Clone(l.lexemes) {
		if from, to := slices.Index(l.lexemes, x), slices.Index(l.lexemes, x.hides); to >= 0 {
			l.lexemes = slices.Insert(slices.Delete(l.lexemes, from, from+1), min(from, to), x)
		}
	}
	beats := make([][]int, len(l.lexemes))
	for i, a := range l.lexemes {
		for j := i + 1; j < len(l.lexemes); j++ {
			b := l.lexemes[j]
			if a.isLiteral() && b.isLiteral() && !strings.EqualFold(strings.TrimSuffix(a.source, "i"), strings.TrimSuffix(b.source, "i")) {
				continue
			}
			if l.rankHead(a, b, false) || l.rankHead(b, a, true) {
				continue
			}
			open := a.mode == b.mode && a.strength() <= b.strength() || a.strength() == b.strength() && blended(a.mode, b.mode)
			if !l.rankLazyEnd(a, b) && (open || a.hides == b) && a.name != b.name && overlap(a, b) {
				beats[i] = append(beats[i], j)
			}
		}
	}
	for _, chain := range chains(beats) {
		l.addList("@tie", " >", lists.Map(chain, func(i int) string { return l.lexemes[i].name }))
	}
}

// rankLazyEnd ranks the two lexemes of a lazy rule that can read EOF: its loop reaches the end only if nothing stops it.
// That is all there is to it for a rule like `'/*' .*? ('*/' | EOF)`, in which any match ends the one loop.
func (l *antlrLexer) rankLazyEnd(atEnd, plain *lexeme) (ranked bool) {
	written := atEnd.def.written
	if !atEnd.atEnd || plain.atEnd || atEnd.def != plain.def || atEnd.mode != plain.mode || !written.reachesLazy() && !atEnd.body.reachesLazy() {
		return false
	}
	special := func(re *regex) bool {
		return re.isLazy() || isEnd(re) || re.op == reNamed && (re.def.lazy || re.def.atEnd != nothing)
	}
	first := slices.IndexFunc(written.kids, func(kid *regex) bool { return kid.has(special) })
	usual := written.op == reAll && first >= 0 && first == len(written.kids)-2 && written.kids[first].isLazy() &&
		!written.kids[first].kids[0].has(special) && !written.kids[first+1].reachesLazy()
	if !usual || plain.pattern != nil && outruns(plain, plain) {
		l.lose(atEnd.def.origin, "%s has a lazy loop and EOF, and may end elsewhere than in ANTLR where it can end both before the end of the input and at it", atEnd.def.name)
	}
	if atEnd.body.reachesLazy() {
		l.addList("@prefer", " >", []string{plain.name, atEnd.name})
	}
	return atEnd.body.reachesLazy()
}

// chains returns paths that imply all the edges of a graph. Each edge leads to a higher number, and they are sorted.
func chains(edges [][]int) (paths [][]int) {
	below := make([]map[int]bool, len(edges))
	for from := range slices.Backward(edges) {
		below[from] = map[int]bool{}
		edges[from] = slices.DeleteFunc(edges[from], func(to int) bool {
			implied := below[from][to]
			if !implied {
				below[from][to] = true
				maps.Copy(below[from], below[to])
			}
			return implied
		})
	}
	for from := range edges {
		for len(edges[from]) > 0 {
			path := []int{from}
			for at := from; len(edges[at]) > 0; at = path[len(path)-1] {
				path, edges[at] = append(path, edges[at][0]), edges[at][1:]
			}
			paths = append(paths, path)
		}
	}
	return paths
}
