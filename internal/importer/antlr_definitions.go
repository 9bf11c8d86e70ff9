package importer

import (
	"slices"
	"strconv"

	"gzl/analysis/diag"
	"gzl/internal/analysis/scc"
)

// A definition is a lexer rule as a pattern, which other rules can name.
type definition struct {
	name    string
	origin  diag.Span
	comment []string
	fold    bool
	guarded bool // it has a predicate
	pops    bool // an action in it leaves the mode

	written *regex // as in the file; it may lead back to this rule
	body    *regex // the same without recursion, or the end of the input
	atEnd   *regex // the texts that it matches only at the end of the input
	empty   bool   // body matches the empty text
	lazy    bool   // body has a lazy loop
	cut     bool   // it nests, and body only so deep

	solid, ending *definition // body without the empty text, and atEnd, once a rule needs to name them
}

// maxNesting is how deep a token that nests is written out, if its automaton stays within the limit.
const maxNesting = 8

// fitNesting returns how deep the tokens of some files can be written out. Each level can multiply their size.
func fitNesting(files []node) int {
	tooLarge := func(x *lexeme) bool {
		if x.pattern == nil {
			return true
		}
		_, fits := x.pattern.Explore()
		return !fits
	}
	for nesting := maxNesting; ; nesting /= 2 {
		l := readLexer(newDraft(), files, nesting)
		if nesting == 1 || !slices.ContainsFunc(l.defs, func(def *definition) bool { return def.cut }) {
			return nesting
		}
		tokens := l.nameLexemes()
		tokens.keepLazyMatches()
		if !tokens.passedLimit && !slices.ContainsFunc(l.lexemes, tooLarge) {
			return nesting
		}
	}
}

// settle gives each definition its body, after those that it names.
func settle(defs []*definition, nesting int) {
	number := map[*definition]int32{}
	for i, def := range defs {
		number[def] = int32(i)
	}
	names := make([][]int32, len(defs))
	for i, def := range defs {
		def.written.has(func(re *regex) bool {
			if re.op == reNamed {
				names[i] = append(names[i], number[re.def])
			}
			return false
		})
	}
	component := scc.Components(names)
	cycles := map[int32][]*definition{}
	for i, def := range defs {
		cycles[component[i]] = append(cycles[component[i]], def)
	}
	var visit func(id int32)
	visit = func(id int32) {
		cycle := cycles[id]
		delete(cycles, id)
		for _, def := range cycle {
			for _, named := range names[number[def]] {
				visit(component[named])
			}
		}
		settleCycle(cycle, nesting)
	}
	for _, id := range component {
		visit(id)
	}
}

func settleCycle(cycle []*definition, nesting int) {
	recurs := func(re *regex) bool { return re.op == reNamed && slices.Contains(cycle, re.def) }
	if len(cycle) == 1 && cycle[0].written.onlyEndsWith(recurs) {
		re := cycle[0].written
		cycle[0].define(allOf(repeatOf(re.before(recurs), "*"), re.without(recurs)))
		return
	}
	inner := map[*definition]*regex{}
	for depth := nesting; depth > 0; depth-- {
		for _, def := range slices.Backward(cycle) { // only naming an earlier rule, or itself, goes a level deeper
			level := def
			if depth > 1 {
				level = &definition{name: def.name + "_" + strconv.Itoa(depth), origin: def.origin, fold: def.fold}
			}
			level.define(def.written.rewrite(func(re *regex) *regex {
				switch {
				case !recurs(re):
					return re
				case inner[re.def] == nil:
					return nothing
				}
				return inner[re.def]
			}))
			if level.cut = depth == 1; level.body != nothing {
				inner[def] = &regex{op: reNamed, def: level}
			}
		}
	}
}

// define sets the body from a regex that names only settled rules.
func (def *definition) define(re *regex) {
	re = re.rewrite(func(re *regex) *regex {
		if re.op == reNamed && re.def.atEnd != nothing {
			return oneOf(re, allOf(re.def.beforeEnd(), &regex{op: reEnd}))
		}
		return re
	})
	def.body, def.atEnd = splitAtEnd(re)
	def.empty, def.lazy = def.body.canBeEmpty(), def.body.reachesLazy()
}

func isEnd(re *regex) bool { return re.op == reEnd }

// splitAtEnd returns what re matches anywhere, and what it matches only at the end of the input.
// As `.*? (x | EOF)` is `.*? x | .*`, that common form needs no second token.
func splitAtEnd(re *regex) (anywhere, atEnd *regex) {
	re = re.rewrite(func(re *regex) *regex {
		n := len(re.kids)
		if re.op != reAll || n < 2 {
			return re
		}
		loop, last := re.kids[n-2], re.kids[n-1]
		if !loop.isLazy() || loop.sign[0] == '?' || !slices.Contains(loop.kids[0].alternatives(), anyCharacter) || last.before(isEnd) != emptyText {
			return re
		}
		return allOf(allOf(re.kids[:n-2]...), oneOf(allOf(loop, last.without(isEnd)), repeatOf(anyCharacter, loop.sign[:1])))
	})
	return re.without(isEnd), re.before(isEnd)
}

// beforeEnd matches what def does only at the end of the input.
func (def *definition) beforeEnd() *regex {
	if def.atEnd == emptyText {
		return emptyText
	}
	if def.ending == nil {
		def.ending = &definition{name: def.name + "_ending", origin: def.origin, fold: def.fold}
		def.ending.define(def.atEnd)
	}
	return &regex{op: reNamed, def: def.ending}
}

// nonEmpty matches what def does, but for the empty text.
func (def *definition) nonEmpty() *regex {
	if def.solid == nil {
		def.solid = &definition{name: def.name + "_nonempty", origin: def.origin, fold: def.fold}
		def.solid.define(def.body.nonEmpty())
	}
	return &regex{op: reNamed, def: def.solid}
}
