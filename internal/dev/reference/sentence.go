package reference

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// noise holds the characters that drawn grammars use, and some that they do not.
var noise = []rune("aaabbcAB+++-(()#<>1é   \n\n\t\r")

// A writer makes up a text by a random walk through the rules. It heeds neither predicates
// nor which token wins, so the text is only likely to be in the language.
type writer struct {
	*Grammar
	*rand.Rand
	strings.Builder
	budget      int      // of occurrences; after them, each node ends as soon as it can
	between     scope    // of the gap before the next token
	indentation string   // what a line begins with
	margins     []string // and what it did outside each open block
	opening     bool     // an $align waits for the next token
	layout      layout   // for its captures and debts
	newLine     bool
	broken      bool // the next gap should hold a line break
}

// Sentence returns a text of about size occurrences that is likely to be in the language.
func (g *Grammar) Sentence(rng *rand.Rand, size int) string {
	g.measureExits()
	w := &writer{Grammar: g, Rand: rng, budget: size, between: g.enter(0, g.start)}
	w.node(g.start, w.between)
	w.between = g.enter(0, g.start)
	if w.IntN(4) == 0 || w.broken {
		w.gap()
	}
	return w.String()
}

// Mutate returns a text with one character put in, taken out or changed.
func Mutate(rng *rand.Rand, text string) string {
	runes := []rune(text)
	at := rng.IntN(len(runes) + 1)
	from := noise
	if len(runes) > 0 && rng.IntN(2) == 0 {
		from = runes
	}
	added := []rune{from[rng.IntN(len(from))]}
	if rng.IntN(3) == 0 {
		return string(slices.Delete(runes, at, min(at+1, len(runes))))
	}
	return string(slices.Replace(runes, at, min(at+rng.IntN(2), len(runes)), added...))
}

// far is longer than any way out of a node.
const far = 1 << 20

// measureExits finds for each point the fewest moves that end its node.
func (g *Grammar) measureExits() {
	if g.exits != nil {
		return
	}
	g.exits, g.patterns = map[*point]int{}, map[string]*syntax.Regexp{}
	g.settle(func(r *rule) (changed bool) {
		for _, p := range slices.Backward(r.points) {
			for _, m := range p.moves {
				if cost := g.exitBy(m); cost < g.exit(p) {
					g.exits[p], changed = cost, true
				}
			}
		}
		return changed
	})
}

func (g *Grammar) exit(p *point) int {
	if cost, ok := g.exits[p]; ok {
		return cost
	}
	return far
}

func (g *Grammar) exitBy(m *move) int {
	switch {
	case m.to == nil:
		return 1
	case m.to.term.op == opRule:
		return 1 + g.exit(m.to) + g.exit(m.to.term.rule.start)
	default:
		return 1 + g.exit(m.to)
	}
}

func (w *writer) node(r *rule, in scope) {
	start := w.Len()
	for p := r.start; len(p.moves) > 0; {
		m := p.moves[w.IntN(len(p.moves))]
		if m.to == nil && r == w.start && w.budget > 0 && w.IntN(w.budget) > 0 {
			m = p.moves[w.IntN(len(p.moves))]
		}
		if w.budget--; w.budget < 0 {
			m = slices.MinFunc(p.moves, func(a, b *move) int { return w.exitBy(a) - w.exitBy(b) })
		}
		if p = m.to; p == nil {
			return
		}
		if w.Len() > start {
			w.between = in
		}
		switch p.term.op {
		case opRule:
			w.node(p.term.rule, w.enter(in, p.term.rule))
		case opToken:
			w.token(p.term.token)
		case opBreak:
			w.broken = !p.term.negate
		}
	}
}

func (w *writer) token(t *token) {
	switch {
	case t == w.align:
		w.opening = true
	case t == w.margin:
		w.WriteString("\n")
	case t == w.dedent && w.aligns:
		if n := len(w.margins) - 1; n >= 0 && !w.opening {
			w.indentation, w.margins = w.margins[n], w.margins[:n]
		}
		w.opening, w.broken = false, w.IntN(2) == 0
	case t == w.indent:
		w.indentation += []string{" ", " ", " ", "\t"}[w.IntN(4)]
	case t == w.dedent:
		w.indentation = w.indentation[:max(len(w.indentation)-1, 0)]
	case t.pattern == "":
		w.broken = w.IntN(4) > 0
		w.remember(t, "")
	default:
		if w.newLine {
			w.WriteString([]string{"", "", "", "", "\n", " \n"}[w.IntN(6)] + w.indentation)
		} else if w.broken || (w.IntN(5) < 2 || t.isWord()) && (!w.aligns || !w.endsLine()) {
			w.gap()
		}
		if w.aligns {
			w.keepBlocks(t)
		} else {
			w.spell(t)
		}
		w.newLine = t == w.eol && w.lines
	}
}

func (w *writer) endsLine() bool { return strings.HasSuffix(w.String(), "\n") }

// keepBlocks writes a token after the prefixes of the open blocks, and opens those that begin at it.
func (w *writer) keepBlocks(t *token) {
	if w.endsLine() {
		w.WriteString(w.indentation)
	}
	open := func(prefix string) {
		w.margins, w.indentation = append(w.margins, w.indentation), w.indentation+prefix
	}
	start := w.Len()
	if w.opening {
		column := start - strings.LastIndex(w.String(), "\n") - 1
		open(strings.Repeat(" ", max(column-len(w.indentation), 0)))
	}
	w.opening = false
	w.spell(t)
	if t.prefix {
		open(w.String()[start:])
	}
}

// gap writes some trivia. It tries again for a line break if one is wanted.
func (w *writer) gap() {
	allowed, broken := w.between, w.broken
	w.broken = false
	for tries := 1 + w.IntN(4)/3 + 4*flag(broken); tries > 0 && allowed != 0; tries-- {
		start, i := w.Len(), w.IntN(len(w.trivia))
		switch {
		case allowed>>i&1 == 0:
		case w.trivia[i].token != nil && w.trivia[i].token.notAfter != nil:
			w.spellPattern(w.trivia[i].token.bind(&capture{name: w.trivia[i].token.repeats}).pattern)
		case w.trivia[i].token != nil:
			w.spell(w.trivia[i].token)
		case w.budget > -20:
			w.between = 0
			w.node(w.trivia[i].rule, 0)
		}
		if strings.Contains(w.String()[start:], "\n") {
			return
		}
	}
}

func (w *writer) spell(t *token) {
	start := w.Len()
	defer func() { w.remember(t, w.String()[start:]) }()
	if t.notAfter != nil && !t.mayStandAfter(w.String()) {
		w.broken = true
		w.gap()
		start = w.Len()
	}
	if bound := t.bind(w.layout.captures); bound != nil {
		w.spellPattern(bound.pattern)
	}
	if t.closing != "" {
		tag := t.regex.FindStringSubmatch(w.String()[start:])[1]
		w.spellPattern(".*" + backReference.ReplaceAllLiteralString(t.closing, "(?:"+tag+")"))
	}
}

func (w *writer) remember(t *token, text string) {
	if t.repeats == "" {
		w.affect(&w.layout, t, text)
	} else {
		w.layout.captures = w.layout.captures.without(w.layout.captures.find(t.ends))
	}
}

func (w *writer) spellPattern(pattern string) {
	if w.patterns[pattern] == nil {
		w.patterns[pattern], _ = syntax.Parse(pattern, syntax.Perl|syntax.DotNL)
	}
	w.spellRegex(w.patterns[pattern])
}

func (w *writer) spellRegex(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 && w.IntN(2) == 0 {
				c = unicode.SimpleFold(c)
			}
			w.WriteRune(c)
		}
	case syntax.OpCharClass:
		w.WriteRune(w.memberOf(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.WriteRune(noise[w.IntN(len(noise))])
	case syntax.OpAlternate:
		w.spellRegex(re.Sub[w.IntN(len(re.Sub))])
	case syntax.OpQuest, syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		rounds := re.Min + flag(re.Op == syntax.OpPlus) + w.IntN(2)
		for range rounds {
			w.spellRegex(re.Sub[0])
		}
	default:
		for _, sub := range re.Sub {
			w.spellRegex(sub)
		}
	}
}

// memberOf returns a character of a class, from the noise if it has one.
func (w *writer) memberOf(ranges []rune) rune {
	members := slices.DeleteFunc(slices.Clone(noise), func(c rune) bool {
		for pair := range slices.Chunk(ranges, 2) {
			if pair[0] <= c && c <= pair[1] {
				return false
			}
		}
		return true
	})
	if len(members) == 0 {
		return ranges[0]
	}
	return members[w.IntN(len(members))]
}
