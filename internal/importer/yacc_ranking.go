package importer

import (
	"context"
	"slices"
	"strings"

	"gzl/internal/analysis/lr/automaton"
)

// A yaccRanking restates how yacc settles each conflict, as far as .gzl can say it.
//
// A conflict between an operand's end and a left-recursive alternative becomes
// two levels. A shift that wins over a production that is a prefix of its own,
// as with a dangling else, becomes a greedy option.
type yaccRanking struct {
	levels map[*yaccProduction]*level
	tails  map[*yaccProduction][]*yaccProduction // the longer productions that it takes in
	folded map[*yaccProduction]bool

	y       *yaccFile
	d       *draft
	g       *automaton.Grammar
	wanted  map[*yaccProduction]*yaccLevel
	settled map[[2]int]bool // by production and token: it has been reported
}

func rankYacc(ctx context.Context, y *yaccFile, d *draft) *yaccRanking {
	r := &yaccRanking{
		levels: map[*yaccProduction]*level{}, tails: map[*yaccProduction][]*yaccProduction{}, folded: map[*yaccProduction]bool{},
		y: y, d: d, g: y.source().BNF, wanted: map[*yaccProduction]*yaccLevel{}, settled: map[[2]int]bool{},
	}
	rank := r.g.Rank
	r.g.Rank = func(c *automaton.Core, production int, token automaton.Symbol) automaton.Verdict {
		verdict := rank(c, production, token)
		r.restate(c, production, token, verdict)
		return verdict
	}
	if _, err := automaton.NewBuilder(r.g, automaton.NewBudget(ctx, automaton.MaxSteps)).Build(automaton.LALR); err != nil {
		d.lose(y.start.span, "precedence is dropped: %v", err)
	}
	r.nameLevels()
	return r
}

func (r *yaccRanking) restate(c *automaton.Core, production int, token automaton.Symbol, verdict automaton.Verdict) {
	reduced, symbol := r.y.productions[production-1], r.y.symbols[token]
	for _, item := range c.Kernel {
		number, dot := r.g.Place(item)
		if number == 0 || !r.g.Starts(item, token) {
			continue
		}
		switch shifted := r.y.productions[number-1]; {
		case slices.ContainsFunc(slices.Concat(reduced.right, shifted.right), r.y.isError):
		case verdict != automaton.Unresolved && dot == 1 && len(reduced.right) > 0 && !shifted.right[0].token && !isPrefix(reduced, shifted):
			r.want(reduced, r.y.levelOf(reduced))
			r.want(shifted, symbol.level)
			if verdict == automaton.NeitherWins {
				r.d.lose(symbol.level.directive.one("directive").span(), "levels never refuse a text; a chain of these operators leans left")
			}
		case (verdict == automaton.ShiftWins || verdict == automaton.Unresolved) && isPrefix(reduced, shifted):
			r.fold(reduced, shifted)
		case verdict != automaton.Unresolved && !r.settled[[2]int{production, int(token)}]:
			r.settled[[2]int{production, int(token)}] = true
			r.d.lose(reduced.node.span(), "precedence ranks this alternative against %s, which levels cannot say", symbol.name)
		}
	}
}

func isPrefix(short, long *yaccProduction) bool {
	a, b := written(short), written(long)
	same := func(x, y yaccUse) bool { return x.yaccSymbol == y.yaccSymbol }
	return short.left == long.left && len(a) > 0 && len(a) < len(b) && slices.EqualFunc(a, b[:len(a)], same)
}

func (r *yaccRanking) fold(short, long *yaccProduction) {
	if !r.folded[short] && !r.folded[long] && len(r.tails[long]) == 0 {
		r.tails[short], r.folded[long] = append(r.tails[short], long), true
	}
}

func (r *yaccRanking) want(p *yaccProduction, l *yaccLevel) {
	if r.wanted[p] == nil {
		r.wanted[p] = l
	} else if r.wanted[p] != l {
		r.d.lose(p.node.span(), "this alternative has one precedence towards its left and another towards its right; a level is both")
	}
}

func (r *yaccRanking) nameLevels() {
	var order []*level
	named := map[*yaccLevel]*level{}
	for _, l := range slices.Backward(r.y.levels) {
		if l.first == nil {
			continue
		}
		assoc := map[string]string{"%right": "right", "%left": "left", "%nonassoc": "left", "%binary": "left"}[directiveOf(l.directive)]
		named[l] = &level{name: r.d.fresh(levelName(l.first.name)), assoc: assoc}
		order = append(order, named[l])
	}
	r.d.levels = [][]*level{order}
	for p, l := range r.wanted {
		r.levels[p] = named[l]
	}
	for _, short := range r.y.productions {
		for _, long := range r.tails[short] {
			if r.levels[short] == nil {
				r.levels[short] = r.levels[long]
			} else if r.levels[long] != nil && r.levels[long] != r.levels[short] {
				r.d.lose(long.node.span(), "this alternative becomes a greedy option of a shorter one, and takes its level")
			}
		}
	}
}

var signNames = map[rune]string{
	'+': "plus", '-': "minus", '*': "star", '/': "slash", '%': "percent", '^': "caret", '=': "equals",
	'<': "less", '>': "greater", '!': "bang", '&': "and", '|': "bar", '~': "tilde", '?': "question",
	':': "colon", ',': "comma", '.': "dot", ';': "semicolon", '(': "paren", '[': "bracket", '@': "at",
}

// levelName names a level after a token, given as its name or in quotes.
func levelName(token string) string {
	if token[0] != '\'' && token[0] != '"' {
		return strings.ToLower(token)
	}
	var name strings.Builder
	for _, r := range unquote(token) {
		if sign := signNames[r]; sign != "" {
			name.WriteString("_" + sign)
		} else {
			name.WriteRune(r)
		}
	}
	return validName(name.String())
}
