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

// A lexerForm is how tokens are written where there is a choice.
type lexerForm struct {
	nesting   int  // how deep a token that nests is written out
	joinsEnds bool // see joinEnd
}

// fitLexer finds by trial the form for the tokens of some files. Each level of nesting can multiply their size.
func fitLexer(files []node) lexerForm {
	tooLarge := func(x *lexeme) bool {
		if x.pattern == nil {
			return true
		}
		_, fits := x.pattern.Explore()
		return !fits
	}
	for form := (lexerForm{maxNesting, true}); ; {
		l := readLexer(newDraft(), files, form)
		nests := form.nesting > 1 && slices.ContainsFunc(l.defs, func(def *definition) bool { return def.cut })
		if !nests && !slices.ContainsFunc(l.lexemes, func(x *lexeme) bool { return x.joined }) {
			return form
		}
		tokens := l.nameLexemes()
		tokens.keepLazyMatches()
		switch {
		case nests && (tokens.passedLimit || slices.ContainsFunc(l.lexemes, tooLarge)):
			form.nesting /= 2
		case slices.ContainsFunc(l.lexemes, l.tiesAtEnd):
			form.joinsEnds = false
		default:
			return form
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
			level.cut = depth == 1
			if level.body != nothing {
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
	def.body, def.atEnd = re.without(isEnd), re.before(isEnd)
	def.empty, def.lazy = def.body.canBeEmpty(), def.body.reachesLazy()
}

func isEnd(re *regex) bool { return re.op == reEnd }

// joinEnds gives joinEnd the lexemes whose pattern no other rule goes on from.
func (l *antlrLexer) joinEnds() {
	for _, x := range l.lexemes {
		joined := joinEnd(x.body)
		names := func(def *definition) bool {
			return def != x.def && def.written.has(func(re *regex) bool { return re.def == x.def })
		}
		if joined != x.body && x.body == x.def.written && !x.more && !slices.ContainsFunc(l.defs, names) {
			x.body, x.def.written, x.joined = joined, joined, true
		}
	}
}

// joinEnd writes the common form `.*? (x | EOF)` as `.*? x | .*`, which needs no second token for the end of the input.
func joinEnd(re *regex) *regex {
	n := len(re.kids)
	if re.op != reAll || n < 2 {
		return re
	}
	loop, last := re.kids[n-2], re.kids[n-1]
	if !loop.isLazy() || loop.sign[0] == '?' || !slices.Contains(loop.kids[0].alternatives(), anyCharacter) || last.before(isEnd) != emptyText {
		return re
	}
	return allOf(allOf(re.kids[:n-2]...), oneOf(allOf(loop, last.without(isEnd)), repeatOf(anyCharacter, loop.sign[:1])))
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
