package importer

import (
	"context"
	"slices"
	"strings"

	"gzl/internal/analysis/lr/automaton"
)

// A yaccRanking restates how yacc settles each conflict, as far as the conflict alone tells how.
//
// A conflict between an operand's end and a left-recursive alternative becomes
// two levels. A shift that wins over a production that is a prefix of its own,
// as with a dangling else, becomes a greedy option. The rest are left to a yaccJudge.
type yaccRanking struct {
	extends map[*yaccProduction][]*level        // the levels of the tokens by which it extends its first symbol
	holds   map[yaccOccurrence]*level           // the level at which a symbol is an operand
	shorter map[*yaccProduction]*yaccProduction // the production of which it becomes an option

	named     map[*yaccLevel]*level // nil stands for the tokens that have none, which yacc shifts
	automaton *automaton.Automaton  // nil if it is too large

	y        *yaccFile
	d        *draft
	g        *automaton.Grammar
	reported map[*yaccProduction]bool
	corners  map[*yaccSymbol]map[*yaccSymbol]bool
	uses     map[*yaccSymbol][]automaton.Item // with the dot just after the symbol
	after    map[*yaccSymbol][]automaton.Item // see itemsAfter
}

// A yaccOccurrence is one of a production's symbols.
type yaccOccurrence struct {
	production *yaccProduction
	index      int
}

func rankYacc(ctx context.Context, y *yaccFile, d *draft) *yaccRanking {
	r := &yaccRanking{
		extends: map[*yaccProduction][]*level{}, holds: map[yaccOccurrence]*level{}, shorter: map[*yaccProduction]*yaccProduction{},
		y: y, d: d, g: y.source().BNF, reported: map[*yaccProduction]bool{}, corners: map[*yaccSymbol]map[*yaccSymbol]bool{},
		uses: map[*yaccSymbol][]automaton.Item{}, after: map[*yaccSymbol][]automaton.Item{},
	}
	for number, p := range y.productions {
		for i, use := range p.right {
			r.uses[use.yaccSymbol] = append(r.uses[use.yaccSymbol], r.g.Item(number+1, i+1))
		}
	}
	r.nameLevels()
	rank := r.g.Rank
	r.g.Rank = func(c *automaton.Core, production int, token automaton.Symbol) automaton.Verdict {
		verdict := rank(c, production, token)
		r.restate(c, y.productions[production-1], y.symbols[token], verdict)
		return verdict
	}
	var err error
	if r.automaton, err = automaton.NewBuilder(r.g, automaton.NewBudget(ctx, automaton.MaxSteps)).Build(y.algorithm); err != nil {
		r.automaton = nil
		d.lose(y.start.span, "precedence is dropped: %v", err)
		return r
	}
	r.reportReductions()
	return r
}

func (r *yaccRanking) nameLevels() {
	var order []*level
	r.named = map[*yaccLevel]*level{nil: {name: r.d.fresh("shift"), assoc: "right"}}
	for _, l := range slices.Backward(r.y.levels) {
		if l.first == nil {
			continue
		}
		assoc := map[string]string{"%right": "right", "%left": "left", "%nonassoc": "left", "%binary": "left"}[directiveOf(l.directive)]
		r.named[l] = &level{name: r.d.fresh(levelName(l.first.name)), assoc: assoc}
		order = append(order, r.named[l])
	}
	r.d.levels = [][]*level{append(order, &level{name: rest}), {r.named[nil], {name: rest}}}
}

func (r *yaccRanking) restate(c *automaton.Core, reduced *yaccProduction, token *yaccSymbol, verdict automaton.Verdict) {
	if slices.ContainsFunc(reduced.right, r.y.isError) {
		return
	}
	shifts := verdict == automaton.ShiftWins || verdict == automaton.Unresolved
	exact := true               // the loser reads no text that the winner does not
	var rivals []automaton.Item // those that can read the token in the place of the same item further out
	for _, item := range c.Kernel {
		number, dot := r.g.Place(item)
		if number == 0 || !r.g.Starts(item, token.id) {
			continue
		}
		shifted := r.y.productions[number-1]
		switch {
		case slices.ContainsFunc(shifted.right, r.y.isError):
		case dot == 1 && r.beginsWith(shifted.right[0].yaccSymbol, shifted.left) && !isPrefix(reduced, shifted):
			r.rankOperator(c, reduced, shifted, token, verdict)
			exact = exact && shifted.right[0].yaccSymbol == shifted.left && (shifts || reduced.left == shifted.left)
			rivals = append(rivals, item)
		case shifts && isPrefix(reduced, shifted):
			if known := r.shorter[shifted]; known == nil || isPrefix(known, reduced) {
				r.shorter[shifted] = reduced
			}
			rivals = append(rivals, item)
		default:
			exact = false
		}
	}
	isOther := func(item automaton.Item) bool { return r.g.Starts(item, token.id) && !slices.Contains(rivals, item) }
	if !exact || shifts && slices.ContainsFunc(r.itemsAfter(reduced.left), isOther) {
		r.reportSettled(reduced, token)
	}
}

func (r *yaccRanking) rankOperator(c *automaton.Core, reduced, shifted *yaccProduction, token *yaccSymbol, verdict automaton.Verdict) {
	if l := r.named[token.level]; !slices.Contains(r.extends[shifted], l) {
		r.extends[shifted] = append(r.extends[shifted], l)
	}
	r.hold(c, reduced)
	if verdict == automaton.Unresolved && token.level == r.y.levelOf(reduced) {
		r.named[token.level].assoc = "right"
	}
	if verdict == automaton.NeitherWins {
		r.d.lose(token.level.directive.one("directive").span(), "yacc refuses a chain of these operators; no level refuses a text, so the imported grammar accepts it, and groups it to the left")
	}
}

func (r *yaccRanking) reportSettled(reduced *yaccProduction, token *yaccSymbol) {
	if !r.reported[reduced] {
		r.reported[reduced] = true
		r.d.lose(reduced.node.span(), "yacc settles this alternative against %s without reading on; the imported grammar reads on, so it may accept more", token.name)
	}
}

// reportReductions reports the productions that lose to an earlier one which ends at the same place.
func (r *yaccRanking) reportReductions() {
	for _, state := range r.automaton.States {
		for _, token := range state.Conflicts {
			if actions := state.Actions(token); actions[0] != automaton.Shift {
				for _, loser := range actions[1:] {
					r.reportSettled(r.y.productions[loser-1], r.y.symbols[token])
				}
			}
		}
	}
}

// itemsAfter returns the items that can go on once a rule has ended.
func (r *yaccRanking) itemsAfter(s *yaccSymbol) []automaton.Item {
	if known, ok := r.after[s]; ok {
		return known
	}
	var items []automaton.Item
	ended := map[*yaccSymbol]bool{s: true}
	for work := []*yaccSymbol{s}; len(work) > 0; work = work[1:] {
		for _, item := range r.uses[work[0]] {
			number, dot := r.g.Place(item)
			p := r.y.productions[number-1]
			reads := func(use yaccUse) bool { return !r.g.Nullable(use.id) }
			if !ended[p.left] && !slices.ContainsFunc(p.right[dot:], reads) {
				ended[p.left], work = true, append(work, p.left)
			}
			items = append(items, item)
		}
	}
	r.after[s] = items
	return items
}

// hold gives the operand that a core has just read the level of the production that finishes it.
// That may be an empty one, which follows the operand in another. With no precedence, it loses to every shift.
func (r *yaccRanking) hold(c *automaton.Core, reduced *yaccProduction) {
	l := r.y.levelOf(reduced)
	if len(reduced.right) > 0 {
		r.holds[yaccOccurrence{reduced, len(reduced.right) - 1}] = r.named[l]
		return
	}
	for _, item := range c.Kernel {
		if number, dot := r.g.Place(item); number > 0 {
			if p := r.y.productions[number-1]; dot < len(p.right) && r.beginsWith(p.right[dot].yaccSymbol, reduced.left) {
				r.holds[yaccOccurrence{p, dot - 1}] = r.named[l]
			}
		}
	}
}

// beginsWith reports whether s is first, or can have it as its first symbol at some depth.
func (r *yaccRanking) beginsWith(s, first *yaccSymbol) bool {
	if r.corners[s] == nil {
		r.corners[s] = map[*yaccSymbol]bool{s: true}
		for work := []*yaccSymbol{s}; len(work) > 0 && !s.token; work = work[1:] {
			for _, number := range r.g.Derivations(work[0].id) {
				if right := r.y.productions[number-1].right; len(right) > 0 && !right[0].token && !r.corners[s][right[0].yaccSymbol] {
					r.corners[s][right[0].yaccSymbol], work = true, append(work, right[0].yaccSymbol)
				}
			}
		}
	}
	return r.corners[s][first]
}

func isPrefix(short, long *yaccProduction) bool {
	a, b := written(short), written(long)
	same := func(x, y yaccUse) bool { return x.yaccSymbol == y.yaccSymbol }
	return short.left == long.left && len(a) > 0 && len(a) < len(b) && slices.EqualFunc(a, b[:len(a)], same)
}

var signNames = map[rune]string{
	'+': "plus", '-': "minus", '*': "star", '/': "slash", '%': "percent", '^': "caret", '=': "equals",
	'<': "less", '>': "greater", '!': "bang", '&': "and", '|': "bar", '~': "tilde", '?': "question",
	':': "colon", ',': "comma", '.': "dot", ';': "semicolon", '(': "paren", '[': "bracket", '@': "at",
}

// levelName names a level after a token, given as its name or in quotes.
func levelName(token string) string {
	if !isQuoted(token) {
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
